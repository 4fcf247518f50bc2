import { finding } from '../../finding.ts';
import type { Bot, Flow } from '../../model/bot.ts';
import type { Statement } from '../../model/statement.ts';
import { mapStatements, someStatement } from '../../model/walk-statement.ts';
import { fixedText } from './introduced.ts';
import { flowGraph } from './prepare/flow-graph.ts';
import { hasKind, isCode, setTo, when } from './statements.ts';
import { BOOLEAN, type Workshop } from './workshop.ts';

const JUMPING = new Set<Statement['kind']>(['ask', 'wait', 'converse', 'goto', 'callFlow', 'return', 'end']);

/** The body without its step names, and without a last statement that only ends it. */
function straighten(body: Statement[]): Statement[] {
  const flat = mapStatements(body, (node) => (node.kind === 'step' ? node.body : node));
  const last = flat.at(-1);
  return last?.kind === 'return' || (last?.kind === 'end' && last.what === 'flows')
    ? flat.slice(0, -1)
    : flat;
}

/** Whether the flow is only a greeting, and runs from its start to its end at once. Such a one can move as it is. */
export function isSimpleGreeting(flow: Flow, bot: Bot): boolean {
  const { next } = flowGraph(bot);
  const led = flow.name === bot.failure?.flow || bot.flows.some(({ name }) => next(name).includes(flow.name));
  return (
    flow.triggers.length === 1 &&
    !led &&
    !someStatement(straighten(flow.body), ({ kind }) => JUMPING.has(kind))
  );
}

/** Runs the statements with the first message only. */
export function greetOnce(body: Statement[], shop: Workshop): Statement[] {
  const { context } = shop;
  const speaks = !body.every(isCode);
  context.correspondence.greetsLate = true;
  if (speaks) {
    const message = `${context.title} cannot run this greeting when a conversation opens, so it runs with the first message.`;
    const remedy = 'Have the channel send a first message when the conversation opens.';
    const { at } =
      context.source.flows.find(({ triggers }) => triggers.some(({ on }) => on === 'greeting')) ??
      context.source;
    context.note(finding('warning', 'greeting-with-first-message', at, message, remedy));
  }
  const done = shop.declare(
    speaks ? 'greeted' : 'initialised',
    BOOLEAN,
    'Set once the conversation has started',
  );
  return [when(shop.forms.isAbsent(done), [setTo(done, true), ...body])];
}

export interface LiftedGreeting {
  bot: Bot;
  /** To run before anything else, when a message starts the bot afresh. */
  opening: Statement[];
}

/** Takes out of the greeting what the target cannot run there. By now a greeting that needs this is a simple one. */
export function liftGreeting(bot: Bot, shop: Workshop): LiftedGreeting {
  const { control, context } = shop;
  const greets = control.triggers?.includes('greeting') === true;
  const greeting = bot.flows.find(({ triggers }) => triggers.some(({ on }) => on === 'greeting'));
  if (!greeting || (greets && !shop.relayed)) return { bot, opening: [] };
  const body = straighten(greeting.body);
  const isWelcome = (node: Statement): boolean =>
    node.kind === 'say' && (context.samePlatform || fixedText(node.text) !== undefined);
  const rest = body.filter((node) => !isWelcome(node));
  const kept = greets && !hasKind(rest, 'say') ? body.filter(isWelcome) : [];
  const moved = kept.length > 0 ? rest : body;
  const folded = [greeting, ...greeting.body.slice(-1)].flatMap(({ id }) => id ?? []);
  const flows = bot.flows.flatMap((flow) =>
    flow !== greeting ? flow : kept.length > 0 ? { ...flow, body: kept } : [],
  );
  const origins = [...(bot.origins ?? []), ...folded];
  return { bot: { ...bot, flows, origins }, opening: moved.length > 0 ? greetOnce(moved, shop) : [] };
}
