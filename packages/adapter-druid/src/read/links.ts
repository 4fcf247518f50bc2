import {
  assign,
  type Branch,
  conditional,
  type DocumentNode,
  type Expression,
  literal,
  member,
  type NamedValue,
  type Position,
  type Statement,
} from '@botferry/core/adapter';
import { byEngine } from '../own-data.ts';
import { SYSTEM_ERROR } from '../system-entities.ts';
import { INTERNAL_TARGET } from './actions.ts';
import { nodeOf } from './entities.ts';
import { codeOf, localize, type Reading, reportUnknown, variantsOf } from './reading.ts';

/** Where the links of one list of steps can lead. */
export interface Scope {
  steps: Iterable<string> & { has(name: string): boolean };
  /** Ends the list: leaves the flow, or goes back to the agent whose function it handles. */
  leave(at: Position): Statement;
}

export function goToStep(step: string, at: Position): Statement {
  return { kind: 'goto', step, at, implied: true };
}

function follow(reading: Reading, scope: Scope, to: DocumentNode): Statement {
  const step = to.text ?? '';
  return scope.steps.has(step)
    ? { kind: 'goto', step, at: to.at }
    : reportUnknown(reading, 'step', to, scope.steps);
}

/** The first true condition wins; failing that the link without one, wherever it is listed; failing that, `stuck`. */
export function readLinks(
  reading: Reading,
  scope: Scope,
  node: DocumentNode,
  stuck: () => Statement[],
): Statement[] {
  if (node.kind === 'scalar') return [follow(reading, scope, node)];
  if (node.items.length === 0) return [scope.leave(node.at)];
  const branches: Branch[] = [];
  let otherwise: Statement[] | undefined;
  for (const link of node.items) {
    const variants = variantsOf(reading, link.get('when')).filter((variant) => variant.node.text?.trim());
    const test = localize(variants, (code) => reading.lifter.condition(codeOf(code), 'check'));
    const then = [follow(reading, scope, link.kind === 'scalar' ? link : link.get('to'))];
    if (test) branches.push({ ...nodeOf(link), at: link.get('when').at, when: test, then });
    else if (!otherwise) otherwise = [{ ...nodeOf(link), ...(then[0] as Statement) }];
    else {
      const message = 'The step already has a link without a condition, so this one is never followed.';
      link.report('warning', 'druid-second-default', message, 'Give it a condition, or remove it.');
    }
  }
  otherwise ??= stuck();
  return branches.length > 0 ? [{ kind: 'if', at: node.at, branches, otherwise }] : otherwise;
}

function errorPart(name: 'message' | 'cause' | 'action'): Expression {
  return member({ kind: 'given', name: 'error' }, name, 'optional');
}

function equal(left: Expression, text: string): Expression {
  return { kind: 'equality', operator: '==', left, right: literal(text), rule: 'identical' };
}

function exceptionType(reading: Reading): Expression {
  const failedAction = [...reading.actions.values()]
    .filter(({ target }) => target?.startsWith(INTERNAL_TARGET))
    .reduce<Expression>(
      (otherwise, { name }) =>
        conditional(equal(errorPart('action'), name), literal('InternalActionError'), otherwise),
      literal('ConnectorError'),
    );
  return conditional(equal(errorPart('cause'), 'action'), failedAction, literal('OtherException'));
}

function setSystemError(reading: Reading, value: Expression, at: Position): Statement[] {
  if (!reading.mentions(SYSTEM_ERROR)) return [];
  const slot = reading.slots.entity(SYSTEM_ERROR, [], at).value;
  return [byEngine(assign(slot, value, { at }))];
}

export function resetError(reading: Reading, at: Position): Statement[] {
  return setSystemError(reading, literal(null), at);
}

/** Fills `[[SystemError]]` from the error at hand, or for too many attempts. `step` is where it happened, if known. */
export function noteError(
  reading: Reading,
  cause: 'error' | 'attempts',
  at: Position,
  step?: string,
): Statement[] {
  const fields: NamedValue[] = [
    { name: 'IsException', value: literal(true) },
    {
      name: 'ExceptionType',
      value: cause === 'error' ? exceptionType(reading) : literal('ExceededAttempts'),
    },
  ];
  const add = (name: string, value: Expression): void => {
    if (reading.mentions(`${SYSTEM_ERROR}]].${name}`)) fields.push({ name, value });
  };
  if (cause === 'error') {
    add('Message', errorPart('message'));
    add('ConnectorName', errorPart('action'));
  }
  if (step !== undefined) {
    add('FlowName', literal(reading.flow));
    add('FlowStepName', literal(step));
  }
  return setSystemError(reading, { kind: 'record', record: SYSTEM_ERROR, fields }, at);
}

/** An exception that the step's own handler does not take goes to the exception flow, or stops the conversation. */
export function passErrorOn(reading: Reading, message: string, at: Position): Statement[] {
  const flow = reading.root.get('exceptionFlow').text;
  if (flow !== undefined && reading.flows.has(flow)) return [{ kind: 'goto', flow, at, implied: true }];
  return [{ kind: 'fail', message: literal(message), at, implied: true }];
}
