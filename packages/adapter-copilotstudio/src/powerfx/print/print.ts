/* The model's expressions as formulas. What the types decide is decided here, so that only the rest is printed. */
import { type Expression, isOnly, Kind, mayBe, namer, RULES, writtenOut } from '@botferry/core/adapter';
import { asNaming } from '../read/reading.ts';
import { BOOLEAN, type FxType, isDynamic, NUMBER, TEXT } from '../types.ts';
import { arithmetic, negated } from './arithmetic.ts';
import { printBuiltIn } from './built-ins.ts';
import { failingWith, printChoice, printCoalesce, printLogical } from './choices.ts';
import {
  type Code,
  call,
  code,
  failure,
  Lack,
  lacks,
  NOTHING,
  not,
  number,
  once,
  orBlank,
  type Printer,
  quoted,
  truth,
  unsignedFact,
} from './code.ts';
import { piecesOf, printConvert } from './conversions.ts';
import { IS_ERROR, isCatching, valueOfCall } from './functions.ts';
import { member } from './members.ts';
import { counted, equality, order, truthOf } from './operators.ts';
import { printRecord } from './records.ts';
import { asOneType, asTable, asType, elementType, joined, tableFor } from './values.ts';
import { printOver, wishFor, withLocal } from './walks.ts';

function printNode(node: Expression, printer: Printer, wanted?: FxType): Code {
  const known = node.kind === 'local' ? printer.locals.get(node.name) : undefined;
  const place = known || !/^(variable|local|given|member)$/.test(node.kind) ? undefined : printer.name(node);
  if (known || place) return known ?? { ...(place as Code), blank: true };
  switch (node.kind) {
    case 'literal': {
      const { value } = node;
      if (typeof value === 'object' && value !== null)
        return { ...print(writtenOut(value), printer, wanted), blank: false };
      return value == null
        ? NOTHING
        : typeof value === 'string'
          ? quoted(value)
          : typeof value === 'number'
            ? number(value)
            : truth(value);
    }
    case 'list': {
      const element =
        wanted?.kind === 'table' && Object.keys(wanted.fields).length > 0 ? elementType(wanted) : undefined;
      const { type, values } = asOneType(
        printer,
        node.items.map((item) => print(item, printer, element)),
      );
      return code(
        values.length > 0 ? tableFor(type) : { kind: 'table', fields: {} },
        `[${values.map(({ text }) => text).join(', ')}]`,
      );
    }
    case 'record':
      return printRecord(node, printer, wanted);
    case 'member': {
      const naming = asNaming(node);
      if (!naming) return member(node, printer);
      const { item, value, body } = naming;
      const use = (held: Code): Code => printLoosely(body, withLocal(printer, item, held), wanted);
      return once(printer, printLoosely(value, printer), use, wishFor(item));
    }
    case 'arithmetic':
      return arithmetic(node, printer);
    case 'negate':
      return negated(counted(printer, print(node.value, printer), RULES.arithmetic[node.rule]));
    case 'order':
      return order(node, printer);
    case 'equality':
      return equality(node, printer);
    case 'truthy':
      return truthOf(print(node.value, printer), printer, node.rule);
    case 'not':
      return not(print(node.value, printer));
    case 'logical':
      return printLogical(node, printer, wanted);
    case 'coalesce':
      return printCoalesce(printer, print(node.left, printer), () => print(node.right, printer, wanted));
    case 'conditional':
      return printChoice(
        printer,
        print(node.test, printer),
        (known) => print(node.then, known, wanted),
        (known) => print(node.otherwise, known, wanted),
      );
    case 'template':
      return joined(piecesOf(node, printer));
    case 'convert':
      return printConvert(node, printer);
    case 'builtIn':
      return printBuiltIn(node, printer, (arg) => printLoosely(arg, printer));
    case 'over':
      return printOver(node, printer, wanted);
    case 'apply': {
      const called = printer.calling.includes(node.name) ? undefined : printer.lowering.find(node.name);
      const args = node.args.map((arg) => printLoosely(arg, printer));
      const names = args.map((_, index) => `#${index}`);
      const value =
        called &&
        valueOfCall(
          called,
          names.map((name) => ({ kind: 'local', name })),
          namer([]),
        );
      if (!value) lacks(`the function ${node.name.replace('$', '')}, which loops, assigns or calls itself`);
      const locals = new Map(names.map((name, index) => [name, args[index] as Code]));
      return printLoosely(value, { ...printer, locals, calling: [...printer.calling, node.name] }, wanted);
    }
    case 'native': {
      if (!isCatching(node)) lacks(`the function ${node.name}`);
      if (node.name === IS_ERROR) {
        // Its operand is no part whose error the whole would have to keep.
        const tried = print(node.args[0] as Expression, { ...printer, parts: [] });
        return tried.fixed === undefined ? call(BOOLEAN, 'IsError', tried) : truth(false);
      }
      const { type, values } = asOneType(
        printer,
        node.args.map((arg) => print(arg, printer, wanted)),
      );
      return orBlank(
        call(type, 'IfError', ...values),
        values.some(({ blank }) => blank),
      );
    }
    case 'toolName':
      return quoted(node.name);
    case 'unsupported':
      return failure(quoted(node.reason));
    default:
      return lacks(node.kind === 'script' ? 'JavaScript' : `a value of the kind "${node.kind}" here`);
  }
}

