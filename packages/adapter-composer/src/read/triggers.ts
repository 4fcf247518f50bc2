import { type Expression, literal } from '@botferry/core/adapter';
import { dottedName, type Syntax } from '../syntax/expression.ts';
import { field, type JsonNode, kindOf, listField, textField } from '../syntax/json.ts';
import { readTest } from './expressions.ts';
import { all, any, below, equal, isPresent } from './forms.ts';
import { asValue, reachName } from './memory.ts';
import { emptyTestHolds, expressionProperty, syntaxOf, within } from './properties.ts';
import { type Scope, type Trigger, unsupported } from './reading.ts';
import { negate, orFalse } from './swallow.ts';

const EVENTS = new Map(
  Object.entries({
    OnBeginDialog: 'beginDialog',
    OnUnknownIntent: 'unknownIntent',
    OnCancelDialog: 'cancelDialog',
    OnError: 'error',
    OnChooseIntent: 'intent:ChooseIntent',
    OnQnAMatch: 'intent:QnAMatch',
  }),
);

/** These wait for an invoke activity, an update or an event of Teams' own, and so never take a message. */
export const isOfTeams = (node: JsonNode): boolean => kindOf(node).startsWith('Teams.On');

/** The event that a trigger handles, or nothing for a kind that is not modelled. */
export function eventOf(node: JsonNode): string | undefined {
  const kind = kindOf(node);
  if (kind === 'OnIntent') return `intent:${textField(node, 'intent')?.replace(/^#/, '') ?? ''}`;
  if (isOfTeams(node)) return `activity:${kind}`;
  if (kind === 'OnActivity') return `activity:${textField(node, 'type') ?? ''}`;
  if (kind === 'OnDialogEvent') {
    const event = textField(node, 'event') ?? '';
    return /^(?:activityReceived|recognizedIntent|recognizeUtterance|endOfActions|repromptDialog)$/.test(
      event,
    )
      ? undefined
      : event;
  }
  const [, initial, rest] = /^On(\w)(\w*)Activity$/.exec(kind) ?? [];
  return initial ? `activity:${initial.toLowerCase()}${rest}` : EVENTS.get(kind);
}

/** A fixed priority, or nothing if it is computed. */
export function priorityOf(trigger: JsonNode | undefined): number | undefined {
  const priority = Number(String(field(trigger, 'priority')?.value ?? 0).replace(/^=/, ''));
  return Number.isNaN(priority) ? undefined : priority;
}

const isEmpty = (node: JsonNode | undefined): boolean => node?.value === '' || node?.value === '=';
const conditionOf = (trigger: JsonNode): JsonNode | undefined =>
  isEmpty(field(trigger, 'condition')) ? undefined : field(trigger, 'condition');
const entityNames = (trigger: JsonNode): string[] =>
  listField(trigger, 'entities').map((node) =>
    String(node.value).replace(/^@|^turn\.recognized\.entities\./, ''),
  );
const MAX_CLAUSES = 64;

/** The alternatives of a condition, each a list of tests that must all hold. */
function clausesOf(tree: Syntax): string[][] {
  if (tree.kind === 'constant' && tree.value === true) return [[]];
  if (tree.kind === 'call' && /^(?:\|\||or)$/.test(tree.name)) return tree.args.flatMap(clausesOf);
  if (tree.kind === 'call' && /^(?:&&|and)$/.test(tree.name)) {
    return tree.args
      .map(clausesOf)
      .reduce(
        (left, right) => left.flatMap((a) => right.map((b) => [...a, ...b])).slice(0, MAX_CLAUSES),
        [[]],
      );
  }
  return [[JSON.stringify(tree, (key, value) => (key === 'offset' ? undefined : value))]];
}

