/** Which questions a platform can skip or interrupt by itself, and where it does that otherwise than the source. */
import { accessOf, usesOf } from '../../../analysis/access.ts';
import { flowEffects, HANDLERS } from '../../../analysis/flow-effects.ts';
import type { Bot, Flow } from '../../../model/bot.ts';
import { literal } from '../../../model/build.ts';
import { copyOf } from '../../../model/build-statement.ts';
import type { Expression } from '../../../model/expression.ts';
import { handlersByScope, listensTo, OUTERMOST } from '../../../model/handlers.ts';
import { lazy } from '../../../model/maps.ts';
import type { Ask, Interruption, Known, Statement } from '../../../model/statement.ts';
import { someStatement } from '../../../model/walk-statement.ts';
import type { Workshop } from '../../workshop.ts';
import { hasUnsupported, isNativeAsk, missesTurns } from '../prepare/asks.ts';
import { routesOf } from '../prepare/router.ts';
import { keepsCondition } from '../prepare/triggers.ts';
import { filledTexts, ownTest } from './known.ts';
import { findScopes } from './scopes.ts';

/** The parts of a question that stay with the platform, in its own form. */
export type OwnParts = Pick<Ask, 'known' | 'interruption'>;

/** Whether a flow that an intent starts does the same on top of a question as with nothing running. */
function startsAlike(bot: Bot, shop: Workshop): boolean {
  const [uses, flows] = [usesOf(bot), new Map(bot.flows.map((flow) => [flow.name, flow]))];
  const isOutside = (container: string, owner: string | undefined): boolean =>
    container !== owner && flows.has(container) && flows.get(container)?.within !== owner;
  const needsFreshStart = bot.variables.some(
    ({ name, lifetime, role, flow }) =>
      lifetime === 'pass' ||
      role === 'intentMessage' ||
      (lifetime === 'call' && uses.get(name)?.reads.some(({ container }) => isOutside(container, flow))),
  );
  const leavesOthers = ({ name, body }: Flow): boolean =>
    someStatement(body, (node) => node.kind === 'return' && !!node.from && isOutside(name, node.from));
  const routes = [...routesOf(bot, 'intent').values()].map((all) =>
    all.filter(({ trigger }) => !trigger.offered),
  );
  return (
    !needsFreshStart &&
    !bot.flows.some(leavesOthers) &&
    routes.every(
      ([only, more]) => !more && (!only?.trigger.condition || keepsCondition(only.trigger, bot, shop)),
    )
  );
}

function report(node: Ask, interruption: Interruption, changes: string[], { context }: Workshop): void {
  const source = context.sourceNode(node.id ?? '') as Statement | undefined;
  if (changes.length === 0 || source?.kind !== 'ask') return;
  context.lose(node, {
    status: 'approximate',
    code: 'own-interruptions',
    message: `${context.title} interrupts this question in its own way: ${changes.join(', and ')}.`,
    remedy: "Keep the intents' phrases apart from what people answer here.",
    patch: { kind: 'substitute', interruption },
  });
}

export function ownPartsFinder(bot: Bot, shop: Workshop): (node: Ask, flow: Flow) => OwnParts {
  const { control } = shop;
  const [handlers, scopes] = [lazy(() => handlersByScope(bot)), lazy(() => findScopes(bot, shop))];
  const [isNeverEmptyText, alike] = [filledTexts(bot), lazy(() => startsAlike(bot, shop))];
  const owners = lazy(() => new Map(bot.variables.map(({ name, flow }) => [name, flow])));
  const written = lazy(() => flowEffects(bot).ofFlow(HANDLERS).writes);

  /** The platform asks again for empty text and leaves it in place, so the variable must hold none. */
  function skipping({ expects, known, target, valid, format, question }: Ask): Known | undefined {
    // Its stub would be called even where the question is skipped.
    if (hasUnsupported(question)) return undefined;
    if (!known || known.read || known.unless || expects !== 'text' || valid || format) return undefined;
    if (target?.kind !== 'variable' || !ownTest(known.value, target, shop)) return undefined;
    if (!isNeverEmptyText(target.name)) return undefined;
    const value: Expression = {
      kind: 'logical',
      operator: 'or',
      left: copyOf(target),
      right: literal(null),
      rule: 'scalar',
    };
    return { value };
  }

  function reachesOnlyIntents(flow: Flow): boolean {
    const chain = scopes().seen(flow.name);
    const isStart = (scope: string): boolean =>
      (handlers().get(scope) ?? []).every(
        ({ trigger }) => !listensTo(trigger, undefined) || (scope === OUTERMOST && !trigger.offered),
      );
    return chain !== 'mixed' && chain.every(isStart);
  }

  return (node, flow) => {
    const { known, interruption, preferred, expects, attempts } = node;
    if (!(control.ask?.skips || control.ask?.interrupts) || !(known || interruption) || preferred) return {};
    if (!isNativeAsk({ ...node, format: undefined }, control) || missesTurns(node, bot, control)) return {};
    const skip = control.ask.skips ? skipping(node) : undefined;
    if (!interruption) return { known: skip };
    if (!control.ask.interrupts || interruption.when || !reachesOnlyIntents(flow) || !alike()) return {};
    const late = expects !== 'text' || undefined;
    if (interruption.late && !late) return {};
    // A later run of the flow has variables of its own.
    const mayChange = (name: string): boolean => owners().get(name) === undefined && written().has(name);
    const looksOnce =
      (known && !skip && (!!known.unless || [...accessOf(known.value, bot).reads].some(mayChange))) ||
      undefined;
    const changes = [
      late && !interruption.late && 'a message that answers it starts nothing else',
      interruption.spendsLast && attempts !== undefined && 'an interruption never uses its last attempt',
      looksOnce && 'it is put again even if the interruption has stored an answer',
    ].filter((change) => typeof change === 'string');
    report(node, { late, looksOnce }, changes, shop);
    return { known: skip, interruption: { late } };
  };
}
