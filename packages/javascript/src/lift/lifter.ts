import {
  type BotFunction,
  type Expression,
  type Field,
  type Finding,
  finding,
  mapStatements,
  type Statement,
  someStatement,
  truthy,
} from '@botferry/core';
import type { AnyNode } from 'acorn';
import { dependsOnAliasing } from '../aliasing/depends-on-aliasing.ts';
import type { Dialect } from '../dialect.ts';
import type { Source } from '../source.ts';
import { createNamer, toIdentifier } from '../syntax/names.ts';
import { parse } from '../syntax/parse.ts';
import { analyseScopes, isFunction } from '../syntax/scopes.ts';
import { liftStored } from './dates.ts';
import { resetHoisted } from './functions.ts';
import { returnOutputs } from './outputs.ts';
import { createPiece, type Piece, takeComments, Unliftable, unliftable } from './piece.ts';
import { liftPlace } from './references.ts';
import { alwaysLeaves, discard, hasReturn, type Store, withoutReturns } from './returns.ts';
import { reviewCode } from './review.ts';
import { keepAsScript } from './script.ts';
import { annotate, liftBlock } from './statements.ts';

export interface Signature {
  name: string;
  inputs: Field[];
  outputs: Field[];
}

/** Lifts the code of one bot. Where `name` is asked for, it names a function that the code needs and leaves unnamed. */
export interface Lifter {
  /** The functions that the lifted code calls. They belong in the bot. */
  functions: BotFunction[];
  findings: Finding[];
  expression(source: Source, name?: string): Expression;
  condition(source: Source, name?: string): Expression;
  /** The target of an assignment. */
  place(source: Source): Expression | undefined;
  /** Hands a value to `store`. An inline function that only tests, assigns and returns is spelt out. */
  assignment(source: Source, store: Store, name?: string): Statement[];
  /** The body of a function. With `global`, what it declares itself goes to the dialect like any free name. */
  statements(source: Source, options?: { name?: string; global?: boolean }): Statement[];
  /** Code whose inputs and outputs are plain names, as a function that returns a record of the outputs. */
  function(source: Source, signature: Signature): BotFunction;
}

interface Job<T> {
  form: 'value' | 'body';
  name?: string;
  global?: boolean;
  given?: string[];
  lift(piece: Piece): T;
  /** The statements that stand for a result in the search for aliases. */
  statementsOf(result: T): Statement[];
  /** Makes the result of a script, or of code that could not be read. */
  otherwise(value: Expression, piece?: Piece): T;
}

const evaluating = (value: Expression): Statement[] => [{ kind: 'evaluate', value }];

/** The body of an inline function that is worth spelling out in its flow. */
function plainBody(piece: Piece, value: Expression): Statement[] | undefined {
  const called = piece.functions.at(-1);
  const { root } = piece;
  if (value.kind !== 'apply' || called?.name !== value.name || called.parameters.length > 0) return undefined;
  if (root.type !== 'CallExpression' || !isFunction(root.callee) || root.callee.id) return undefined;
  const hasLocals = [...piece.localNames.keys()].some(({ owner }) => owner === root.callee);
  return hasLocals || someStatement(called.body, ({ kind }) => kind === 'while') ? undefined : called.body;
}

function withComments(piece: Piece | undefined, statements: Statement[], more: string[] = []): Statement[] {
  if (!piece) return statements;
  return annotate(piece, statements, piece.root, [
    ...takeComments(piece, 0, piece.source.text.length),
    ...more,
  ]);
}

/** A body that is one call of an inline function is that function's body. */
function unwrapped(root: AnyNode): AnyNode | undefined {
  const [only, more] =
    root.type === 'Program' ? root.body.filter(({ type }) => type !== 'EmptyStatement') : [];
  const call = only?.type === 'ExpressionStatement' && !more ? only.expression : undefined;
  const callee = call?.type === 'CallExpression' && call.arguments.length === 0 ? call.callee : undefined;
  const plain =
    isFunction(callee) && !callee.id && !callee.async && !callee.generator && callee.params.length === 0;
  return plain && callee.body.type === 'BlockStatement' ? callee : undefined;
}

function liftProgram(piece: Piece): Statement[] {
  const inner = unwrapped(piece.root);
  if (inner) piece.frame.owners.add(inner);
  return resetHoisted(piece, inner ?? piece.root, () =>
    liftBlock(piece, isFunction(inner) ? inner.body : piece.root),
  );
}

