/** Cuts a function down to what arguments of certain shapes can reach, in the forms of restate.ts. */
import { accessOf } from '../../analysis/access.ts';
import { declaredTypes, kindsOfType } from '../../analysis/declared-types.ts';
import { type Inference, inferFunction } from '../../analysis/infer.ts';
import { kindTestOf } from '../../analysis/infer-condition.ts';
import { ANY, elementOf, isOnly, Kind, NEVER, type Shape, swapKind, UNSET } from '../../analysis/shape.ts';
import type { Lowering } from '../../expression/definitions/lowering.ts';
import { join } from '../../expression/notation.ts';
import type { Bot, BotFunction } from '../../model/bot.ts';
import { builtIn, literal } from '../../model/build.ts';
import type { Apply, Expression } from '../../model/expression.ts';
import type { If, Statement } from '../../model/statement.ts';
import { mapExpression, someExpression, visitExpression } from '../../model/walk-expression.ts';
import { mapBlocks, mapOwnExpressions, mapStatements } from '../../model/walk-statement.ts';
import { fold, type Known, rewriteKnown } from '../coercions/fold.ts';
import { asConstant, isCall, nodeCount, operandsOf } from '../expressions.ts';
import { asExpression } from '../helpers/functions.ts';
import { mapLeaves } from '../helpers/helper-function.ts';
import { expandBlock } from '../helpers/map-bodies.ts';
import { PROVIDED } from './dispatch.ts';
import { asWholeStore, isCheap, restate } from './restate.ts';
import { asTest, needing, type Restating } from './restate-built-in.ts';

/** A node that `restate` makes a call of is still in the body, since its own shape is the sharper one. */
export interface Specialised {
  body: Statement[];
  inference: Inference;
  shape: Shape;
  fails: boolean;
}

/** A definition is written in place if it comes down to this many nodes. */
const MAX_INLINED = 16;
const MAX_ROUNDS = 100;

const keys = new WeakMap<Shape, string>();

function keyOf(shape: Shape | undefined): string {
  if (!shape) return '';
  const { kinds, record, element, rest, fields } = shape;
  const key =
    keys.get(shape) ??
    JSON.stringify([kinds, record]) +
      `(${[keyOf(element), keyOf(rest), fields && `{${[...fields].map(([name, field]) => JSON.stringify(name) + keyOf(field))}}`]})`;
  keys.set(shape, key);
  return key;
}

/** The operands that are evaluated whichever way the expression goes. */
const strictOperandsOf = (node: Expression): Expression[] =>
  operandsOf(node).slice(0, /^(logical|coalesce|conditional|over)$/.test(node.kind) ? 1 : undefined);

const alwaysReads = (node: Expression, name: string): boolean =>
  node.kind === 'local'
    ? node.name === name
    : strictOperandsOf(node).some((operand) => alwaysReads(operand, name));

/** The failure that the expression comes to, before anything else of it has an effect. */
function failureIn(node: Expression, known: Known): Expression | undefined {
  const first = strictOperandsOf(node).find((operand) => !known.isIdle(operand));
  return first && isCall(first, 'fail') ? first : undefined;
}

/** Whether inference remembers what a test shows about it. */
const isNarrowed = (node: Expression, known: Known): boolean =>
  node.kind === 'member'
    ? node.key.kind === 'literal' &&
      isOnly(known.of(node.object), Kind.record | Kind.absent) &&
      isNarrowed(node.object, known)
    : node.kind === 'local' || node.kind === 'literal';

