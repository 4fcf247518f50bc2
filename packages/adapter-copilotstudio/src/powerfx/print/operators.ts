/* The model's operators under any rule, for operands whose types are known. */
import {
  type Equality,
  type Expression,
  Kind,
  type Order,
  own,
  RULES,
  type TruthRule,
} from '@botferry/core/adapter';
import {
  BOOLEAN,
  describeType,
  type FxType,
  isDynamic,
  isNumeric,
  isStructure,
  isTemporal,
  NUMBER,
  TEXT,
} from '../types.ts';
import {
  both,
  type Code,
  call,
  code,
  compare,
  either,
  failure,
  isAbsent,
  lacks,
  not,
  number,
  once,
  operation,
  orBlank,
  orOnError,
  type Printer,
  quoted,
  truth,
  unlessFaulty,
  unsignedFact,
  wholeIf,
} from './code.ts';
import { patternAfter, printPattern } from './patterns.ts';
import { asOneType, asText, asType, isWordy, jsonOf, pick, singleJson, unlessBlank } from './values.ts';

type Counting = { countsNull?: boolean; countsBooleans?: boolean; countsText?: boolean };

/** Fails where the value is blank. */
export function required(printer: Printer, value: Code): Code {
  if (!value.blank) return value;
  const missing = failure(quoted('A value is missing.'));
  const { type, whole } = value;
  if (type.kind !== 'text' && !isDynamic(type)) return wholeIf(call(type, 'Coalesce', value, missing), whole);
  return once(printer, value, (held) => orBlank(pick(not(isAbsent(held)), held, missing), false));
}

export const orZero = (value: Code): Code =>
  value.blank ? wholeIf(call(NUMBER, 'Coalesce', value, '0'), value.whole) : value;

/** The number that an operand counts as. It stays blank where that counts as 0, as it does in Power Fx. */
export function counted(printer: Printer, value: Code, rule: Counting): Code {
  const { type } = value;
  let held = value;
  if (type.kind === 'boolean' && rule.countsBooleans)
    held = { ...call(NUMBER, 'Value', value), blank: value.blank, whole: true };
  else if (isDynamic(type) && !rule.countsText && !rule.countsBooleans) {
    // Of all values, only a number has JSON that is a numeral.
    const read = (one: Code): Code => call(NUMBER, 'Value', singleJson(printer, one));
    held = rule.countsNull ? unlessBlank(printer, value, read) : read(value);
  } else if (type.kind === 'blank') held = { ...value, type: NUMBER, whole: true };
  else if (!isNumeric(type)) {
    if (rule.countsText || isDynamic(type)) lacks(`${describeType(type)} as a number, which may be NaN`);
    return pick(rule.countsNull ? isAbsent(value) : truth(false), number(0), {
      ...failure(quoted('A number is needed.')),
      type: NUMBER,
    });
  }
  return rule.countsNull ? held : required(printer, held);
}

export function truthOf(value: Code, printer: Printer, rule: TruthRule): Code {
  const { blankIsFalse, emptyIsFalse } = RULES.truth[rule];
  const { type, fixed } = value;
  const ifTrue: Code['ifTrue'] = [[value.text]];
  if (value.isError) return { ...value, type: BOOLEAN };
  if (fixed !== undefined && typeof fixed !== 'object')
    return truth(blankIsFalse ? !!fixed : fixed !== false);
  if (type.kind === 'boolean')
    return value.blank ? { ...compare(value, '=', truth(true)), loosely: value, ifTrue } : value;
  if (isDynamic(type)) {
    const falsy = ['null', 'false', ...(blankIsFalse ? ['0', '""'] : [])];
    const list = code(TEXT, `[${falsy.map((one) => quoted(one).text).join(', ')}]`);
    // A list or a record stands for the number of its parts.
    const sized = (held: Code): Code => {
      const size = `IfError(CountRows(${held.text}), CountRows(ColumnNames(${held.text})))`;
      return call(TEXT, 'IfError', call(TEXT, 'Text', held), `Text(${size})`, call(TEXT, 'JSON', held));
    };
    const json = emptyIsFalse ? unlessFaulty(printer, value, sized) : singleJson(printer, value);
    return { ...not(operation(BOOLEAN, json, 'exactin', list)), ifTrue };
  }
  if (type.kind === 'text' && blankIsFalse) return { ...not(call(BOOLEAN, 'IsBlank', value)), ifTrue };
  if (isNumeric(type) && blankIsFalse) return { ...compare(orZero(value), '<>', number(0)), ifTrue };
  if (type.kind === 'table' && emptyIsFalse) return { ...not(call(BOOLEAN, 'IsEmpty', value)), ifTrue };
  if (type.kind === 'record' && emptyIsFalse && Object.keys(type.fields).length === 0)
    return once(printer, value, () => truth(false));
  return not(isAbsent(value));
}

