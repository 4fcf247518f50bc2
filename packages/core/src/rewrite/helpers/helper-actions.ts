/** Moves what the target cannot compute into helper actions. Neighbouring statements share one. */

import { accessOf, onlyComputes } from '../../analysis/access.ts';
import { type Inference, inferTypes } from '../../analysis/infer.ts';
import { isOnly, joinShapes, Kind, mayBe, NEVER, type Shape } from '../../analysis/shape.ts';
import type { Rewrite } from '../../convert/context.ts';
import type { Action } from '../../model/bot.ts';
import { assign, BLANK_PRINT, literal, local, template, variable } from '../../model/build.ts';
import type { Expression, NamedValue } from '../../model/expression.ts';
import type { Field, Type } from '../../model/node.ts';
import type { PrintRule } from '../../model/rules.ts';
import type { Assign, Statement } from '../../model/statement.ts';
import { mapOperands } from '../../model/walk-expression.ts';
import { mapBlocks, mapOwnExpressions, someStatement } from '../../model/walk-statement.ts';
import { closeDraft, type Draft, introduceOnce, namer, openDraft, originsWithin, when } from '../draft.ts';
import { codeKey, subjectOf } from '../expressions.ts';
import { given } from '../given.ts';
import { type Means, meansOf } from './computable.ts';
import { exposedReads, keepingFailure, localNames, returning } from './helper-function.ts';
import { mapFlows } from './script.ts';
import { fittingType } from './types.ts';

interface Helping {
  draft: Draft;
  inference: Inference;
  means: Means;
  name: (wish: string) => string;
  /** The helpers so far, by what they do. */
  known: Map<string, string>;
  /** The step or the flow at hand, after which a helper is named. */
  place: string;
  /** The language model is shown what the action of a tool gives, unless it is hidden. */
  inTool?: boolean;
}

/** So many statements that need no helper may go into one, to join the two on either side of them. */
const MAX_GAP = 2;

/** Puts a parameter in place of each variable, and of each part of a value that the surroundings hand over. */
function withParameters(block: Statement[], parameterFor: (node: Expression) => string): Statement[] {
  const change = (node: Expression, inHandler: boolean): Expression => {
    const isHandedOver = (part: Expression): boolean =>
      part.kind === 'given' && !(inHandler && part.name === 'error');
    const isOutside = node.kind === 'variable' || node.kind === 'toolName' || isHandedOver(node);
    if (isOutside || (node.kind === 'member' && isHandedOver(node.object) && node.key.kind === 'literal'))
      return local(parameterFor(node));
    return mapOperands(node, (operand) => change(operand, inHandler));
  };
  const visit = (statements: Statement[], inHandler: boolean): Statement[] =>
    statements.map((node) =>
      mapBlocks(
        mapOwnExpressions(node, (root) => change(root, inHandler)),
        (inner) => visit(inner, inHandler || (node.kind === 'try' && inner === node.handler)),
      ),
    );
  return visit(block, false);
}

/** Gives the name of an action that does this, which is declared unless an equal one already is. */
function declareHelper(
  { draft, known, name: fresh, inTool }: Helping,
  action: Action,
  body: Statement[],
): string {
  const outputs = inTool ? action.outputs.map((field) => ({ ...field, hidden: true })) : action.outputs;
  const key = codeKey([action.inputs, outputs, body]);
  const name = known.get(key) ?? fresh(action.name);
  if (known.has(key)) return name;
  known.set(key, name);
  const { at, description, inputs } = action;
  draft.functions.push({ name, implied: true, at, description, parameters: inputs, body });
  draft.actions.push({ ...action, name, implied: true, outputs, function: name });
  return name;
}

/** The number that a statement turns into text, if that is all it does. */
function numberShown(
  { inference, means }: Helping,
  node: Statement,
): { node: Assign; part: Expression; rule: PrintRule } | undefined {
  if (node.kind !== 'set' || node.target.kind !== 'variable' || node.value.kind !== 'template')
    return undefined;
  const {
    parts: [part, ...others],
    rule,
  } = node.value;
  if (typeof part !== 'object' || others.length > 0 || !means.computes(part)) return undefined;
  const shape = inference.of(part);
  if (!mayBe(shape, Kind.absent))
    return isOnly(shape, Kind.number) ? { node, part, rule: BLANK_PRINT } : undefined;
  return isOnly(shape, Kind.number | Kind.absent)
    ? { node, part, rule: { ...BLANK_PRINT, null: rule.null, unset: rule.null } }
    : undefined;
}

