/** Seeded bots that mix every source of values, every rule and every kind of store. */
import type { Bot, Variable } from '../../model/bot.ts';
import {
  assign,
  BLANK_PRINT,
  builtIn,
  conditional,
  declare,
  ECMASCRIPT_PRINT,
  literal,
  local,
  member,
  PYTHON_PRINT,
  template,
  truthy,
  variable,
} from '../../model/build.ts';
import type { Expression } from '../../model/expression.ts';
import type { Statement } from '../../model/statement.ts';
import { nextRandom } from '../../runtime/random.ts';
import { botOf } from './convert.ts';

const DIALECTS = [
  {
    truth: 'scalar',
    arithmetic: 'coerce',
    order: 'coerce',
    equality: ['coerce', 'identical'],
    member: ['open', 'optional'],
    print: ECMASCRIPT_PRINT,
  },
  {
    truth: 'empty',
    arithmetic: 'strict',
    order: 'strict',
    equality: ['deep'],
    member: ['strict', 'optional'],
    print: PYTHON_PRINT,
  },
  {
    truth: 'absent',
    arithmetic: 'whole',
    order: 'lenient',
    equality: ['near'],
    member: ['caseless'],
    print: BLANK_PRINT,
  },
] as const;

type Sort = 'number' | 'text' | 'boolean';
const SORTS: Sort[] = ['number', 'text', 'boolean'];
const LITERALS = { number: [0, 1, 7, -3, 2.5], text: ['', 'a', '4', 'no'], boolean: [true, false] };

function declarations(coerces: boolean | undefined): Variable[] {
  return [
    ...SORTS.flatMap((kind) => [
      declare(`sent_${kind}`, { kind }, { writers: ['host'] }),
      declare(`kept_${kind}`, { kind }, { coerces, initial: literal(LITERALS[kind][1]) }),
      declare(`late_${kind}`, { kind }, { coerces }),
    ]),
    declare('loose', { kind: 'unknown' }),
    declare('brief', { kind: 'unknown' }, { lifetime: 'turn' }),
    declare('backed', { kind: 'number' }, { fallback: literal(2) }),
    declare('derived', { kind: 'unknown' }, { computed: variable('late_number') }),
    declare('order', { kind: 'record', record: 'Order' }, { coerces }),
    declare('sizes', { kind: 'list', of: { kind: 'number' } }, { initial: literal([1, 2]) }),
  ];
}

