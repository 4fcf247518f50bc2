import {
  type BotFunction,
  type Each,
  type EditList,
  type Expression,
  type If,
  literal,
  rootOf,
  type Statement,
  someStatement,
  type Try,
  visitStatements,
  type While,
} from '@botferry/core';
import { exposedLocals } from '@botferry/javascript';
import { print, printGap } from './expressions.ts';
import { asDouble, asTest, asText, negated } from './operators.ts';
import { block, comment, indent } from './syntax.ts';
import {
  type Certain,
  type Code,
  callSupport,
  createMethod,
  createUnit,
  declaredAs,
  isNumber,
  type Method,
  type Project,
  type Unit,
  useSupport,
} from './unit.ts';

interface Body {
  method: Method;
  /** The locals that are declared at this point. */
  declared: Set<string>;
  printReturn(value: Expression): string[];
}

/** Apex refuses a statement that cannot be reached, and a method whose end can. */
function leaves(statement: Statement | undefined): boolean {
  const ends = (inner: Statement[] = []): boolean => inner.some(leaves);
  if (statement?.kind === 'if')
    return ends(statement.otherwise) && statement.branches.every(({ then }) => ends(then));
  if (statement?.kind === 'try') return ends(statement.body) && ends(statement.handler);
  return !!statement && /^(return|fail|break|continue)$/.test(statement.kind);
}

/** Lists and records are never changed, so writing into one assigns a copy to the local that holds it. */
function printStore(body: Body, target: Expression, value: Code): string[] {
  const { method } = body;
  if (target.kind === 'member') {
    const creates = target.rule === 'optional' || target.rule === 'caseless';
    const copy = callSupport(
      method,
      creates ? 'putCreating' : 'put',
      print(method, target.object),
      print(method, target.key),
      value,
    );
    return printStore(body, target.object, copy);
  }
  const place = target.kind === 'local' ? method.locals.get(target.name) : undefined;
  if (!place || target.kind !== 'local')
    return [`${printGap(method, 'an assignment to a variable of the agent').text};`];
  const declaration = body.declared.has(target.name) ? '' : `${declaredAs(place.type)} `;
  body.declared.add(target.name);
  return [`${declaration}${place.text} = ${(isNumber(place) ? asDouble(value) : value).text};`];
}

function printEdit({ method }: Body, { target, operation, index, value }: EditList): Code {
  const operands = [target, index, value].flatMap((operand) => (operand ? [print(method, operand)] : []));
  return callSupport(method, operation === 'insert' ? 'insertAt' : operation, ...operands);
}

const printTest = ({ method }: Body, when: Expression): Code => asTest(method, print(method, when));

function printNested(body: Body, statements: Statement[]): string[] {
  return printBlock({ ...body, declared: new Set(body.declared) }, statements);
}

function printIf(body: Body, { branches, otherwise = [] }: If): string[] {
  const lines = branches.flatMap(({ when, then, comments = [] }, index) => [
    `${index ? '} else ' : ''}if (${printTest(body, when).text}) {`,
    ...indent([...comments.map(comment), ...printNested(body, then)]),
  ]);
  if (branches.length === 0) return printBlock(body, otherwise);
  return [
    ...lines,
    ...(otherwise.length > 0 ? ['} else {', ...indent(printNested(body, otherwise))] : []),
    '}',
  ];
}

function printWhile(body: Body, { condition, body: round, advance = [] }: While): string[] {
  const test = printTest(body, condition.when);
  const [only, more] = advance;
  const counts =
    only?.kind === 'set' && !more && only.target.kind === 'local' && body.declared.has(only.target.name);
  if (counts)
    return block(
      `for (; ${test.text}; ${printStatement(body, only).join('').slice(0, -1)})`,
      printNested(body, round),
    );
  if (!only || !someStatement(round, ({ kind }) => kind === 'continue'))
    return block(`while (${test.text})`, printNested(body, [...round, ...advance]));
  const again = body.method.nameLocal('again');
  const head = [...block(`if (${again})`, printNested(body, advance)), `if (${negated(test).text}) break;`];
  return block(`for (Boolean ${again} = false; true; ${again} = true)`, [
    ...head,
    ...printNested(body, round),
  ]);
}

function printEach(body: Body, { list, item, index, body: round }: Each): string[] {
  const { method } = body;
  const walked = print(method, list);
  const items = walked.type === 'List<Object>' ? walked : callSupport(method, 'onlyList', walked);
  const inner = { ...body, declared: new Set(body.declared) };
  const name = method.locals.get(item)?.text;
  const element = body.declared.has(item) || !name ? method.nameLocal('element') : name;
  if (element === name) inner.declared.add(item);
  const take =
    element === name
      ? []
      : printStore(inner, { kind: 'local', name: item }, { text: element, type: 'Object' });
  const position = index === undefined ? undefined : method.nameLocal('position');
  if (index !== undefined && position)
    take.push(
      `${position} += 1;`,
      ...printStore(inner, { kind: 'local', name: index }, { text: position, type: 'Finite' }),
    );
  const loop = block(`for (Object ${element} : ${items.text})`, [...take, ...printBlock(inner, round)]);
  return position ? [`Double ${position} = -1.0d;`, ...loop] : loop;
}