/** Any message may have a number in it, so they all share one helper. */
function callNumberAsText(
  helping: Helping,
  { node, part, rule }: NonNullable<ReturnType<typeof numberShown>>,
): Statement {
  const text = template([local('value')], rule);
  const inputs: Field[] = [{ name: 'value', type: { kind: 'number' } }];
  const outputs: Field[] = [{ name: 'text', type: { kind: 'text' } }];
  const description = `Writes a number as text${text.rule.null === '' ? '' : `, and no number as ${text.rule.null}`}`;
  const action = declareHelper(
    helping,
    { name: 'number_as_text', at: node.at, description, inputs, outputs },
    [returning([['text', text]])],
  );
  const then = [
    assign(node.target, helping.draft.forms.member(given('result'), 'text'), { implied: true, at: node.at }),
  ];
  return {
    kind: 'call',
    implied: true,
    at: node.at,
    origins: originsWithin([node]),
    action,
    inputs: [{ name: 'value', value: part }],
    then,
  };
}

function makeHelper(helping: Helping, block: Statement[], keepsWrites: boolean): Statement[] {
  const { draft, inference } = helping;
  const numbers = block.flatMap((node) => numberShown(helping, node) ?? []);
  if (numbers.length === block.length) return numbers.map((shown) => callNumberAsText(helping, shown));
  const { writes } = accessOf(block);
  const [assigned, exposed] = [new Set<string>(), new Set<string>()];
  exposedReads(block, 'variable', assigned, exposed);
  const fresh = namer(localNames(block));
  const slots = new Map<string, { name: string; value: Expression; shape: Shape }>();
  const code = withParameters(block, (node) => {
    const key = node.kind === 'variable' ? node.name : JSON.stringify(node);
    const shape = node.kind === 'variable' ? inference.variable(node.name) : inference.of(node);
    const slot = slots.get(key) ?? {
      name: fresh((subjectOf(node) ?? 'value').replace(/\W/g, '_')),
      value: structuredClone(node),
      shape: NEVER,
    };
    slots.set(key, { ...slot, shape: joinShapes(slot.shape, shape) });
    return slot.name;
  });
  const typeOf = (value: Expression, shape: Shape): Type => {
    const declared = inference.declaredType(value) ?? { kind: 'unknown' };
    return declared.kind === 'unknown' ? fittingType(declared, shape, inference, false) : declared;
  };
  const fieldOf = ({ name, value, shape }: { name: string; value: Expression; shape: Shape }): Field => ({
    name,
    type: typeOf(value, shape),
  });
  const isInput = ([key, { value }]: [string, { value: Expression }]): boolean =>
    value.kind !== 'variable' || exposed.has(key) || keepsWrites || !assigned.has(key);
  const inputs = [...slots].filter(isInput).map(([, slot]) => slot);
  const outputs = [...slots].filter(([key]) => writes.has(key)).map(([, slot]) => slot);
  const error = keepsWrites ? fresh('error') : undefined;
  const results = [
    ...outputs.map(fieldOf),
    ...(error === undefined ? [] : [{ name: error, type: { kind: 'text' } } as const]),
  ];
  if (results.length === 0) results.push({ name: fresh('done'), type: { kind: 'boolean' } });
  const valueFor = (name: string): Expression =>
    outputs.length === 0 && name !== error ? literal(true) : local(name);

  const at = block[0]?.at;
  const body = [
    ...(error === undefined ? code : keepingFailure(code, error)),
    returning(results.map((field) => [field.name, valueFor(field.name)])),
  ];
  const subject = outputs.length === 1 ? outputs[0]?.name : undefined;
  const wish = `compute_${(subject ?? helping.place).replace(/\W/g, '_')}`;
  const description = `Works out ${results.map((field) => field.name).join(', ')}`;
  const name = declareHelper(
    helping,
    { name: wish, at, description, inputs: inputs.map(fieldOf), outputs: results },
    body,
  );

  const output = (field: string): Expression => draft.forms.member(given('result'), field);
  const then = outputs.map((slot) =>
    assign(structuredClone(slot.value), output(slot.name), { implied: true, at }),
  );
  const args: NamedValue[] = inputs.map((slot) => ({ name: slot.name, value: slot.value }));
  const call: Statement = {
    kind: 'call',
    implied: true,
    at,
    origins: originsWithin(block),
    action: name,
    inputs: args,
    then,
  };
  if (error === undefined) return [call];
  const kept = introduceOnce(draft, 'helper error', 'helper_error', { kind: 'text' });
  then.push(assign(variable(kept.name), output(error), { implied: true, at }));
  return [
    call,
    when(draft.forms.isPresent(kept), [{ kind: 'fail', implied: true, at, message: variable(kept.name) }]),
  ];
}