/** The value with the arguments in it, unless that would repeat work or skip a failure. */
function withArguments(
  value: Expression,
  args: Map<string, Expression>,
  known: Known,
): Expression | undefined {
  const uses = new Map<string, number>();
  visitExpression(
    value,
    (node) => node.kind === 'local' && uses.set(node.name, (uses.get(node.name) ?? 0) + 1),
  );
  const looksAtKinds = someExpression(
    value,
    (node) => !!kindTestOf(node) || /^(truthy|equality)$/.test(node.kind),
  );
  const fits = [...args].every(
    ([name, arg]) =>
      ((uses.get(name) ?? 0) <= 1 || isNarrowed(arg, known) || (!looksAtKinds && isCheap(arg))) &&
      (known.isIdle(arg) || alwaysReads(value, name)),
  );
  return fits
    ? mapExpression(value, (node) => (node.kind === 'local' && args.get(node.name)) || node)
    : undefined;
}

/** A body that names a value only to return something made of it, as that alone. */
function withoutLastStore(body: Statement[]): Statement[] {
  const [first, last, more] = body;
  if (
    first?.kind !== 'set' ||
    first.target.kind !== 'local' ||
    last?.kind !== 'return' ||
    !last.value ||
    more
  )
    return body;
  const unknown: Known = { of: () => ANY, isIdle: () => false };
  const value = withArguments(last.value, new Map([[first.target.name, first.value]]), unknown);
  return value ? [{ ...last, value }] : body;
}

const returningFailure = (node: Statement): Statement =>
  node.kind === 'fail' ? { kind: 'return', value: builtIn('fail', node.message) } : node;

function withoutDeadWays(node: If): Statement[] {
  const open = node.branches.filter(({ when }) => when.kind !== 'literal' || when.value);
  const certain = open.findIndex(({ when }) => when.kind === 'literal');
  if (certain < 0 && open.length === node.branches.length) return [node];
  const [branches, otherwise] =
    certain < 0 ? [open, node.otherwise] : [open.slice(0, certain), open[certain]?.then];
  return branches.length > 0 ? [{ ...node, branches, otherwise }] : (otherwise ?? []);
}