export function createLifter(dialect: Dialect): Lifter {
  const functions: BotFunction[] = [];
  const findings: Finding[] = [];
  const namer = createNamer();

  function run<T>(source: Source, job: Job<T>): T {
    const parsed = parse(source, job.form, dialect.token?.bind(dialect));
    if ('code' in parsed) {
      findings.push(parsed);
      return job.otherwise({ kind: 'unsupported', reason: parsed.message, text: source.text });
    }
    findings.push(...reviewCode(source, parsed.root, job.global));
    const start = (): Piece =>
      createPiece({
        ...parsed,
        source,
        dialect,
        scopes: analyseScopes(parsed.root, job.global),
        name: job.name ?? 'compute',
        nameFunction: (wish) => namer(toIdentifier(wish)),
        given: new Set(job.given),
      });
    const piece = start();
    try {
      const result = job.lift(piece);
      const own = new Map(piece.functions.map((one) => [one.name, one]));
      const options = {
        functions: own,
        inPlace: piece.inPlace,
        typeOf: dialect.typeOf?.bind(dialect),
      };
      if (dependsOnAliasing(job.statementsOf(result), options))
        unliftable('an object is changed or compared while two names hold it');
      for (const [node, comments] of piece.functionComments) {
        const described = own.get(piece.lifted.get(node)?.name ?? '');
        if (described && comments.length > 0)
          described.comments = [...comments, ...(described.comments ?? [])];
      }
      functions.push(...piece.functions);
      findings.push(...piece.findings);
      return result;
    } catch (error) {
      // Deep code can exhaust the stack before any one limit is reached.
      if (!(error instanceof Unliftable || error instanceof RangeError)) throw error;
      const again = start();
      const reason = error instanceof Unliftable ? error.reason : 'it is nested too deeply';
      const script = keepAsScript(again);
      const message = `This code stays JavaScript, because ${reason}.`;
      const remedy =
        'It moves to platforms that run JavaScript. For others, simplify it or finish it by hand.';
      if (job.name !== '')
        findings.push(finding('info', 'kept-as-script', source.positionAt(0), message, remedy));
      again.comments = [];
      return job.otherwise(script, again);
    }
  }

  const expression: Lifter['expression'] = (source, name) =>
    run(source, {
      form: 'value',
      name,
      lift(piece) {
        const value = liftStored(piece, piece.root);
        const [only, more] = plainBody(piece, value) ?? [];
        if (only?.kind !== 'return' || !only.value || only.comments || more) return value;
        piece.functions.pop();
        return only.value;
      },
      statementsOf: evaluating,
      otherwise: (value) => value,
    });

  return {
    functions,
    findings,
    expression,
    condition: (source, name) => truthy(expression(source, name), 'scalar'),
    place: (source) =>
      run<Expression | undefined>(source, {
        form: 'value',
        name: '',
        lift: (piece) => liftPlace(piece, piece.root),
        statementsOf: () => [],
        otherwise(value) {
          const message = 'Only a variable, or a field or element of one, can be assigned.';
          if (value.kind === 'script')
            findings.push(
              finding('error', 'not-assignable', source.positionAt(0), message, 'Name a variable here.'),
            );
          return undefined;
        },
      }),
    assignment: (source, store, name) =>
      run(source, {
        form: 'value',
        name,
        lift(piece) {
          const value = liftStored(piece, piece.root);
          const body = plainBody(piece, value);
          const inlined = body && withoutReturns(body, store);
          return withComments(piece, inlined ?? store(value), inlined && piece.functions.pop()?.comments);
        },
        statementsOf: (statements) => statements,
        otherwise: (value, piece) => withComments(piece, store(value)),
      }),
    statements: (source, options = {}) =>
      run(source, {
        ...options,
        form: 'body',
        lift(piece) {
          const body = liftProgram(piece);
          const plain = hasReturn(body) ? withoutReturns(body, discard) : body;
          if (plain) return withComments(piece, plain);
          const name = piece.nameFunction(piece.name);
          piece.functions.push({ name, parameters: [], body, at: source.positionAt(0) });
          return withComments(piece, [
            { kind: 'evaluate', value: { kind: 'apply', name, args: [] }, implied: true },
          ]);
        },
        statementsOf: (statements) => statements,
        otherwise: (value) => [{ kind: 'evaluate', value, at: source.positionAt(0) }],
      }),
    function(source, { name, inputs, outputs }) {
      const at = source.positionAt(0);
      const names = outputs.map((output) => output.name);
      const finish = (value?: Expression): Statement[] => returnOutputs(names, value, { at, implied: true });
      const body = run(source, {
        form: 'body',
        name,
        given: [...inputs, ...outputs].map((field) => field.name),
        lift(piece) {
          const lifted = withComments(piece, liftProgram(piece));
          const ending = (one: Statement): Statement[] =>
            one.kind === 'return' ? returnOutputs(names, one.value, one) : [one];
          const ended = mapStatements(lifted, ending);
          return alwaysLeaves(ended) ? ended : [...ended, ...finish()];
        },
        statementsOf: (statements) => statements,
        otherwise: (value): Statement[] =>
          /\breturn[ \t]*[^;\s}]/.test(source.text)
            ? finish(value)
            : [{ kind: 'evaluate', value, at }, ...finish()],
      });
      const made: BotFunction = {
        name: namer(name),
        parameters: inputs,
        returns: { kind: 'record' },
        body,
        at,
      };
      functions.push(made);
      return made;
    },
  };
}