/** Whether a failure can come after something was stored, which the source would keep. */
function failsAfterWriting({ inference }: Helping, block: Statement[]): boolean {
  let written = false;
  for (const node of block) {
    const writes = accessOf([node]).writes.size > 0;
    const isSimple = node.kind === 'set' || node.kind === 'editList' || node.kind === 'clear';
    const isBranch =
      node.kind === 'if' &&
      [...node.branches.map(({ then }) => then), node.otherwise ?? []].every(
        (way) => way.length <= 1 && !someStatement(way, ({ kind }) => kind === 'while' || kind === 'each'),
      );
    if (inference.mayFail(node) && (written || (writes && !isSimple && !isBranch))) return true;
    written ||= writes;
  }
  return false;
}

/** For each statement, the last one that shares a local with it or with one before it. */
function reachOfLocals(run: Statement[]): number[] {
  const names = run.map((node) => localNames([node]));
  const last = new Map<string, number>();
  for (const [index, own] of names.entries()) for (const name of own) last.set(name, index);
  let reach = 0;
  return names.map((own, index) => {
    for (const name of own) reach = Math.max(reach, last.get(name) ?? 0);
    return Math.max(reach, index);
  });
}

function lowerRun(helping: Helping, run: Statement[]): Statement[] {
  const { means, inference } = helping;
  if (run.every(means.runs)) return run;
  const reach = reachOfLocals(run);
  const result: Statement[] = [];
  for (let start = 0; start < run.length; ) {
    const first = run[start] as Statement;
    let end = reach[start] ?? start;
    if (means.runs(first)) {
      result.push(first);
      start++;
      continue;
    }
    for (let next = end + 1; next < run.length && next - end <= MAX_GAP + 1; next++) {
      const until = reach[next] ?? next;
      if (run.slice(next, until + 1).some((node) => inference.mayFail(node))) break;
      if (!means.runs(run[next] as Statement)) end = until;
      next = until;
    }
    const group = run.slice(start, end + 1);
    const opens =
      group.length === 1 &&
      first.kind === 'if' &&
      !first.implied &&
      first.branches.every((branch) => means.computes(branch.when)) &&
      localNames(group).size === 0;
    if (opens) result.push(mapBlocks(first, (inner) => lowerBlock(helping, inner)));
    else result.push(...makeHelper(helping, group, failsAfterWriting(helping, group)));
    start = end + 1;
  }
  return result;
}

function lowerBlock(helping: Helping, block: Statement[]): Statement[] {
  const result: Statement[] = [];
  let run: Statement[] = [];
  const flush = (): void => {
    for (const node of lowerRun(helping, run)) result.push(node);
    run = [];
  };
  for (const node of block) {
    if (onlyComputes(node)) run.push(node);
    else {
      flush();
      const place = node.kind === 'step' ? node.name : helping.place;
      const isTool = (inner: Statement[]): boolean =>
        node.kind === 'converse' && inner !== node.prepare && inner !== node.instructions;
      result.push(
        mapBlocks(node, (inner) =>
          lowerBlock({ ...helping, place, inTool: helping.inTool || isTool(inner) }, inner),
        ),
      );
    }
  }
  flush();
  return result.length === block.length && result.every((node, index) => node === block[index])
    ? block
    : result;
}

export const makeHelpers: Rewrite = (bot, context) => {
  if (context.profile.compute.functions !== 'helpers') return bot;
  const draft = openDraft(context);
  const means = meansOf(context, () => inferTypes(bot));
  const name = namer([...bot.actions, ...bot.functions].map((node) => node.name));
  const helping = { draft, means, name, known: new Map<string, string>(), inference: inferTypes(bot) };
  return closeDraft(
    mapFlows(bot, (block, place) => lowerBlock({ ...helping, place: place || 'instructions' }, block)),
    draft,
  );
};
