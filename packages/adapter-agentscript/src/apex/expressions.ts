import {
  type BuiltIn,
  type Coalesce,
  type Expression,
  isRecord,
  type Json,
  type Logical,
  literal,
  local,
  type Over,
  type Template,
} from '@botferry/core';
import { localsRead } from '@botferry/javascript';
import {
  asNumber,
  asTest,
  asText,
  infix,
  Level,
  negated,
  printAbsent,
  printArithmetic,
  printChoice,
  printEquality,
  printOrder,
  within,
} from './operators.ts';
import { javaPattern } from './patterns.ts';
import { block, numeral, quote } from './syntax.ts';
import { type Code, callSupport, createMethod, declaredAs, type Method, useSupport } from './unit.ts';

/** Built-ins whose own names Apex reserves. */
const SUPPORT_NAMES = new Map([
  ['join', 'joinItems'],
  ['includes', 'includesItem'],
  ['typeOf', 'typeName'],
]);
const TAKES_PATTERN = /^(matches|match|splitPattern|replacePattern)$/;

export function printGap(method: Method, what: string): Code {
  method.unit.gaps.add(what);
  return callSupport(method, 'fail', { text: quote(`TODO: ${what}`), type: 'String' });
}

function printLiteral(method: Method, value: Json | undefined): Code {
  if (value === undefined) return { text: useSupport(method, 'UNSET'), type: 'Object' };
  if (Array.isArray(value)) return print(method, { kind: 'list', items: value.map((item) => literal(item)) });
  if (isRecord(value)) {
    const fields = Object.entries(value).map(([name, item]) => ({ name, value: literal(item) }));
    return print(method, { kind: 'record', fields });
  }
  if (typeof value === 'string') return { text: quote(value), type: 'String' };
  if (typeof value !== 'number') return { text: String(value), type: value === null ? 'Object' : 'Boolean' };
  const integer = Number.isInteger(value) && Math.abs(value) < 2 ** 31;
  const code: Code = {
    text: integer ? String(value) : numeral(value),
    type: Number.isFinite(value) ? 'Finite' : 'Double',
    integer,
  };
  return value < 0 ? { ...code, level: Level.unary } : code;
}

function printTemplate(method: Method, { parts }: Template): Code {
  const texts = parts.map((part) =>
    asText(method, print(method, typeof part === 'string' ? literal(part) : part)),
  );
  if (texts.length < 2) return texts[0] ?? printLiteral(method, '');
  return { text: texts.map((text) => within(text, Level.sum)).join(' + '), type: 'String', level: Level.sum };
}

function printBuiltIn(method: Method, { name, args }: BuiltIn): Code {
  const operands = args.map((argument) => print(method, argument));
  const [first] = operands;
  if (name === 'toNumber' && first) return asNumber(method, first);
  if (name === 'required' && first && first.type !== 'Object') return first;
  if (TAKES_PATTERN.test(name)) {
    const [source, flags] = args
      .slice(1)
      .map((argument) => (argument.kind === 'literal' ? argument.value : undefined));
    const pattern =
      typeof source === 'string' && typeof flags === 'string' ? javaPattern(source, flags) : undefined;
    if (pattern === undefined) return printGap(method, 'a regular expression that is computed');
    operands[1] = printLiteral(method, pattern);
  }
  const spelt = SUPPORT_NAMES.get(name) ?? name;
  if (!method.project.members.has(spelt)) return printGap(method, `this use of ${name}`);
  const code = callSupport(method, spelt, ...operands);
  if (name === 'size' && first && /^(String|List)/.test(first.orNull ?? first.type))
    return { ...callSupport(method, 'toNumber', code), type: 'Finite' };
  const finite =
    /^(indexOf|lastIndexOf|now|random)$/.test(name) ||
    (/^(round|floor|ceil|trunc|abs)$/.test(name) && first?.type === 'Finite');
  return finite ? { ...code, type: 'Finite' } : code;
}

