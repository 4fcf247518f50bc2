import {
  type Action,
  builtIn,
  conditional,
  type Expression,
  literal,
  member,
  type Node,
  PYTHON_PRINT,
  template,
  truthy,
  type Variable,
} from '@botferry/core/adapter';
import type { Assumption } from '../assumptions.ts';
import { setOwn } from '../own.ts';
import { lostParentheses } from '../syntax/lost-parentheses.ts';
import { printTerm } from '../syntax/print-term.ts';
import { type ComparisonOperator, isComparison, type Term, type TermOf, type Text } from '../syntax/tree.ts';
import { ENGINE_SYNTAX } from '../vocabulary.ts';
import { constantOf } from './constant-of.ts';
import { markMentions, miscompiled, positionOf, readAsMeant, report, type Scope } from './reading.ts';
import {
  findSetting,
  findSystemVariable,
  findVariable,
  namespaceOf,
  reportUndeclared,
} from './references.ts';

function assume(node: Node, name: Assumption): void {
  if (!node.assumes?.includes(name)) node.assumes = [...(node.assumes ?? []), name];
}

export function readCondition(scope: Scope, term: Term, owner: Node): Expression {
  return truthy(readExpression(scope, term, owner), 'empty');
}

/** Reads a term with Python's meaning. `owner` takes the assumptions that it rests on. */
export function readExpression(scope: Scope, term: Term, owner: Node): Expression {
  const { reading } = scope;
  const read = (inner: Term): Expression => readExpression(scope, inner, owner);
  const lost = lostParentheses(term);
  if (lost) {
    const effect = 'loses these parentheses without a word, and so changes the meaning.';
    const remedy =
      'Store the inner value in a variable first, or reword the expression so that it needs none.';
    miscompiled(reading, 'parentheses', lost, effect, remedy);
  }
  switch (term.kind) {
    case 'literal':
      if (typeof term.value === 'string') checkQuoted(scope, term, term.value);
      return literal(term.value);
    case 'word':
      return readWord(scope, term);
    case 'reference':
      return readReference(scope, term);
    case 'group':
      return read(term.inner);
    case 'member':
      if (term.name === 'length') return builtIn('length', read(term.object));
      assume(owner, 'missing-key-fails');
      return member(read(term.object), term.name, 'strict');
    case 'index':
      assume(owner, 'missing-key-fails');
      return member(read(term.object), read(term.index), 'strict');
    case 'slice':
      return builtIn(
        'slice',
        read(term.object),
        term.from ? read(term.from) : literal(0),
        ...(term.to ? [read(term.to)] : []),
      );
    case 'call':
      return readCall(scope, term, term.args.map(read));
    case 'unary':
      return readUnary(term, read(term.operand));
    case 'binary':
      return readBinary(scope, term, read);
    case 'conditional':
      return conditional(truthy(read(term.test), 'empty'), read(term.then), read(term.otherwise));
    case 'list':
    case 'dict': {
      readAsMeant(
        reading,
        term,
        'A list or an object can only be a default.',
        'Copy a variable that has this default.',
      );
      const value = constantOf(term);
      if (value !== undefined) return literal(value);
      if (term.kind === 'list') return { kind: 'list', items: term.items.map(read) };
      return { kind: 'record', fields: term.entries.map(([name, entry]) => ({ name, value: read(entry) })) };
    }
    case 'ellipsis':
      return unchecked(
        scope,
        term,
        "`...` leaves a value to the model only in a tool's `with`.",
        'Give a value.',
      );
    case 'invalid':
      return { kind: 'unsupported', reason: 'The expression has a syntax error.' };
  }
}

function refuse(scope: Scope, term: Term, reason: string, remedy: string): Expression {
  report(scope.reading, 'error', 'bad-expression', term, reason, remedy);
  return { kind: 'unsupported', reason };
}

