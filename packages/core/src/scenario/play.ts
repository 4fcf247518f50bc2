import { type Finding, finding } from '../finding.ts';
import { type ConversationOptions, startConversation } from '../runtime/conversation.ts';
import type { Program } from '../runtime/machine.ts';
import { andThen, mapInOrder } from '../runtime/maybe.ts';
import type { Trace } from '../runtime/trace.ts';
import type { MaybePromise } from '../runtime/world.ts';
import { unmetExpectations } from './expect.ts';
import type { Scenario, ScenarioConversation } from './scenario.ts';
import { scriptedActions, scriptedModel } from './script-world.ts';

/** The clock of a scenario that sets none, so that every run gives the same result. */
export const DEFAULT_CLOCK = '2030-01-01T12:00:00Z';

export interface PlayedConversation {
  name: string;
  turns: Trace[];
}

export interface ScenarioResult {
  conversations: PlayedConversation[];
  findings: Finding[];
}

export function playConversation(
  program: Program,
  script: ScenarioConversation,
  options: ConversationOptions = {},
): MaybePromise<Trace[]> {
  const conversation = startConversation(program, {
    ...script,
    clock: script.clock ?? DEFAULT_CLOCK,
    ...options,
  });
  const actions = scriptedActions();
  actions.add(script.actions);
  return mapInOrder(script.turns, (turn) => {
    actions.add(turn.actions);
    const model = scriptedModel(turn.model);
    const played = conversation.send(turn, {
      act: (action, inputs) => actions.answer(action.name, inputs),
      decide: model.decide,
    });
    return andThen(played, (trace) => {
      const leftOver = trace.errors.length === 0 && model.leftOver();
      if (leftOver) trace.errors.push(leftOver);
      return trace;
    });
  });
}

/** Holds each turn's trace against its `expect`. */
function judgeConversation(script: ScenarioConversation, traces: Trace[]): Finding[] {
  if (script.check)
    return script.check(traces).map(({ at, message }) => finding('error', 'unmet-expectation', at, message));
  return traces.flatMap((trace, index) => {
    const { expect = {}, at } = script.turns[index] ?? {};
    const where = `"${script.name}", turn ${index + 1}`;
    const unmet = unmetExpectations(expect, trace).map((text) =>
      finding('error', 'unmet-expectation', at, `${where}: ${text}`),
    );
    if (expect.errors || expect.errorHas || trace.errors.length === trace.handled) return unmet;
    const remedy = 'Mend the bot or the scenario, or expect the error with errorHas.';
    return [
      ...trace.errors.map((text) => finding('error', 'unexpected-error', at, `${where}: ${text}`, remedy)),
      ...unmet,
    ];
  });
}

/** `play` replaces the plain run, as when the scenario is replayed on a converted bot. */
export function judgeScenario(
  scenario: Scenario,
  play: (script: ScenarioConversation) => MaybePromise<Trace[]>,
): MaybePromise<ScenarioResult> {
  return andThen(mapInOrder(scenario.conversations, play), (played) => ({
    conversations: scenario.conversations.map(({ name }, index) => ({ name, turns: played[index] ?? [] })),
    findings: scenario.conversations.flatMap((script, index) =>
      judgeConversation(script, played[index] ?? []),
    ),
  }));
}

export function runScenario(program: Program, scenario: Scenario): MaybePromise<ScenarioResult> {
  return judgeScenario(scenario, (script) => playConversation(program, script));
}
