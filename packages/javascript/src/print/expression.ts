import {
  type Expression,
  evidentKind,
  isPrimitive,
  isRecord,
  type Json,
  literal,
  literalText,
  type Member,
  neverFails,
  RULES,
  type Template,
  template,
  within,
  writtenOut,
} from '@botferry/core/adapter';
import { isUnset } from '../forms.ts';
import { HELPERS } from '../lower/library.ts';
import { helper } from '../lower/lower.ts';
import { isIdentifier } from '../syntax/names.ts';
import { printBuiltIn } from './built-ins.ts';
import { type Code, infix, isCollection, Level, type Output, tight } from './code.ts';
import { unshared } from './copies.ts';
import { printTimeOrLocale } from './dates.ts';
import { bracketed, fieldName, indent, quote } from './literals.ts';
import { printOverAsLoop } from './loops.ts';
import { printScriptValue } from './script.ts';

const WIDTH = 80;

export function print(output: Output, node: Expression, level: number = Level.conditional): string {
  return within(printCode(output, node), level);
}

/** For a position where JavaScript tests the value itself. */
export function printTest(output: Output, node: Expression, level?: number): string {
  return print(output, asTest(node), level);
}

function asTest(node: Expression): Expression {
  if (node.kind === 'truthy' && isPrimitive(node)) return asTest(node.value);
  if (node.kind !== 'logical') return node;
  if (!isPrimitive(node) && evidentKind(node) !== 'boolean') return node;
  return { ...node, left: asTest(node.left), right: asTest(node.right), rule: 'scalar' };
}

export function printArguments(output: Output, args: Expression[]): string {
  const count = args.findLastIndex((argument) => !isUnset(argument)) + 1;
  return args
    .slice(0, count)
    .map((argument) => print(output, argument))
    .join(', ');
}