function checkQuoted({ reading }: Scope, term: Term, text: string): void {
  if (!text.includes('@variables.')) return;
  if (text.includes('{!')) {
    const message = 'Quoted text never interpolates, so `{!…}` stays as it is written.';
    report(reading, 'warning', 'quoted-interpolation', term, message, 'Join the parts with `+`.');
  } else {
    const effect = 'turns `@variables.` into `state.`, even inside quotes.';
    miscompiled(reading, 'text', term, effect, 'Write `"@" + "variables.name"`.');
  }
}

function readWord(scope: Scope, term: TermOf<'word'>): Expression {
  const { reading } = scope;
  const variable = reading.variables.get(term.name);
  const value = constantOf(term) as boolean | null | undefined;
  if (!variable && value === undefined) {
    return refuse(scope, term, `\`${term.name}\` is not a value.`, 'Quote it, or write `@variables.name`.');
  }
  const meant = variable
    ? `@variables.${term.name}`
    : printTerm({ ...term, kind: 'literal', value: value ?? null });
  readAsMeant(reading, term, `\`${term.name}\` is a bare word.`, `Write \`${meant}\`.`);
  return variable ? readOf(scope, variable, term) : literal(value);
}

function readOf({ reading }: Scope, { name }: Variable, term: Term): Expression {
  return { kind: 'variable', name, at: positionOf(reading, term) };
}

function readReference(scope: Scope, term: TermOf<'reference'>): Expression {
  const { reading } = scope;
  switch (namespaceOf(reading, term)) {
    case 'variables':
      return readOf(scope, findVariable(reading, term.name, term), term);
    case 'system_variables': {
      const variable = findSystemVariable(reading, term);
      return variable
        ? readOf(scope, variable, term)
        : { kind: 'unsupported', reason: 'The system variable is not known.', text: printTerm(term) };
    }
    case 'knowledge':
      return readOf(scope, findSetting(reading, term), term);
    case 'outputs':
      if (scope.outputs) return readOutput(scope, scope.outputs, term);
      return unchecked(
        scope,
        term,
        '`@outputs` exists only beneath the action that gives it.',
        'Store the output in a variable there.',
      );
    case 'actions':
      return readToolName(scope, term);
    case 'subagent':
    case 'topic':
      return refuse(
        scope,
        term,
        `\`${printTerm(term)}\` has no value, and cannot stand in a text.`,
        'Name the tool that leads there, as `{!@actions.name}`.',
      );
    default:
      return unchecked(
        scope,
        term,
        `\`${printTerm(term)}\` has no value here.`,
        'Read it through a variable.',
      );
  }
}

/** The compiler also takes the name of an action that is no tool, and prints it. */
function readToolName({ reading, tools, actions }: Scope, term: TermOf<'reference'>): Expression {
  const { name } = term;
  if (tools.has(name)) return { kind: 'toolName', name };
  if (actions.has(name) || reading.sharedActions.has(name)) return literal(name);
  reportUndeclared(reading, term, 'tool', name, [...tools, ...actions.keys()]);
  if (reading.fragment) return literal(name);
  return { kind: 'unsupported', reason: `There is no tool \`${name}\`.` };
}

/** For what Salesforce's compiler lets through though it cannot work. It is written back as it stands. */
function unchecked({ reading }: Scope, term: Term, reason: string, remedy: string): Expression {
  report(reading, 'warning', 'no-value', term, reason, remedy);
  return { kind: 'unsupported', reason, text: printTerm(term) };
}

function readOutput({ reading }: Scope, action: Action, term: TermOf<'reference'>): Expression {
  const known = reading.outputNames.get(action) ?? new Set(action.outputs.map(({ name }) => name));
  reading.outputNames.set(action, known);
  if (!known.has(term.name)) {
    if (!action.implied) reportUndeclared(reading, term, 'output', term.name, known);
    action.outputs.push({ name: term.name, type: { kind: 'unknown' }, implied: true });
    known.add(term.name);
  }
  return member({ kind: 'given', name: 'result' }, term.name, 'optional');
}