/** Puts the triggers of one event in the order in which Composer prefers them: the more specific, then by priority. */
export function inOrderOfChoice(triggers: Trigger[], selector: string): Trigger[] {
  const ranked = triggers
    .filter(({ node }) => (priorityOf(node) ?? 0) >= 0)
    .sort((a, b) => (priorityOf(a.node) ?? 0) - (priorityOf(b.node) ?? 0));
  if (selector === 'FirstSelector' || ranked.length < 2) return ranked;
  const ordered: { trigger: Trigger; clauses: string[][] }[] = [];
  const covers = (narrow: string[][], wide: string[][]): boolean =>
    narrow.every((tests) => wide.some((some) => some.every((test) => tests.includes(test))));
  for (const trigger of ranked) {
    const condition = conditionOf(trigger.node);
    const clauses = (condition ? clausesOf(syntaxOf(condition)) : [[]]).map((tests) => [
      ...tests,
      ...entityNames(trigger.node),
    ]);
    const wider = ordered.findIndex(
      (other) => covers(clauses, other.clauses) && !covers(other.clauses, clauses),
    );
    ordered.splice(wider < 0 ? ordered.length : wider, 0, { trigger, clauses });
  }
  return ordered.map(({ trigger }) => trigger);
}

/** The test on `turn.activity.name` within a condition, which names the event that a trigger waits for. */
export function eventNameIn(trigger: JsonNode): string | undefined {
  const condition = conditionOf(trigger);
  const tree = condition && syntaxOf(condition);
  const [left, right] = tree?.kind === 'call' && tree.name === '==' ? tree.args : [];
  return left && dottedName(left)?.toLowerCase() === 'turn.activity.name' && right?.kind === 'constant'
    ? String(right.value)
    : undefined;
}

function ownTest({ node, event }: Trigger, outer: Scope): Expression {
  const scope = { ...outer, inTrigger: true, intent: /^intent:(?!None$)(.*)/.exec(event)?.[1] };
  const written = field(node, 'condition');
  if (written && isEmpty(written) && !emptyTestHolds(written, scope)) return literal(false);
  const condition = conditionOf(node);
  const entities = entityNames(node).map((name) =>
    isPresent(asValue(reachName(`@${name}`, scope, node.at), scope, node.at)),
  );
  const test = all(
    ...entities,
    condition ? readTest(syntaxOf(condition), within(condition, scope)) : literal(true),
  );
  if (field(node, 'runOnce')?.value !== true) return test;
  // With no condition there are no properties to change, so the trigger never runs.
  if (!condition) return literal(false);
  return all(
    test,
    unsupported(
      scope.reading,
      node.at,
      "runOnce, which runs a trigger again only after its condition's properties change, is not modelled.",
    ),
  );
}

/** When the trigger is chosen, given that none before it among its `rivals` was. */
export function testOf(trigger: Trigger, rivals: Trigger[], scope: Scope): Expression {
  const test = ownTest(trigger, scope);
  const selector = field(scope.dialog.node, 'selector');
  const kind = kindOf(field(selector, 'selector') ?? selector);
  if (selector && rivals.length > 1 && !/^(?:First|MostSpecific|True)Selector$/.test(kind)) {
    return all(test, unsupported(scope.reading, selector.at, `${kind} is not modelled.`));
  }
  if (rivals.every(({ node }) => priorityOf(node) !== undefined)) return test;
  const priority = ({ node }: Trigger): Expression =>
    expressionProperty(field(node, 'priority'), scope, literal(0));
  const runs = (rival: Trigger): Expression =>
    orFalse(any(equal(priority(rival), literal(0)), below(literal(0), priority(rival))), scope);
  const beats = (rival: Trigger): Expression =>
    all(ownTest(rival, scope), runs(rival), below(priority(rival), priority(trigger)));
  return all(
    test,
    runs(trigger),
    ...rivals.slice(rivals.indexOf(trigger) + 1).map((rival) => negate(beats(rival))),
  );
}

export function isAuthored({ node }: Trigger): boolean {
  return conditionOf(node) !== undefined || entityNames(node).length > 0;
}
