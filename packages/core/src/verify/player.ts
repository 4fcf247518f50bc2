import { startConversation } from '../runtime/conversation.ts';
import type { Program } from '../runtime/machine.ts';
import { andThen, mapInOrder } from '../runtime/maybe.ts';
import type { MaybePromise, ModelView, Observer } from '../runtime/world.ts';
import { DEFAULT_CLOCK } from '../scenario/play.ts';
import type { Decision, ScenarioConversation } from '../scenario/scenario.ts';
import { scriptedActions, scriptedModel } from '../scenario/script-world.ts';
import type { Look, PlayedTurn } from './compare.ts';

export interface PlayOptions {
  observer?: Observer;
  /** Lets the host set variables that are not external. */
  trustHost?: boolean;
  /** Told of each turn before it is played. */
  onTurn?(index: number): void;
}

/** Plays a conversation that is written in the source's names, and gives its turns in those names. */
export type Player = (script: ScenarioConversation, options?: PlayOptions) => MaybePromise<PlayedTurn[]>;

/** `called` is the view's own name for the tool that the decision names. */
export function lookAt(view: ModelView, decision: Decision | undefined, called = decision?.tool): Look {
  const tool = view.tools.find(({ name }) => name === called);
  const chosen = tool && { tool: decision?.tool ?? '', description: view.describe(tool) };
  return { prompt: view.prompt, tools: view.tools.map(({ name }) => name), chosen };
}

/** For the source, patched or not. A turn that runs into a limit stands for all after it. */
export function createSourcePlayer(program: Program): Player {
  return (script, { observer, onTurn } = {}) => {
    const conversation = startConversation(program, {
      ...script,
      clock: script.clock ?? DEFAULT_CLOCK,
      observer,
    });
    const actions = scriptedActions();
    actions.add(script.actions);
    let index = 0;
    let stopped: PlayedTurn | undefined;
    return mapInOrder(script.turns, (turn) => {
      if (stopped) return stopped;
      onTurn?.(index);
      index++;
      actions.add(turn.actions);
      const model = scriptedModel(turn.model);
      const looks: Look[] = [];
      const decide = (view: ModelView): Decision | undefined => {
        const decision = model.decide(view);
        if (decision) looks.push(lookAt(view, decision));
        return decision;
      };
      const played = conversation.send(turn, {
        act: ({ name }, inputs) => actions.answer(name, inputs),
        decide,
      });
      return andThen(played, (trace) => {
        const leftOver = trace.errors.length === 0 && model.leftOver();
        const failure = conversation.failure();
        if (failure?.cause === 'limit') stopped = { ...trace, looks, limit: failure };
        return stopped ?? { ...trace, looks, errors: leftOver ? [leftOver] : trace.errors };
      });
    });
  };
}