/** Apex has no lambdas, so what needs a name or a loop inside an expression becomes a method of its own. */
function printApart(
  outer: Method,
  wish: string,
  inner: Expression,
  given: [string, Code],
  body: (method: Method, given: string) => [string, string[]],
  hidden?: string,
): Code {
  const method = createMethod(outer.project, outer.unit);
  const passed = [...localsRead(inner)].filter((name) => name !== hidden);
  const args = passed.map((name) => print(outer, local(name)));
  const parameters = passed.map((name, index) => {
    const { type, orNull } = args[index] as Code;
    method.locals.set(name, { text: method.nameLocal(name), type, orNull });
    return `${declaredAs(orNull ?? type)} ${method.locals.get(name)?.text}`;
  });
  const first = method.nameLocal(given[0]);
  const name = outer.unit.nameMethod(wish);
  const [type, lines] = body(method, first);
  outer.unit.methods.push(
    block(`private static ${type} ${name}(${[`Object ${first}`, ...parameters].join(', ')})`, lines),
  );
  return {
    text: `${name}(${[given[1], ...args].map(({ text }) => text).join(', ')})`,
    type: type as Code['type'],
  };
}

function printOver(outer: Method, { operation, list, item, body }: Over): Code {
  const write = (method: Method, items: string): [string, string[]] => {
    const element = method.nameLocal(item);
    method.locals.set(item, { text: element, type: 'Object' });
    const value = print(method, body);
    const loop = (line: string): string[] =>
      block(`for (Object ${element} : ${useSupport(method, 'onlyList')}(${items}))`, [line]);
    if (operation === 'map' || operation === 'filter') {
      const kept = method.nameLocal('results');
      const add =
        operation === 'map'
          ? `${kept}.add(${value.text});`
          : `if (${asTest(method, value).text}) ${kept}.add(${element});`;
      return [
        'List<Object>',
        [`List<Object> ${kept} = new List<Object>();`, ...loop(add), `return ${kept};`],
      ];
    }
    const test = asTest(method, value);
    if (operation === 'find')
      return [
        'Object',
        [...loop(`if (${test.text}) return ${element};`), `return ${useSupport(method, 'UNSET')};`],
      ];
    const any = operation === 'some';
    return [
      'Boolean',
      [...loop(`if (${(any ? test : negated(test)).text}) return ${any};`), `return ${!any};`],
    ];
  };
  return printApart(outer, `${operation} items`, body, ['items', print(outer, list)], write, item);
}

