/** Seeded bots that use every kind of control flow, with values simple enough for any target. Each one ends every turn. */
import type { Bot, Flow } from '../../../model/bot.ts';
import {
  assign,
  BLANK_PRINT,
  declare,
  emptyBot,
  literal,
  local,
  member,
  template,
  variable,
} from '../../../model/build.ts';
import type { Expression } from '../../../model/expression.ts';
import { assignIds } from '../../../model/items.ts';
import type { Ask, Statement, Tool } from '../../../model/statement.ts';

export const FEATURES = [
  'asks',
  'steps',
  'loops',
  'calls',
  'recursion',
  'actions',
  'converses',
  'intents',
  'greeting',
  'failure',
  'ends',
  'tries',
] as const;
export type Feature = (typeof FEATURES)[number];

interface Dice {
  roll(sides: number): number;
  has(feature: Feature): boolean;
  /** A number that no other text has. */
  next(): number;
}

interface Place {
  flow: number;
  /** Steps further down, so that a jump to one cannot loop. */
  ahead: string[];
  depth: number;
  inLoop?: boolean;
  inTool?: boolean;
}

const FLOWS = 4;
const NUMBER = { kind: 'integer' } as const;
const pick = <T>(dice: Dice, items: T[]): T => items[dice.roll(items.length)] as T;
const counter = (dice: Dice): Expression => variable(pick(dice, ['a', 'b', 'c']));
const plus = (left: Expression, amount: number): Expression => ({
  kind: 'arithmetic',
  operator: '+',
  left,
  right: literal(amount),
  rule: 'strict',
});
const below = (left: Expression, limit: number): Expression => ({
  kind: 'order',
  operator: '<',
  left,
  right: literal(limit),
  rule: 'strict',
});
const test = (dice: Dice): Expression => below(counter(dice), 1 + dice.roll(4));
const text = (dice: Dice, value: Expression = counter(dice)): Expression =>
  template([`T${dice.next()} `, value], BLANK_PRINT);
const given = (name: 'result' | 'arguments' | 'error', key: string): Expression =>
  member({ kind: 'given', name }, key, 'optional');

function ask(dice: Dice, place: Place): Ask {
  const node: Ask = { kind: 'ask', question: text(dice), expects: 'integer', target: counter(dice) };
  if (dice.roll(4) === 0) return { ...node, expects: 'text', target: variable('word') };
  if (dice.roll(3) === 0) node.valid = { when: below({ kind: 'given', name: 'answer' }, 4) };
  if (dice.roll(3) === 0) node.retry = text(dice);
  if (node.valid && dice.roll(2) === 0) node.invalid = text(dice);
  if (dice.roll(3) === 0) Object.assign(node, { attempts: 2, exhausted: block(dice, place) });
  if (dice.has('intents') && dice.roll(2) === 0) node.switchesIntent = true;
  if (dice.has('recursion') && dice.roll(4) === 0) {
    const test: Expression = {
      kind: 'equality',
      operator: '==',
      left: variable('message'),
      right: literal('again'),
      rule: 'deep',
    };
    node.onMessage = [
      {
        kind: 'if',
        branches: [{ when: test, then: [{ kind: 'callFlow', flow: `F${place.flow}` }, { kind: 'return' }] }],
      },
    ];
  }
  return node;
}

function tool(dice: Dice, place: Place): Tool {
  const node: Tool = {
    name: `tool${dice.next()}`,
    parameters: [],
    body: block(dice, { ...place, inLoop: false, inTool: true }),
  };
  if (dice.roll(2) === 0) node.guard = { when: test(dice) };
  const kind = dice.roll(4);
  if (kind === 0) node.parameters = [{ name: 'amount', type: NUMBER, required: true, into: 'b' }];
  if (kind === 1) {
    node.parameters = [{ name: 'note', type: { kind: 'text' } }];
    node.body.unshift(assign(variable('word'), given('arguments', 'note')));
  }
  return node;
}

function converse(dice: Dice, place: Place): Statement {
  const line = (): Statement => ({ kind: 'prompt', text: text(dice) });
  const prepare: Statement[] = [line()];
  if (dice.roll(2) === 0)
    prepare.push(
      {
        kind: 'if',
        branches: [
          { when: test(dice), then: [line(), ...(dice.has('actions') && dice.roll(2) ? [call(dice)] : [])] },
        ],
      },
      line(),
    );
  const tools = Array.from({ length: dice.roll(3) }, () => tool(dice, place));
  return {
    kind: 'converse',
    prepare,
    tools,
    ...(dice.roll(4) === 0 && { stays: true }),
    ...(dice.roll(4) === 0 && { updates: ['word'] }),
  };
}

function call(dice: Dice, more: Statement[] = []): Statement {
  const store = assign(variable('word'), given('result', 'answer'));
  return {
    kind: 'call',
    action: 'Look',
    inputs: [{ name: 'amount', value: counter(dice) }],
    then: [...more, store],
  };
}

/** An action and a test that can fail, under a handler that may read the error. */
function attempt(dice: Dice, place: Place): Statement {
  const doubtful: Statement = {
    kind: 'if',
    branches: [{ when: below(variable('maybe'), 2), then: block(dice, place) }],
  };
  const body = [
    pick(dice, [call(dice), doubtful, assign(variable('maybe'), counter(dice))]),
    ...block(dice, place),
  ];
  const blame: Statement[] = dice.roll(2)
    ? [{ kind: 'say', text: text(dice, given('error', 'action')) }]
    : [];
  return { kind: 'try', body, handler: [...block(dice, place), ...blame] };
}

