/** Finds topics and entities by the names under which nodes and formulas refer to them. */
import { type DocumentNode, groupBy, namer, remembered } from '@botferry/core/adapter';
import { type Agent, type Component, shortName } from './agent.ts';
import { descendants, flagOf, isGiven, kindOf, textOf } from './yaml.ts';

export interface Topic extends Component {
  node: DocumentNode;
  /** Its flow's name, and the prefix of its variables. */
  flow: string;
  trigger: DocumentNode;
  intent: string;
  /** Its nodes and conditions, by id. */
  ids: Map<string, DocumentNode>;
  jumps: DocumentNode[];
  /** The ids that its jumps aim at. */
  targets: Set<string>;
  /** The topic that gets the same message or event after it. */
  next?: Topic;
}

export interface Catalog {
  /** In the order in which their triggers are tried. */
  topics: Topic[];
  dialogs: Map<string, Component>;
  entities: Map<string, Component>;
  globals: Map<string, Component>;
  /** By the `optionSetName` that formulas call them. Topics can use one name for a list of their own each. */
  namedLists: Map<string | undefined, { set: string; definition: DocumentNode; topic?: Topic }[]>;
  /** The topic that an unanswered question leads to. */
  escalation?: Topic;
}

/** Files are named after schema names, or by hand after display names. */
const loosely = (name: string): string => `~${name.replace(/[^\p{L}\p{N}]/gu, '').toLowerCase()}`;

function index(components: Component[]): Map<string, Component> {
  const byName = new Map<string, Component>();
  const spellings = [
    (one: Component) => one.name,
    (one: Component) => loosely(one.name),
    (one: Component) => loosely(one.label ?? one.name),
  ];
  for (const spell of spellings) for (const one of components) remembered(byName, spell(one), () => one);
  return byName;
}

export const findIn = (byName: Map<string, Component>, schemaName: string): Component | undefined =>
  byName.get(shortName(schemaName)) ?? byName.get(loosely(shortName(schemaName)));

export const isTopic = (component: Component | undefined): component is Topic =>
  component !== undefined && 'flow' in component;

/** The name under which the orchestrator knows a topic or a tool. */
export const titleOf = ({ node, label, name }: Component): string =>
  (node && textOf(node, 'modelDisplayName')) ?? label ?? name;

function topicOf(component: Component, node: DocumentNode, flow: string): Topic {
  const trigger = node.get('beginDialog');
  const ids = new Map<string, DocumentNode>();
  const jumps: DocumentNode[] = [];
  const visit = (holder: DocumentNode): void => {
    for (const one of ['actions', 'conditions', 'elseActions'].flatMap((key) => holder.get(key).items)) {
      if (kindOf(one) === 'DisconnectedNodeContainer') continue;
      remembered(ids, textOf(one, 'id') ?? '', () => one);
      if (flagOf(one, 'disabled')) continue;
      if (kindOf(one) === 'GotoAction') jumps.push(one);
      visit(one);
    }
  };
  visit(trigger);
  remembered(ids, textOf(trigger, 'id') ?? '', () => trigger);
  ids.delete('');
  const targets = new Set(jumps.flatMap((jump) => textOf(jump, 'actionId') ?? []));
  return { ...component, node, flow, intent: flow, trigger, ids, jumps, targets };
}

const priorityOf = ({ trigger }: Topic): number => Number(textOf(trigger, 'priority')) || 0;

/** An intent has its display name. Topics share one only if conditions tell them apart, for many are left "Untitled". */
function nameIntents(topics: Topic[]): void {
  for (const [name, sharing] of groupBy(topics, ({ trigger }) =>
    textOf(trigger.get('intent'), 'displayName'),
  )) {
    const unconditional = sharing.filter(({ trigger }) => !isGiven(trigger.get('condition')));
    if (name && name !== 'Untitled' && unconditional.length < 2)
      for (const topic of sharing) topic.intent = name;
  }
}

const QUEUED = /^On(?:UnknownIntent|ConversationStart|EventActivity|GeneratedResponse|PlanComplete|Error)$/;

/** The topics that one trigger starts run one after another. */
function linkQueues(topics: Topic[]): void {
  const queued = topics.filter(({ trigger }) => QUEUED.test(kindOf(trigger)));
  for (const queue of groupBy(
    queued,
    ({ trigger }) => kindOf(trigger) + textOf(trigger, 'eventName'),
  ).values())
    for (const [index, topic] of queue.entries()) topic.next = queue[index + 1];
}

/** The prefixes of the variables that are no topic's, and the flows that the reader adds. */
const RESERVED = ['Global', 'System', 'Env', 'Entities', 'Orchestrator'];

export function catalogOf({ components }: Agent): Catalog {
  const nameFlow = namer(RESERVED);
  const ofKind = (pattern: RegExp): Component[] => components.filter(({ kind }) => pattern.test(kind));
  const dialogs = [...ofKind(/^(?:Adaptive|Agent)Dialog$/), ...ofKind(/^TaskDialog$/)].map((one) =>
    one.node && one.kind !== 'TaskDialog' && !one.turnedOff
      ? topicOf(
          one,
          one.node,
          nameFlow(one.name.replace(/[^\p{L}\p{N}_]+/gu, '_').replace(/^_|_$/g, '') || 'Topic'),
        )
      : one,
  );
  const topics = dialogs.filter(isTopic).sort((a, b) => priorityOf(a) - priorityOf(b));
  nameIntents(topics);
  linkQueues(topics);
  const globals = new Map<string, Component>();
  for (const one of ofKind(/^(?:Variable|GlobalVariableComponent)$/)) {
    const node = one.node?.get('variable').kind === 'map' ? one.node.get('variable') : one.node;
    remembered(globals, (node && textOf(node, 'name')) ?? one.name, () => ({ ...one, node }));
  }
  const entities = ofKind(/Entity$/);
  const lists = [
    ...entities.flatMap(({ name, node }) => (node ? { set: name, definition: node } : [])),
    ...topics.flatMap((topic) =>
      [...topic.ids].flatMap(([id, node]) => {
        const definition = node.find(['entity', 'definition']);
        return definition.exists ? { set: `${topic.flow}.${id}`, definition, topic } : [];
      }),
    ),
  ];
  return {
    topics,
    namedLists: groupBy(lists, ({ definition }) => textOf(definition, 'optionSetName')),
    dialogs: index(dialogs),
    entities: index(entities),
    globals,
    escalation: topics.find(({ trigger }) => kindOf(trigger) === 'OnEscalate'),
  };
}

/** The variables that a node names as places, wherever it does. */
export const placesIn = (node: DocumentNode): DocumentNode[] =>
  [...descendants(node)].filter(({ text = '' }) =>
    /^(?:init:)?(?:Topic|Global)\.[\p{L}\p{N}_]+$/u.test(text),
  );