function readCall(scope: Scope, term: TermOf<'call'>, args: Expression[]): Expression {
  const name = term.callee.kind === 'word' ? term.callee.name : '';
  const [first] = args;
  if (first && args.length === 1 && (name === 'len' || name === 'to_json')) {
    return builtIn(name === 'len' ? 'length' : 'toJson', first);
  }
  if (first && (name === 'min' || name === 'max')) {
    return builtIn(name, args.length === 1 ? first : { kind: 'list', items: args });
  }
  if (name === 'json_path') {
    const text = markMentions(scope.reading, printTerm(term));
    return { kind: 'unsupported', reason: '`json_path` has no counterpart here.', text };
  }
  const reason = `Agent Script has no \`${printTerm(term.callee)}\` that takes ${args.length} values.`;
  return refuse(scope, term, reason, 'Use `len`, `min` or `max`, or compute it in an action.');
}

function readUnary(term: TermOf<'unary'>, value: Expression): Expression {
  if (term.operator === 'not') return { kind: 'not', value: truthy(value, 'empty') };
  if (value.kind === 'literal' && typeof value.value === 'number') {
    return term.operator === '-' ? literal(0 - value.value) : value;
  }
  if (term.operator === '-') return { kind: 'negate', value, rule: 'strict' };
  return { kind: 'arithmetic', operator: '+', left: literal(0), right: value, rule: 'strict' };
}

function readBinary(scope: Scope, term: TermOf<'binary'>, read: (term: Term) => Expression): Expression {
  const { operator } = term;
  const left = read(term.left);
  const right = read(term.right);
  if (isComparison(operator)) {
    if (term.left.kind !== 'binary' || !isComparison(term.left.operator))
      return compare(operator, left, right);
    // Python reads `a < b < c` as `a < b and b < c`.
    const last = left.kind === 'logical' ? left.right : left;
    const middle = 'right' in last ? structuredClone(last.right) : last;
    return { kind: 'logical', operator: 'and', left, right: compare(operator, middle, right), rule: 'empty' };
  }
  if (operator === 'and' || operator === 'or')
    return { kind: 'logical', operator, left, right, rule: 'empty' };
  if (operator === '*' || operator === '/') {
    readAsMeant(scope.reading, term, `Agent Script has no \`${operator}\`.`, 'Compute it in an action.');
  }
  return { kind: 'arithmetic', operator, left, right, rule: 'strict' };
}

function compare(operator: ComparisonOperator, left: Expression, right: Expression): Expression {
  if (operator === '==' || operator === '!=')
    return { kind: 'equality', operator, left, right, rule: 'deep' };
  if (operator !== 'is' && operator !== 'is not')
    return { kind: 'order', operator, left, right, rule: 'strict' };
  const rule = right.kind === 'literal' && right.value === null ? 'deep' : 'identical';
  return { kind: 'equality', operator: operator === 'is' ? '==' : '!=', left, right, rule };
}

/** Reads text after `|`, in which `{!…}` interpolates. */
export function readText(scope: Scope, text: Text, owner: Node): Expression {
  const parts = text.parts.map((part) => {
    if (typeof part === 'string') {
      if (ENGINE_SYNTAX.test(part)) noteEngineSyntax(scope, text, owner);
      return part;
    }
    const value = readExpression(scope, part, owner);
    if (value.kind === 'literal' && typeof value.value === 'string') return value.value;
    const isText = value.kind === 'variable' && scope.reading.variables.get(value.name)?.type.kind === 'text';
    if (!isText && value.kind !== 'toolName') assume(owner, 'python-printing');
    return value;
  });
  return template(parts, PYTHON_PRINT);
}

export function noteEngineSyntax({ reading }: Scope, place: Term | Text, owner: Node): void {
  setOwn(owner, 'verbatim', true);
  const message =
    "`{{`, `{%` and `{#` reach Salesforce's template engine unescaped, and may be evaluated there.";
  report(
    reading,
    'warning',
    'template-engine-syntax',
    place,
    message,
    'Write `{!"{{"}` for the characters themselves.',
  );
}