export function createSpecialiser(bot: Pick<Bot, 'records' | 'absentIsNull'>, lowering: Lowering) {
  const done = new Map<string, Specialised>();
  const open = new Set<string>();
  const types = declaredTypes(bot.records);

  /** Literal arguments become part of the body. Gives nothing for a function that is calling itself. */
  function forCall({ name, args }: Apply, shapes: Shape[]): Specialised | undefined {
    const source = lowering.find(name);
    if (!source || open.has(name)) return undefined;
    const { localWrites } = accessOf(source.body);
    const fixed = new Map(
      source.parameters.flatMap(({ name: parameter }, index) => {
        const arg = args[index] ?? literal();
        return arg.kind === 'literal' && name.startsWith('$') && !localWrites.has(parameter)
          ? [[parameter, arg] as const]
          : [];
      }),
    );
    const key = [name, JSON.stringify([...fixed]), ...shapes.map(keyOf)].join(' ');
    if (!done.has(key)) {
      const body = mapLeaves(source.body, (node) => (node.kind === 'local' && fixed.get(node.name)) || node);
      done.set(key, specialise({ ...source, body }, shapes));
    }
    return done.get(key);
  }

  function outcomeOf(call: Apply, shapes: Shape[]): { shape: Shape; fails: boolean } {
    if (call.name === '$elementAt') return { shape: elementOf(shapes[0] ?? NEVER), fails: true };
    const { stub, returns = { kind: 'unknown' } } = lowering.find(call.name) ?? {};
    if (stub) return { shape: swapKind(types.shape(returns), Kind.unset, Kind.null), fails: true };
    const declared = call.name.startsWith('$') ? returns.kind : 'unknown';
    const kinds = declared === 'number' ? Kind.number : kindsOfType(declared);
    return forCall(call, shapes) ?? { shape: { kinds }, fails: true };
  }

  function inlined(call: Apply, known: Known): Expression | undefined {
    const { implied, stub, parameters = [] } = lowering.find(call.name) ?? {};
    // The author's functions stay.
    if (
      !(call.name.startsWith('$') || implied) ||
      stub ||
      PROVIDED.test(call.name) ||
      call.name.startsWith('$readJson')
    )
      return undefined;
    const found = forCall(call, call.args.map(known.of));
    const value = found && asExpression(mapStatements(withoutLastStore(found.body), returningFailure));
    if (!value || nodeCount(value) > MAX_INLINED) return undefined;
    if (
      someExpression(
        value,
        (node) => node.kind === 'over' || (node.kind === 'apply' && node.name === call.name),
      )
    )
      return undefined;
    return withArguments(
      value,
      new Map(parameters.map(({ name }, index) => [name, call.args[index] ?? literal()])),
      known,
    );
  }

  const restating = ({ of, isIdle }: Known): Restating => ({
    of,
    isIdle,
    lowering,
    absentIsNull: bot.absentIsNull,
  });

  /** The call that a node comes to, if it is no typed form. */
  function callFor(node: Expression, known: Known): Apply | undefined {
    const restated = restate(restating(known), node);
    return restated.kind === 'apply' ? restated : undefined;
  }

  function improve(root: Expression, inference: Inference): Expression {
    return rewriteKnown(
      root,
      inference,
      () => false,
      (node, known) => {
        const isFixed =
          !/^(literal|list|record)$/.test(node.kind) &&
          operandsOf(node).every(({ kind }) => kind === 'literal');
        const folded = (isFixed && asConstant(node)) || failureIn(node, known) || fold(node, known);
        if (folded !== node) return folded;
        const [restated, operands] = [restate(restating(known), node), operandsOf(node)];
        const calls = restated.kind === 'apply' && restated.args.every((arg) => operands.includes(arg));
        if (!calls || operands.includes(restated) || PROVIDED.test(restated.name)) return restated;
        return inlined(restated, known) ?? node;
      },
    );
  }

  function improveBlock(block: Statement[], inference: Inference, read: ReadonlySet<string>): Statement[] {
    const known: Known = { of: inference.of, isIdle: (node) => !inference.mayFail(node) };
    return expandBlock(block, (node) => {
      if (!inference.reached(node)) return [];
      const isUnread = node.kind === 'set' && node.target.kind === 'local' && !read.has(node.target.name);
      if ((isUnread || node.kind === 'evaluate') && known.isIdle(node.value)) return [];
      if (node.kind === 'try' && !node.body.some(inference.mayFail))
        return improveBlock(node.body, inference, read);
      const own = mapOwnExpressions(node, (root, use) => {
        const improved = use === 'place' ? root : improve(root, inference);
        if (improved !== root) return improved;
        if (node.kind === 'each') return needing(restating(known), root, 'List');
        if (node.kind === 'fail' && inference.of(root).kinds & ~Kind.text) return join(root);
        return use === 'condition' ? asTest(known, root) : root;
      });
      const whole = mapBlocks(own, (inner) => improveBlock(inner, inference, read));
      return whole.kind === 'if' ? withoutDeadWays(whole) : [whole];
    });
  }

  function specialise(source: BotFunction, args: Shape[]): Specialised {
    const isProvided = PROVIDED.test(source.name);
    const shapes = source.parameters.map((_, index) => args[index] ?? UNSET);
    let body = isProvided ? source.body : mapStatements(source.body, (node) => asWholeStore(lowering, node));
    open.add(source.name);
    for (let round = 1; round <= MAX_ROUNDS; round++) {
      // Inference knows nodes by identity.
      body = mapLeaves(
        mapStatements(body, (node) => ({ ...node })),
        (node) => ({ ...node }),
      );
      const inference = inferFunction(bot, { ...source, body }, shapes, outcomeOf);
      const improved = isProvided ? body : improveBlock(body, inference, accessOf(body).localReads);
      if (improved === body) {
        open.delete(source.name);
        return {
          body,
          inference,
          shape: inference.returned(source.name),
          fails: body.some(inference.mayFail),
        };
      }
      body = improved;
    }
    throw new Error(`The types in ${source.name} do not settle.`);
  }

  return { specialise, callFor };
}
