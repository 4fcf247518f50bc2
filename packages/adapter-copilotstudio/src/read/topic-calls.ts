/** Calling a topic, and leaving one. */
import {
  type CallFlow,
  type DocumentNode,
  type Expression,
  goToFlow,
  literal,
  local,
  member,
  type Node,
  not,
  notUnderstood,
  type Statement,
  set,
  suggest,
  term,
  variable,
  when,
} from '@botferry/core/adapter';
import { BOOLEAN, TEXT } from '../powerfx/types.ts';
import { callOutside, outputBindings } from './actions.ts';
import { shortName } from './agent.ts';
import { findIn, isTopic, type Topic } from './catalog.ts';
import {
  faulty,
  impliedAt,
  type NodeReader,
  originOf,
  type Reading,
  report,
  type Scope,
  type TopicScope,
} from './reading.ts';
import { toolAction } from './tools.ts';
import { isFormula, readBindings, readValue } from './values.ts';
import { noteType, placeOf, topicVariable, typeOfVariable } from './variables.ts';
import { flagOf, isGiven, textOf } from './yaml.ts';

const inputsOf = ({ node }: Topic): string[] => [
  ...new Set([
    ...node.find(['inputType', 'properties']).entries.keys(),
    ...node.get('inputs').items.flatMap((input) => textOf(input, 'propertyName') ?? []),
  ]),
];
export const outputsOf = ({ node }: Topic): string[] => [
  ...node.find(['outputType', 'properties']).entries.keys(),
];

const cancelsOthers = ({ node }: Topic): boolean =>
  textOf(node, 'startBehavior')?.endsWith('CancelOtherTopics') === true;

/** Tells a topic that has another queued after it that it was called, and not triggered. */
function calledFlag(reading: Reading, topic: Topic): string {
  const { name } = topicVariable(reading, topic, 'wasCalled', {
    ...impliedAt(topic.trigger),
    initial: literal(false),
  });
  reading.facts.types.set(name, BOOLEAN);
  return name;
}

export function callTopic(
  { reading }: Scope,
  topic: Topic,
  origin: Node,
  given: CallFlow['arguments'] = [],
): CallFlow {
  reading.facts.called.add(topic.flow);
  const all = topic.next ? [...given, { name: calledFlag(reading, topic), value: literal(true) }] : given;
  return { ...origin, kind: 'callFlow', flow: topic.flow, ...(all.length > 0 && { arguments: all }) };
}

/** Starts the first topic of the queue, from this one on, whose condition holds. */
export function startQueued(reading: Reading, topic: Topic | undefined): Statement[] {
  if (!topic) return [];
  const [condition, go] = [topic.trigger.get('condition'), goToFlow(topic.flow, impliedAt(topic.trigger))];
  if (!isGiven(condition)) return [go];
  const holds = readValue({ reading, topic }, condition, 'condition').value;
  return [when(holds, [go], startQueued(reading, topic.next), impliedAt(condition))];
}

/** Nothing runs while a topic that cancels the others does, so they can as well be dropped at its end. */
export function leave({ reading, topic }: TopicScope, origin: Node, clearsQueue: boolean): Statement[] {
  const queued = clearsQueue ? [] : startQueued(reading, topic.next);
  const isCalled = queued.length > 0 && reading.earlier.called.has(topic.flow);
  const next = isCalled ? [when(not(variable(calledFlag(reading, topic))), queued, [], origin)] : queued;
  const [only] = next;
  if (only?.kind === 'goto') return [{ ...only, implied: undefined, ...origin, assumes: ['topic-queue'] }];
  if (cancelsOthers(topic)) return [...next, { ...origin, kind: 'end', what: 'flows' }];
  const fields = (reading.earlier.returning.has(topic.flow) ? outputsOf(topic) : []).map((name) => ({
    name,
    value: variable(`${topic.flow}.${name}`),
  }));
  const value: Expression | undefined = fields.length > 1 ? { kind: 'record', fields } : fields[0]?.value;
  return [...next, { ...origin, kind: 'return', ...(value && { value }) }];
}

export const readEndTopic: NodeReader = (scope, node) =>
  leave(scope, originOf(node), flagOf(node, 'clearTopicQueue', true));

function reportBinding(scope: Scope, node: DocumentNode, topic: Topic, sort: string): void {
  const message = `The topic ${topic.name} has no ${sort} ${node.key}.`;
  report(
    scope,
    'error',
    'unknown-binding',
    node,
    message,
    `Remove the binding, or add the ${sort} to that topic.`,
  );
}