const SIMPLE: [number, FxType][] = [
  [Kind.text, TEXT],
  [Kind.finite, NUMBER],
  [Kind.boolean, BOOLEAN],
];

/** Adds what inference and the tests on the way know of the value. */
function refined(node: Expression, value: Code, printer: Printer): Code {
  const shape = printer.types.of(node);
  const isKnown = shape.kinds !== 0 && value.fixed === undefined;
  const isTested = printer.facts.has(value.text);
  const isThere = isTested || (isKnown && !mayBe(shape, value.blankIsNaN ? Kind.notFinite : Kind.absent));
  const inferred = isKnown
    ? SIMPLE.find(([kinds]) => isOnly(shape, kinds | Kind.absent) && mayBe(shape, kinds))?.[1]
    : undefined;
  const type = isDynamic(value.type) ? (printer.facts.get(value.text) ?? inferred) : undefined;
  const isList =
    isDynamic(value.type) &&
    (type?.kind === 'table' ||
      (isKnown && isOnly(shape, Kind.list | Kind.absent) && mayBe(shape, Kind.list)));
  const converted = isList
    ? asTable(value)
    : type
      ? call(type, { text: 'Text', number: 'Value' }[type.kind as string] ?? 'Boolean', value)
      : value;
  return {
    ...converted,
    blank: value.blank && !(isThere && value.fixed === undefined),
    blankIsNaN: value.blankIsNaN && !isThere,
    unsigned: value.unsigned || printer.facts.has(unsignedFact(value)),
    whole: value.whole || (isKnown && isOnly(shape, Kind.integer | Kind.absent)),
  };
}

/** The result may stand for NaN. */
function printLoosely(node: Expression, printer: Printer, wanted?: FxType): Code {
  try {
    if (printer.budget.left-- < 0) lacks('a formula of this size');
    const parts: Code[] = [];
    const printed = printNode(node, { ...printer, parts }, wanted);
    const value = refined(node, failingWith(parts, printed), printer);
    printer.parts.push(value);
    return wanted && !value.blankIsNaN && !isDynamic(wanted) && value.type.kind !== 'blank'
      ? asType(printer, value, wanted)
      : value;
  } catch (thrown) {
    if (thrown instanceof Lack) thrown.node ??= node;
    throw thrown;
  }
}

export function print(node: Expression, printer: Printer, wanted?: FxType): Code {
  const value = printLoosely(node, printer, wanted);
  return value.blankIsNaN ? lacks('a number that may be NaN') : value;
}