/** Power Fx orders no texts, but a pattern can say which come after a fixed one. */
function textOrder(printer: Printer, { operator, rule }: Order, sides: [Code, Code]): Code {
  const { absentIsFalse, countsNull } = RULES.order[rule];
  const isSecond = typeof sides[1].fixed === 'string';
  const [value, { fixed }] = isSecond ? sides : [sides[1], sides[0]];
  if (
    typeof fixed !== 'string' ||
    !/^[ -~]{1,20}$/.test(fixed) ||
    !isWordy(value.type) ||
    (value.blank && countsNull)
  )
    lacks('the order of two texts');
  const isAfter = operator.startsWith('>') === isSecond;
  const pattern = printPattern(
    quoted(patternAfter(fixed, operator.endsWith('=') === isAfter)),
    quoted('s'),
    false,
  );
  const test = (held: Code): Code => {
    const found = call(BOOLEAN, 'IsMatch', asText(printer, held), ...pattern);
    return isAfter ? found : not(found);
  };
  if (!absentIsFalse) return test(required(printer, value));
  return once(printer, value, (held) => both(not(isAbsent(held)), test(orBlank(held, false))));
}

const MIRRORS: Record<Order['operator'], Order['operator']> = { '<': '>', '<=': '>=', '>': '<', '>=': '<=' };

/** A maker writes the fixed number last. */
function inOrder(left: Code, sign: Order['operator'], right: Code): Code {
  if (typeof left.fixed === 'number' && right.fixed === undefined) return inOrder(right, MIRRORS[sign], left);
  const showsSign = sign.startsWith('>') && typeof right.fixed === 'number' && right.fixed >= 0;
  return { ...compare(left, sign, right), ifTrue: showsSign ? [[unsignedFact(left)]] : undefined };
}

export function order(node: Order, printer: Printer): Code {
  const rule = RULES.order[node.rule];
  const sides = [printer.print(node.left, printer), printer.print(node.right, printer)] as [Code, Code];
  const isDay = ({ type, fixed }: Code): boolean =>
    type.kind === 'date' || /^\d{4}-\d\d-\d\d$/.test(`${fixed}`);
  const areDates =
    sides.every(isDay) || (isTemporal(sides[0].type) && sides[0].type.kind === sides[1].type.kind);
  if (!areDates && sides.every(({ type }) => isWordy(type) || isDynamic(type)))
    return textOrder(printer, node, sides);
  const ordered = (side: Code): Code => {
    if (!areDates) return counted(printer, side, rule);

    return required(printer, isDay(side) ? asType(printer, side, { kind: 'date' }) : side);
  };
  const test = (left: Code, right: Code): Code => inOrder(ordered(left), node.operator, ordered(right));
  // Beside a date, null counts as 0 and the date as NaN.
  const isFalseIfAbsent = rule.absentIsFalse || (areDates && rule.countsNull);
  if (areDates && rule.countsNull && sides.every(({ blank }) => blank))
    lacks('the order of two dates that may be blank');
  if (!isFalseIfAbsent) return test(...sides);
  // A blank on the left must not hide that the right fails.
  const areThere = (left: Code, right: Code): Code =>
    left.blank && printer.types.mayFail(node.right) && !printer.types.mayFail(node.left)
      ? both(not(isAbsent(orBlank(right, true))), not(isAbsent(left)))
      : both(not(isAbsent(left)), not(isAbsent(right)));
  return once(printer, sides[0], (left) =>
    once(printer, sides[1], (right) =>
      both(areThere(left, right), test(orBlank(left, false), orBlank(right, false))),
    ),
  );
}

/** Above 2, no two doubles lie within the tolerance. */
const mayBeNear = (sides: Code[]): boolean =>
  !sides.every(({ whole }) => whole) && !sides.some(({ fixed }) => Math.abs(Number(fixed)) > 2);

function near(left: Code, right: Code, tolerance: number): Code {
  const gap = call(NUMBER, 'Abs', operation(NUMBER, left, '-', right));
  const areThere = both(not(isAbsent(left)), not(isAbsent(right)));
  return either(both(isAbsent(left), isAbsent(right)), both(areThere, compare(gap, '<', number(tolerance))));
}