export function randomValues(seed: number): Bot {
  const state = { seed };
  const chance = (share: number): boolean => nextRandom(state) < share;
  const pick = <T>(items: readonly T[]): T => items[Math.floor(nextRandom(state) * items.length)] as T;
  const rules = pick(DIALECTS);
  const field = (sort: Sort): Expression => member(variable('order'), sort, pick(rules.member));
  const place = (sort: Sort): Expression =>
    chance(0.2)
      ? field(sort)
      : variable(
          pick([
            `kept_${sort}`,
            `late_${sort}`,
            `late_${sort}`,
            'loose',
            'brief',
            ...(sort === 'number' ? ['backed', 'derived'] : []),
          ]),
        );

  function value(wanted: Sort, depth: number, locals: string[]): Expression {
    const sort = chance(0.06) ? pick(SORTS) : wanted;
    const sub = (inner: Sort): Expression => value(inner, depth - 1, locals);
    if (depth <= 0 || chance(0.25)) {
      if (sort === 'number' && locals.length > 0 && chance(0.5)) return local(pick(locals));
      return chance(0.3)
        ? literal(chance(0.1) ? null : pick<number | string | boolean>(LITERALS[sort]))
        : chance(0.3)
          ? variable(`sent_${sort}`)
          : place(sort);
    }
    if (chance(0.1)) return { kind: 'coalesce', left: sub(sort), right: sub(sort) };
    if (chance(0.1)) return conditional(test(depth - 1, locals), sub(sort), sub(sort));
    if (chance(0.1))
      return {
        kind: 'logical',
        operator: pick(['and', 'or'] as const),
        left: sub(sort),
        right: sub(sort),
        rule: rules.truth,
      };
    if (sort === 'boolean') return test(depth, locals);
    if (sort === 'text' && chance(0.6)) return template(['<', sub(pick(SORTS)), '>'], rules.print);
    if (sort === 'text' && chance(0.3)) return builtIn('upper', sub('text'));
    if (sort === 'number' && chance(0.12))
      return chance(0.5)
        ? builtIn('length', variable('sizes'))
        : member(variable('sizes'), pick([0, 2]), pick(rules.member));
    if (sort === 'number' && chance(0.12) && !locals.includes('n'))
      return { kind: 'apply', name: pick(['twice', 'bump']), args: [sub('number')] };
    const operator = sort === 'text' ? '+' : pick(['+', '+', '-', '*', '/'] as const);
    return { kind: 'arithmetic', operator, left: sub(sort), right: sub(sort), rule: rules.arithmetic };
  }

  function test(depth: number, locals: string[]): Expression {
    const sort = pick(SORTS);
    const sub = (): Expression => value(sort, depth - 1, locals);
    if (chance(0.3)) return truthy(sub(), rules.truth);
    if (chance(0.15))
      return {
        kind: 'logical',
        operator: pick(['and', 'or'] as const),
        left: test(depth - 1, locals),
        right: test(depth - 1, locals),
        rule: rules.truth,
      };
    if (sort !== 'boolean' && chance(0.5))
      return {
        kind: 'order',
        operator: pick(['<', '>='] as const),
        left: sub(),
        right: sub(),
        rule: rules.order,
      };
    return {
      kind: 'equality',
      operator: pick(['==', '!='] as const),
      left: sub(),
      right: chance(0.3) ? literal(null) : sub(),
      rule: pick(rules.equality),
    };
  }

  function statement(depth: number, locals: string[]): Statement {
    const sort = pick(SORTS);
    const inner = (): Statement[] => block(2, depth - 1, locals);
    if (depth > 0 && chance(0.2))
      return {
        kind: 'if',
        branches: Array.from({ length: pick([1, 2]) }, () => ({ when: test(2, locals), then: inner() })),
        otherwise: chance(0.5) ? inner() : undefined,
      };
    if (depth > 0 && chance(0.15)) return { kind: 'try', body: inner(), handler: chance(0.5) ? [] : inner() };
    if (depth > 0 && chance(0.05))
      return {
        kind: 'each',
        list: variable('sizes'),
        item: 'size',
        body: [assign(place('number'), value('number', 1, ['size']))],
      };
    if (chance(0.15))
      return {
        kind: 'say',
        text: template(['is ', value(sort, 1, locals)], pick([rules.print, BLANK_PRINT])),
      };
    if (chance(0.06)) return { kind: 'wait' };
    if (chance(0.06)) return { kind: 'clear', target: chance(0.3) ? variable('order') : place(sort) };
    if (chance(0.04))
      return { kind: 'editList', operation: 'append', target: variable('sizes'), value: literal(5) };
    if (chance(0.1)) {
      const result: Expression = { kind: 'given', name: 'result' };
      const store = chance(0.5)
        ? assign(variable('order'), result)
        : assign(place(sort), member(result, sort, 'optional'));
      return {
        kind: 'call',
        action: 'look_up',
        inputs: [{ name: 'key', value: value('text', 1, locals) }],
        then: [store],
      };
    }
    return assign(place(sort), value(sort, 2, locals));
  }

  const block = (length: number, depth: number, locals: string[]): Statement[] =>
    Array.from({ length }, () => statement(depth, locals));
  const fields = (): Bot['records'][number]['fields'] =>
    SORTS.map((kind) => ({ name: kind, type: { kind } }));
  const parameters = [{ name: 'n', type: { kind: 'unknown' } } as const];
  const give = (): Statement => ({ kind: 'return', value: value('number', 1, ['n']) });
  // A failure ends the turn, so without a handler most of the statements would never run.
  const body = block(6, 2, []).map(
    (node): Statement => (chance(0.5) ? { kind: 'try', body: [node], handler: [] } : node),
  );
  return botOf(declarations(chance(0.4) || undefined), body, {
    absentIsNull: chance(0.5),
    records: [{ name: 'Order', fields: fields() }],
    actions: [{ name: 'look_up', inputs: [{ name: 'key', type: { kind: 'text' } }], outputs: fields() }],
    functions: [
      {
        name: 'twice',
        parameters,
        body: [{ kind: 'if', branches: [{ when: test(1, ['n']), then: [give()] }] }, give()],
      },
      {
        name: 'bump',
        parameters,
        body: [assign(variable('kept_number'), value('number', 1, ['n'])), give()],
      },
    ],
  });
}