function callWithBindings(scope: TopicScope, node: DocumentNode, topic: Topic): Statement[] {
  const { reading } = scope;
  const bound = node.find(['input', 'binding']);
  const inner = (name: string): string => `${topic.flow}.${name}`;
  const inputs = readBindings(scope, bound);
  const given = inputs.values.flatMap(({ name, value }, index) => {
    const type = inputs.types[index];
    if (!inputsOf(topic).includes(name)) reportBinding(scope, bound.get(name), topic, 'input');
    else if (type) noteType(scope, inner(name), type, bound.get(name));
    return inputsOf(topic).includes(name) ? { name: inner(name), value } : [];
  });
  const call = callTopic(scope, topic, originOf(node, inputs), given);
  const outputs = outputsOf(topic);
  const taken = outputBindings(node).flatMap(([name, to]) => {
    if (!outputs.includes(name)) reportBinding(scope, to, topic, 'output');
    const place = placeOf(scope, to, typeOfVariable(reading, inner(name)));
    return place && outputs.includes(name) ? { name, to, place } : [];
  });
  if (taken.length === 0) return [call];
  reading.facts.returning.add(topic.flow);
  if (outputs.length === 1) return [{ ...call, result: taken[0]?.place.target() }];
  const stores = taken.map(({ name, to, place }) =>
    set(place.target(), member(local('outputs'), name, 'optional'), originOf(to)),
  );
  return [{ ...call, result: local('outputs') }, ...stores];
}

function beginNamed(scope: TopicScope, node: DocumentNode, dialog: DocumentNode, name: string): Statement[] {
  const { catalog, agent } = scope.reading;
  const found = findIn(catalog.dialogs, name);
  if (isTopic(found)) return callWithBindings(scope, node, found);
  if (found?.turnedOff) {
    const message = `The topic ${found.name} is turned off.`;
    report(
      scope,
      'warning',
      'topic-turned-off',
      dialog,
      `${message} Going to it is an error.`,
      'Turn it on, or remove this node.',
    );
    return [{ ...originOf(node), kind: 'fail', message: literal(message) }];
  }
  if (found)
    return found.node
      ? callOutside(scope, node, toolAction(scope, found, found.node))
      : [notUnderstood(`The topic ${found.name} could not be read.`, node.at)];
  if (agent.isWhole) {
    const near = suggest(
      shortName(name),
      catalog.topics.map((topic) => topic.name),
    );
    report(
      scope,
      'error',
      'unknown-topic',
      dialog,
      `There is no topic ${name}.`,
      near ? `Did you mean ${near}?` : 'Add it, or remove this node.',
    );
    return faulty(scope, node);
  }
  const message = `The topic ${shortName(name)} is not among the files, so it is an action to connect.`;
  report(
    scope,
    'warning',
    'topic-not-given',
    dialog,
    message,
    'Convert the whole agent, if that topic says or asks anything.',
  );
  return callOutside(scope, node, { name: shortName(name), target: `topic/${shortName(name)}` });
}

/** A formula gives the topic's schema name. Only those that it spells are tried, or all if it spells none. */
function beginComputed(scope: TopicScope, node: DocumentNode, dialog: DocumentNode): Statement[] {
  const { topics } = scope.reading.catalog;
  const spelt = topics.filter(({ name }) => dialog.text?.includes(`.${name}"`));
  const chosen = readValue(scope, dialog, TEXT);
  const branches = (spelt.length > 0 ? spelt : topics).map((topic) => ({
    ...impliedAt(node),
    when: term`endsWith(${local('topic')}, ${`.${topic.name}`})`,
    then: callWithBindings(scope, node, topic).map((one) => ({ ...one, implied: true })),
  }));
  const otherwise: Statement[] = [
    { ...impliedAt(node), kind: 'fail', message: literal('There is no such topic.') },
  ];
  return [
    set(local('topic'), term`${chosen.value} ?? ''`, originOf(node, chosen)),
    { ...impliedAt(node), kind: 'if', branches, otherwise },
  ];
}

export function beginTopic(scope: TopicScope, node: DocumentNode, dialog: DocumentNode): Statement[] {
  return isFormula(dialog)
    ? beginComputed(scope, node, dialog)
    : beginNamed(scope, node, dialog, dialog.text ?? '');
}

function replaceBy(scope: TopicScope, node: DocumentNode, called: Statement[]): Statement[] {
  const [call] = called;
  const isPlain = !cancelsOthers(scope.topic) && !scope.reading.earlier.returning.has(scope.topic.flow);
  if (isPlain && call?.kind === 'callFlow' && !call.arguments && !call.result)
    return [{ ...call, kind: 'goto' }];
  return [...called, ...leave(scope, impliedAt(node), true)];
}

export const readReplace: NodeReader = (scope, node) =>
  replaceBy(scope, node, beginTopic(scope, node, node.get('dialog')));
export const readRepeat: NodeReader = (scope, node) =>
  replaceBy(scope, node, callWithBindings(scope, node, scope.topic));