/** `&&`, `||` and `??` give one of their operands, and evaluate the first once. */
function printEither(outer: Method, node: Logical | Coalesce): Code {
  const left = print(outer, node.left);
  const choose = (method: Method, first: Code): Code => {
    const right = print(method, node.right);
    if (node.kind === 'coalesce') {
      const known =
        first.orNull && first.orNull === right.type ? { text: first.text, type: first.orNull } : first;
      return printChoice(printAbsent(method, first), right, known);
    }
    if (first.type === 'Boolean' && right.type === 'Boolean')
      return infix(first, node.operator === 'or' ? '||' : '&&', right, Level[node.operator], 'Boolean');
    return node.operator === 'or'
      ? printChoice(asTest(method, first), first, right)
      : printChoice(asTest(method, first), right, first);
  };
  if (node.kind === 'logical' && left.type === 'Boolean' && isTest(node.right)) return choose(outer, left);
  const isBrief = left.text.length < 80 && !/\b(random|now)\(/.test(left.text);
  if (isBrief) return choose(outer, left);
  return printApart(outer, 'either', node.right, ['first', left], (method, first) => [
    'Object',
    [`return ${choose(method, { text: first, type: 'Object' }).text};`],
  ]);
}

function isTest(node: Expression): boolean {
  return node.kind === 'logical'
    ? isTest(node.left) && isTest(node.right)
    : /^(order|equality|truthy|not)$/.test(node.kind);
}

function printApply(method: Method, name: string, args: Expression[]): Code {
  const { project } = method;
  const source = project.lowering.find(name);
  if (!source) return printGap(method, `the function ${name}`);
  const home = name.startsWith('$') ? project.support : method.unit;
  const entry = home.functions.get(name) ?? { name: home.nameMethod(name), source };
  home.functions.set(name, entry);
  const texts = source.parameters.map((_, index) => print(method, args[index] ?? literal()).text);
  const text = `${home === method.unit ? '' : `${home.name}.`}${entry.name}(${texts.join(', ')})`;
  return { text, type: 'Object' };
}

const TESTED_APART = /^(arithmetic|negate|order|equality|truthy|member|convert|builtIn)$/;

export function print(method: Method, node: Expression): Code {
  const { lowering, specimens } = method.project;
  const { name, operator, rule, to } = node as {
    name?: string;
    operator?: string;
    rule?: string;
    to?: { kind: string };
  };
  const key = [node.kind, name, operator, rule, to?.kind].join(' ');
  if (TESTED_APART.test(node.kind) && !specimens.has(key)) specimens.set(key, node);
  const lowered = lowering.lower(node);
  if (lowered === node) return printNative(method, node);
  const code = print(method, lowered);
  if (isTest(node)) return asTest(method, code);
  if (node.kind === 'member' && method.project.absentIsNull) return callSupport(method, 'orNull', code);
  return node.kind === 'template' || name?.startsWith('format') ? asText(method, code) : code;
}

function printNative(method: Method, node: Expression): Code {
  const sides = (): [Code, Code] => [
    print(method, (node as Logical).left),
    print(method, (node as Logical).right),
  ];
  switch (node.kind) {
    case 'literal':
      return printLiteral(method, node.value);
    case 'local':
      return method.locals.get(node.name) ?? printLiteral(method, undefined);
    case 'given':
      if (node.name !== 'error' || !method.caught) break;
      return {
        text: `new Map<String, Object>{ 'message' => ${method.caught}.getMessage() }`,
        type: 'Object',
      };
    case 'member':
      return callSupport(
        method,
        node.rule === 'open' ? 'get' : 'find',
        print(method, node.object),
        print(method, node.key),
      );
    case 'list': {
      const items = node.items.map((item) => print(method, item).text);
      return {
        text: `new List<Object>${items.length > 0 ? `{ ${items.join(', ')} }` : '()'}`,
        type: 'List<Object>',
      };
    }
    case 'record': {
      const fields = node.fields.map(
        ({ name, value }) => `${quote(name)} => ${within(print(method, value), Level.or)}`,
      );
      return {
        text: `new Map<String, Object>${fields.length > 0 ? `{ ${fields.join(', ')} }` : '()'}`,
        type: 'Object',
      };
    }
    case 'arithmetic':
      return printArithmetic(method, node.operator, ...sides());
    case 'negate': {
      const value = asNumber(method, print(method, node.value));
      return {
        text: `-${within(value.integer ? { ...value, text: numeral(Number(value.text)) } : value, Level.unary + 1)}`,
        type: value.type,
        level: Level.unary,
      };
    }
    case 'order':
      return printOrder(method, node.operator, ...sides());
    case 'equality':
      return printEquality(method, node, ...sides());
    case 'truthy':
      return asTest(method, print(method, node.value));
    case 'not':
      return negated(asTest(method, print(method, node.value)));
    case 'logical':
    case 'coalesce':
      return printEither(method, node);
    case 'conditional':
      return printChoice(
        asTest(method, print(method, node.test)),
        print(method, node.then),
        print(method, node.otherwise),
      );
    case 'template':
      return printTemplate(method, node);
    case 'builtIn':
      return printBuiltIn(method, node);
    case 'apply':
      return printApply(method, node.name, node.args);
    case 'over':
      return printOver(method, node);
    case 'unsupported':
      return callSupport(method, 'fail', printLiteral(method, `TODO: ${node.reason}`));
  }
  return printGap(method, node.kind === 'script' ? 'a script' : `a value of kind ${node.kind}`);
}