function printTry(body: Body, node: Try): string[] {
  const { method } = body;
  const tried = printNested(body, node.body);
  const outer = method.caught;
  const caught = method.nameLocal('error');
  method.caught = caught;
  const handler = printNested(body, node.handler);
  method.caught = outer;
  return ['try {', ...indent(tried), `} catch (Exception ${caught}) {`, ...indent(handler), '}'];
}

function printStatement(body: Body, node: Statement): string[] {
  const { method } = body;
  switch (node.kind) {
    case 'set':
      return printStore(body, node.target, print(method, node.value));
    case 'clear':
      return printStore(body, node.target, print(method, literal()));
    case 'editList':
      return printStore(body, node.target, printEdit(body, node));
    case 'evaluate':
      return [`Object ${method.nameLocal('unused')} = ${print(method, node.value).text};`];
    case 'if':
      return printIf(body, node);
    case 'while':
      return printWhile(body, node);
    case 'each':
      return printEach(body, node);
    case 'try':
      return printTry(body, node);
    case 'break':
    case 'continue':
      return [`${node.kind};`];
    case 'return':
      return body.printReturn(node.value ?? literal());
    case 'fail':
      return [
        `throw new ${useSupport(method, 'FailureException')}(${asText(method, print(method, node.message)).text});`,
      ];
    case 'log':
      return [`System.debug(${print(method, node.text).text});`];
    default:
      return [`${printGap(method, `a ${node.kind} statement`).text};`];
  }
}

function printBlock(body: Body, statements: Statement[]): string[] {
  const reached = statements.slice(0, statements.findIndex(leaves) + 1 || undefined);
  return reached.flatMap((node) => [...(node.comments ?? []).map(comment), ...printStatement(body, node)]);
}

/** Every value that each local is given. `undefined` is one that could be anything. */
function assignmentsIn(statements: Statement[]): Map<string, (Expression | undefined)[]> {
  const found = new Map<string, (Expression | undefined)[]>();
  const add = (name: string, value?: Expression): void => {
    if (!found.has(name)) found.set(name, []);
    found.get(name)?.push(value);
  };
  visitStatements(statements, (node) => {
    if (node.kind === 'each') add(node.item);
    if (node.kind === 'each' && node.index !== undefined) add(node.index, literal(0));
    if (node.kind !== 'set' && node.kind !== 'clear' && node.kind !== 'editList') return;
    const root = rootOf(node.target);
    if (root.kind !== 'local') return;
    if (root !== node.target || node.kind === 'clear') add(root.name);
    else add(root.name, node.kind === 'set' ? node.value : { kind: 'list', items: [] });
  });
  return found;
}

const joined = (left: Certain, right: Certain): Certain =>
  left === right
    ? left
    : declaredAs(left) === 'Double' && declaredAs(right) === 'Double'
      ? 'Double'
      : 'Object';

/** Gives a local a type of its own if all that it is given has that type. */
function inferLocals(
  method: Method,
  assignments: Map<string, (Expression | undefined)[]>,
  exposed: Set<string>,
): void {
  // Types are read off the printed code, which a scratch project keeps out of the result.
  const scratch = createUnit('Scratch', []);
  const project = { ...method.project, support: scratch, used: new Set<string>(), specimens: new Map() };
  const trial = { ...createMethod(project, scratch), locals: method.locals };
  for (let changed = true; changed; ) {
    changed = false;
    for (const [name, values] of assignments) {
      for (const value of exposed.has(name) ? [undefined] : values) {
        const known = method.locals.get(name);
        const given = value ? print(trial, value).type : 'Object';
        const type = known ? joined(known.type, given) : given;
        if (type === known?.type) continue;
        method.locals.set(name, { text: known?.text ?? method.nameLocal(name), type });
        changed = true;
      }
    }
  }
}

/** `parameters` says what is known of each argument. */
export function printFunction(
  method: Method,
  head: string,
  source: BotFunction,
  parameters: Omit<Code, 'text'>[],
  printReturn: Body['printReturn'],
): string[] {
  const assignments = assignmentsIn(source.body);
  const declared = new Set(source.parameters.map(({ name }) => name));
  const declarations = source.parameters.map(({ name }, index) => {
    const known = (assignments.has(name) ? undefined : parameters[index]) ?? { type: 'Object' };
    const text = method.nameLocal(name);
    method.locals.set(name, { ...known, text });
    return `${declaredAs(known.orNull ?? known.type)} ${text}`;
  });
  const exposed = exposedLocals(source.body);
  inferLocals(method, assignments, exposed);
  const body: Body = { method, declared, printReturn };
  const hoisted = [...exposed].filter((name) => !declared.has(name) && assignments.has(name));
  const start = hoisted.flatMap((name) =>
    printStore(body, { kind: 'local', name }, print(method, literal())),
  );
  const lines = printBlock(body, [...source.body, { kind: 'return' }]);
  return [
    ...(source.comments ?? []).map(comment),
    ...block(`${head}(${declarations.join(', ')})`, [...start, ...lines]),
  ];
}

/** Prints the functions that a class has come to call, and those that they call. */
export function printCalledFunctions(project: Project, unit: Unit): void {
  for (const { name, source } of unit.functions.values()) {
    const method = createMethod(project, unit);
    const head = `${unit === project.support ? 'public' : 'private'} static Object ${name}`;
    unit.methods.push(
      printFunction(method, head, source, [], (value) => [`return ${print(method, value).text};`]),
    );
  }
}