function leave(dice: Dice, { flow, ahead, inLoop }: Place): Statement {
  const ways: Statement[] = [{ kind: 'return' }];
  if (inLoop) ways.push({ kind: 'break' }, { kind: 'continue' });
  if (flow < FLOWS - 1) ways.push({ kind: 'goto', flow: `F${flow + 1 + dice.roll(FLOWS - 1 - flow)}` });
  for (const step of ahead) ways.push({ kind: 'goto', step });
  if (dice.has('ends'))
    ways.push({ kind: 'end', what: pick(dice, ['flows', 'flows', 'conversation', 'handover'] as const) });
  if (dice.has('calls'))
    ways.push({ kind: 'return', value: text(dice) }, { kind: 'return', from: `F${dice.roll(flow + 1)}` });
  return pick(dice, ways);
}

function statement(dice: Dice, outer: Place): Statement {
  const place = { ...outer, depth: outer.depth + 1 };
  const deep = place.depth > 2;
  const own = variable(`own${place.flow}`);
  const makers: (false | (() => Statement))[] = [
    () => ({ kind: 'say', text: text(dice) }),
    () => assign(counter(dice), dice.roll(3) ? plus(counter(dice), 1) : literal(0)),
    !deep &&
      (() => ({
        kind: 'if',
        branches: Array.from({ length: 1 + dice.roll(2) }, () => ({
          when: test(dice),
          then: block(dice, place),
        })),
        ...(dice.roll(2) === 0 && { otherwise: block(dice, place) }),
      })),
    !deep && dice.has('tries') && (() => attempt(dice, place)),
    !deep && dice.has('asks') && (() => ask(dice, place)),
    !deep && dice.has('converses') && !place.inTool && (() => converse(dice, place)),
    !deep &&
      dice.has('loops') &&
      (() => {
        const item = `item${dice.next()}`;
        const body: Statement[] = [
          { kind: 'say', text: text(dice, local(item)) },
          ...block(dice, { ...place, inLoop: true }),
        ];
        return { kind: 'each', list: literal([1, 2]), item, body };
      }),
    dice.has('actions') && (() => call(dice, dice.roll(3) === 0 ? [{ kind: 'say', text: text(dice) }] : [])),
    dice.has('calls') &&
      (() => pick(dice, [assign(own, plus(own, 1)), { kind: 'say', text: text(dice, own) }])),
    dice.has('calls') &&
      place.flow < FLOWS - 1 &&
      (() => {
        const callee = place.flow + 1 + dice.roll(FLOWS - 1 - place.flow);
        const given = dice.roll(2) ? { arguments: [{ name: `own${callee}`, value: counter(dice) }] } : {};
        return {
          kind: 'callFlow',
          flow: `F${callee}`,
          ...given,
          ...(dice.roll(2) === 0 && { result: variable('word') }),
        };
      }),
  ];
  return pick(
    dice,
    makers.filter((maker) => maker !== false),
  )();
}

function block(dice: Dice, place: Place): Statement[] {
  const statements = Array.from({ length: 1 + dice.roll(place.depth === 0 ? 3 : 2) }, () =>
    statement(dice, place),
  );
  return place.depth > 0 && dice.roll(3) === 0 ? [...statements, leave(dice, place)] : statements;
}

function flow(dice: Dice, index: number): Flow {
  const names = dice.has('steps') ? ['A', 'B', 'C'].map((name) => `${name}${index}`) : [];
  const steps = names.map(
    (name, at): Statement => ({
      kind: 'step',
      name,
      body: block(dice, { flow: index, ahead: names.slice(at + 1), depth: 0 }),
    }),
  );
  const body = [...block(dice, { flow: index, ahead: names, depth: 0 }), ...steps];
  if (names[0] && dice.roll(3) === 0) body.push({ kind: 'wait' }, { kind: 'goto', step: names[0] });
  const triggers: Flow['triggers'] = [];
  if (index === 0) triggers.push({ on: 'message' });
  else if (dice.has('intents'))
    triggers.push({
      on: 'intent',
      name: `I${index % 2}`,
      ...(index === 1 && { condition: { when: test(dice) } }),
    });
  if (index === FLOWS - 2 && dice.has('greeting')) triggers.push({ on: 'greeting' });
  return { name: `F${index}`, triggers, body };
}

/** Without `features`, the seed chooses them. */
export function randomBot(seed: number, features?: Feature[]): Bot {
  let [state, count] = [Math.imul(seed + 1, 0x9e3779b1), 0];
  const roll = (sides: number): number => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * sides);
  };
  const chosen = new Set(features ?? FEATURES.filter(() => roll(5) < 2));
  const dice: Dice = { roll, has: (feature) => chosen.has(feature), next: () => ++count };
  const flows = Array.from({ length: FLOWS }, (_, index) => flow(dice, index));
  const initial = literal(0);
  const bot: Bot = {
    ...emptyBot(`Random${seed}`),
    variables: [
      ...['a', 'b', 'c'].map((name) => declare(name, NUMBER, { initial })),
      declare('word', { kind: 'text' }),
      declare('maybe', NUMBER),
      ...(dice.has('recursion')
        ? [declare('message', { kind: 'text' }, { role: 'lastMessage', builtIn: true, writers: [] })]
        : []),
      ...(dice.has('calls')
        ? flows.map(({ name }, index) =>
            declare(`own${index}`, NUMBER, { lifetime: 'call', flow: name, initial }),
          )
        : []),
    ],
    actions: [
      {
        name: 'Look',
        inputs: [{ name: 'amount', type: NUMBER }],
        outputs: [{ name: 'answer', type: { kind: 'text' } }],
      },
    ],
    flows,
  };
  if (dice.has('failure')) bot.failure = { flow: `F${FLOWS - 1}` };
  return assignIds(bot);
}