/** What a member or a method is taken of. */
export function printObject(output: Output, node: Expression): string {
  const text = print(output, node, Level.call);
  // Without brackets, an optional chain would skip what follows it too.
  const chains = node.kind === 'member' && neverFails(node.rule) && text.includes('?.');
  return chains || /^\d[\w.+-]*$|^\{/.test(text) ? `(${text})` : text;
}

export function printKey(output: Output, key: Expression, dot: '.' | '?.'): string {
  const name = literalText(key);
  if (name !== undefined && isIdentifier(name)) return dot + name;
  return (dot === '.' ? '' : dot) + bracketed(print(output, key));
}

function printMember(output: Output, { object, key, rule }: Member): string {
  if (!neverFails(rule)) return printObject(output, object) + printKey(output, key, '.');
  // `?.` would skip the key, and with it the failure.
  if (key.kind !== 'literal' && output.mayFail(key))
    return `(${print(output, object, Level.equality)} ?? {})${printKey(output, key, '.')}`;
  const chained = object.kind === 'member' && neverFails(object.rule);
  return (
    (chained ? print(output, object, Level.call) : printObject(output, object)) + printKey(output, key, '?.')
  );
}

/** Joins the parts of an expression, on several lines if it is long. With `fill`, a line takes as many as fit. */
function fit(output: Output, parts: string[], fill: boolean): string {
  const whole = parts.join(' ');
  if (!output.wraps || whole.length <= WIDTH) return whole;
  const lines: string[] = [];
  for (const part of parts) {
    const last = lines.at(-1);
    if (fill && last !== undefined && last.length + part.length < WIDTH)
      lines[lines.length - 1] = `${last} ${part}`;
    else lines.push(part);
  }
  return lines.map((line, index) => (index ? indent(line) : line)).join('\n');
}

function printItems(items: string[], line: (text: string) => string, open: string, close: string): Code {
  const joined = items.join(', ');
  if (joined.length <= WIDTH && !joined.includes('\n')) return tight(line(joined));
  return tight(`${open}\n${indent(items.join(',\n'))}\n${close}`);
}

function printLiteral(output: Output, value: Json | undefined): Code {
  if (Array.isArray(value) || isRecord(value)) return printCode(output, writtenOut(value));
  if (typeof value === 'string') return tight(quote(value, output.escapes));
  const text = Object.is(value, -0) ? '-0' : value === Number.EPSILON ? 'Number.EPSILON' : String(value);
  return { text, level: text.startsWith('-') ? Level.unary : Level.call };
}

function printTemplate(output: Output, { parts, rule }: Template): Code {
  const isNested = (part: string | Expression): part is Template =>
    typeof part === 'object' &&
    part.kind === 'template' &&
    part.parts.length > 1 &&
    output.lowering.lower(part) === part;
  const fixed = parts
    .flatMap((part) => (isNested(part) ? part.parts : [part]))
    .map((part) => {
      const own =
        typeof part === 'object' && part.kind === 'toolName' && output.dialect.expression?.(part, () => '');
      return typeof part === 'string' ? part : (literalText(typeof own === 'object' ? own : part) ?? part);
    });
  const values = template(fixed, rule).parts.map((part) => (typeof part === 'string' ? literal(part) : part));
  const [first, second] = values;
  if (!first) return tight("''");
  const isText = [first, second].some((value) => value && evidentKind(value) === 'text');
  if (!second && isText) return printCode(output, first);
  if (!second && first.kind === 'builtIn' && first.name === 'required' && first.args[0])
    return tight(`${printObject(output, first.args[0])}.toString()`);
  const head = isText ? print(output, first, Level.sum) : `String(${print(output, first)})`;
  const rest = values.slice(1).map((value) => print(output, value, Level.product));
  return second
    ? {
        text: fit(
          output,
          [head, ...rest].map((part, index) => (index < rest.length ? `${part} +` : part)),
          true,
        ),
        level: Level.sum,
      }
    : tight(head);
}

function binary(output: Output, { left, right }: Record<'left' | 'right', Expression>, sign: string): Code {
  return infix(printCode(output, left), sign, printCode(output, right));
}

export function unprintable(output: Output, reason: string): Code {
  output.dialect.unprintable?.(reason);
  return printCode(output, helper('fail', literal(`TODO: ${reason}`)));
}

function printCaught(output: Output, node: Expression): Code | undefined {
  const { caught } = output.body;
  const isMessage = node.kind === 'member' && literalText(node.key) === 'message';
  const given = isMessage ? node.object : node;
  if (!caught || given.kind !== 'given' || given.name !== 'error') return undefined;
  return tight(isMessage ? `${caught}.message` : `{ message: ${caught}.message }`);
}

export function printCode(output: Output, node: Expression): Code {
  const caught = printCaught(output, node);
  if (caught) return caught;
  const own = output.dialect.expression?.(node, (inner) => print(output, inner));
  if (typeof own === 'string') return tight(own);
  const dated = own && own !== node ? own : printTimeOrLocale(output, node);
  if (dated && !('kind' in dated)) return dated;
  const lowered = dated ?? output.lowering.lower(node);
  return lowered === node ? printNative(output, node) : printCode(output, lowered);
}

const isLiteral = (node: Expression, value: boolean): boolean =>
  node.kind === 'literal' && node.value === value;

function printNative(output: Output, node: Expression): Code {
  switch (node.kind) {
    case 'literal':
      return printLiteral(output, node.value);
    case 'variable':
      return tight(output.dialect.variable(node.name));
    case 'local':
      return tight(output.body.localName(node.name));
    case 'member':
      return tight(printMember(output, node));
    case 'list':
      return printItems(
        node.items.map((item) => print(output, item)),
        bracketed,
        '[',
        ']',
      );
    case 'record': {
      const fields = node.fields.map(
        ({ name, value }) => `${fieldName(name, output.escapes)}: ${print(output, value)}`,
      );
      return printItems(fields, (text) => (text ? `{ ${text} }` : '{}'), '{', '}');
    }
    case 'arithmetic':
    case 'order':
      return binary(output, node, node.operator);
    case 'negate':
      return { text: `-${print(output, node.value, Level.call)}`, level: Level.unary };
    case 'equality': {
      const { nullIsUnset } = RULES.equality[node.rule];
      const sign = node.operator + (nullIsUnset ? '' : '=');
      // Only `typeof` may name a global that was never assigned.
      if (!nullIsUnset && node.left.kind === 'variable' && !node.left.mustExist && isUnset(node.right))
        return {
          text: `typeof ${print(output, node.left, Level.unary)} ${sign} 'undefined'`,
          level: Level.equality,
        };
      return binary(output, node, sign);
    }
    case 'truthy':
      return tight(`Boolean(${printTest(output, node.value)})`);
    case 'not':
      return { text: `!${printTest(output, node.value, Level.unary)}`, level: Level.unary };
    case 'logical':
      return binary(output, node, node.operator === 'or' ? '||' : '&&');
    case 'coalesce': {
      const left = print(
        output,
        node.left,
        node.left.kind === 'coalesce' ? Level.conditional : Level.equality,
      );
      return { text: `${left} ?? ${print(output, node.right, Level.equality)}`, level: Level.conditional };
    }
    case 'conditional': {
      if (
        isLiteral(node.then, true) &&
        isLiteral(node.otherwise, false) &&
        evidentKind(node.test) === 'boolean'
      )
        return printCode(output, node.test);
      const branches = [`? ${print(output, node.then, Level.or)}`, `: ${print(output, node.otherwise)}`];
      return {
        text: fit(output, [printTest(output, node.test, Level.or), ...branches], false),
        level: Level.conditional,
      };
    }
    case 'template':
      return printTemplate(output, node);
    case 'builtIn':
      return printBuiltIn(output, node);
    case 'apply': {
      const called = output.lowering.find(node.name);
      if (!called && !HELPERS.has(node.name))
        return unprintable(output, `There is no function ${node.name}.`);
      const args = called ? node.args.map((value) => unshared(output, value, called)) : node.args;
      return tight(`${output.useFunction(node.name, node.args)}(${printArguments(output, args)})`);
    }
    case 'over': {
      if (isCollection(output, node.list)) return tight(printOverAsLoop(output, node));
      const body = node.operation === 'map' ? print(output, node.body) : printTest(output, node.body);
      const callback = `(${output.body.localName(node.item)}) => ${body.startsWith('{') ? `(${body})` : body}`;
      return tight(`${printObject(output, node.list)}.${node.operation}(${callback})`);
    }
    case 'script':
      return printScriptValue(output, node);
    case 'unsupported':
      return printCode(output, helper('fail', literal(`TODO: ${node.reason}`)));
    default:
      return unprintable(
        output,
        `JavaScript here has no form for ${'name' in node ? node.name : `a ${node.kind} value`}.`,
      );
  }
}