function same(node: Equality, printer: Printer, left: Code, right: Code): Code {
  const { countsText, countsBooleans, byContent, tolerance } = RULES.equality[node.rule];
  const sides = [left, right];
  if (left.fixed === null || right.fixed === null) return isAbsent(left.fixed === null ? right : left);
  if (typeof left.fixed === typeof right.fixed && /string|number|boolean/.test(typeof left.fixed))
    return truth(left.fixed === right.fixed);
  if (tolerance && sides.every(({ type }) => isNumeric(type)) && mayBeNear(sides))
    return once(printer, left, (a) => once(printer, right, (b) => near(a, b, tolerance)));
  if (sides.every(({ type }) => isNumeric(type)) || sides.every(({ type }) => type.kind === 'boolean'))
    return compare(left, '=', right);
  if (sides.every(({ type }) => isWordy(type))) {
    const isOption = left.type.kind === 'choice' && left.type.options?.includes(`${right.fixed}`);
    const [a, b] = asOneType(printer, [left, isOption ? asType(printer, right, left.type) : right])
      .values as [Code, Code];
    return compare(a, '=', b);
  }
  const has = (test: (side: Code) => boolean): boolean => sides.some(test);
  if (has(({ type }) => isDynamic(type))) {
    const [held, other] = isDynamic(left.type) ? [left, right] : [right, left];
    const isWord = typeof other.fixed === 'string' && /^(?!true$|false$)[a-z]/i.test(other.fixed);
    if (isWord)
      return orOnError(printer, held, (one) => compare(call(TEXT, 'Text', one), '=', other), truth(false));
    if (countsBooleans && !countsText && /^(?:true|false|0|1)$/.test(JSON.stringify(other.fixed) ?? '')) {
      const spelt = (json: Code, value: unknown): Code => compare(json, '=', quoted(String(value)));
      return once(printer, singleJson(printer, held), (json) =>
        either(spelt(json, Boolean(other.fixed)), spelt(json, Number(other.fixed))),
      );
    }
    const isPlain =
      isWordy(other.type) || (typeof other.fixed === 'number' && other.fixed !== 0 && other.fixed !== 1);
    if (
      countsText ||
      (countsBooleans && !isPlain) ||
      (!byContent && !isNumeric(other.type) && other.type.kind !== 'boolean' && !isPlain)
    )
      lacks('this comparison of an untyped value');
    const json = isDynamic(other.type) || isStructure(other.type) ? jsonOf : singleJson;
    return compare(
      json(printer, held),
      '=',
      other.fixed === undefined ? jsonOf(printer, other) : quoted(JSON.stringify(other.fixed)),
    );
  }
  if (byContent && isStructure(left.type) && left.type.kind === right.type.kind) {
    const [a, b] = asOneType(printer, sides).values as [Code, Code];
    return compare(jsonOf(printer, a), '=', jsonOf(printer, b));
  }
  if (countsBooleans && sides.every(({ type }) => isNumeric(type) || type.kind === 'boolean'))
    return compare(
      counted(printer, left, { countsBooleans, countsNull: true }),
      '=',
      counted(printer, right, { countsBooleans, countsNull: true }),
    );
  if (countsText && !sides.every(({ type }) => isStructure(type)))
    lacks('a comparison that turns text into a number');
  return left.blank && right.blank ? both(isAbsent(left), isAbsent(right)) : truth(false);
}

const JSON_STARTS: Record<string, [string, FxType?]> = {
  string: ['"', TEXT],
  number: ['-0123456789', NUMBER],
  boolean: ['tf', BOOLEAN],
  object: ['{n'],
};

/** ECMAScript's `typeof`, as a test of whether it gives this word. */
export function hasType(printer: Printer, value: Code, word: string): Code {
  const { type } = value;
  if (isDynamic(type)) {
    // IsType takes a list of one for its element.
    const [starts, shown] = own(JSON_STARTS, word) ?? [];
    if (!starts) return truth(false);
    const test = operation(
      BOOLEAN,
      call(TEXT, 'Left', singleJson(printer, value), '1'),
      'exactin',
      quoted(starts),
    );
    return { ...test, ifTrue: shown && [[value.text, shown]] };
  }
  const held = isWordy(type)
    ? 'string'
    : isNumeric(type)
      ? 'number'
      : type.kind === 'boolean'
        ? 'boolean'
        : 'object';
  if (word === 'object') return held === 'object' ? truth(true) : isAbsent(value);
  return word === held ? not(isAbsent(value)) : truth(false);
}

export function equality(node: Equality, printer: Printer): Code {
  const { left, right } = node;
  const isTypeTest = left.kind === 'builtIn' && left.name === 'typeOf' && right.kind === 'literal';
  const mayBeUnset =
    isTypeTest && (printer.types.of(left.args[0] as Expression).kinds & Kind.absent) === Kind.absent;
  if (mayBeUnset && printer.calling.length === 0 && /object|undefined/.test(`${right.value}`))
    lacks('telling null from unset');
  const test = isTypeTest
    ? hasType(printer, printer.print(left.args[0] as Expression, printer), `${right.value}`)
    : same(node, printer, printer.print(left, printer), printer.print(right, printer));
  return node.operator === '==' ? test : not(test);
}
