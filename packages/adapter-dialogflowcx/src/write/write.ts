/** The JSON package, the helpers' webhook and the instructions. */
import {
  type Bot,
  type Flow,
  fileNameFor,
  hasOddPart,
  inferTypes,
  Kind,
  knownIntents,
  linked,
  literal,
  mayBe,
  namer,
  type OutputFile,
  phrasesByIntent,
  phrasesByLanguage,
  printJson,
  remembered,
  type Shape,
  type WriterContext,
} from '@botferry/core/adapter';
import { HELPERS, INTENT, PACKAGE, START_FLOW } from '../conventions.ts';
import { callsIn } from './calls.ts';
import { describe, errorMessages, noWork } from './fulfillments.ts';
import { MOST_FLOWS, reportLimits } from './limits.ts';
import { listeners } from './listening.ts';
import { writePages } from './pages.ts';
import { INTENTS_GROUP, onMiss, printWay, type Way } from './questions.ts';
import { restoreGuide } from './restore-guide.ts';
import { fixedText } from './terms.ts';
import { writeWebhook } from './webhook.ts';
import {
  AFRESH,
  type Entries,
  FIRST_ID,
  idFor,
  type Part,
  preset,
  type Writing,
  type Written,
} from './writing.ts';

const [WELCOME, NEGATIVE] = ['Default Welcome Intent', 'Default Negative Intent'];
const NLU = { modelType: 'MODEL_TYPE_ADVANCED', classificationThreshold: 0.3 };

const file = (path: string, data: Written): Part => ({ path: `${PACKAGE}${path}.json`, data });

/** As an export spells a display name in a path. */
const inPath = (name: string): string =>
  name.replace(
    /[%/\\:*?"<>|\p{Cc}]|^[. ]|[. ]$/gu,
    (sign) => `%${sign.charCodeAt(0).toString(16).padStart(2, '0')}`,
  );

function storingIntent(intent: string | undefined): Way['work'] {
  return { ...noWork(), presets: [preset(INTENT, intent === undefined ? null : fixedText(intent))] };
}

/** An event can come on any page, so every flow has these. */
const onEvents = ({ events, bot }: Writing): Written[] =>
  [...events].map(([event, flow]) => {
    const work = bot.variables.some(({ name }) => name === INTENT) ? storingIntent(undefined) : noWork();
    return { event, ...printWay({ work, target: { targetFlow: flow.name } }) };
  });

function startFlow(writing: Writing): Part {
  const { bot, intents } = writing;
  const isRead = bot.variables.some(({ name }) => name === INTENT);
  const started = new Map<string | undefined, Flow>();
  for (const flow of bot.flows)
    for (const { on, name } of flow.triggers.filter((one) => one.on !== 'event'))
      remembered(started, on === 'intent' ? name : undefined, () => flow);
  const way = (intent?: string): Way => {
    const flow = started.get(intent) ?? started.get(undefined);
    return { work: isRead ? storingIntent(intent) : noWork(), target: flow && { targetFlow: flow.name } };
  };
  return file(`flows/${START_FLOW}/${START_FLOW}`, {
    name: FIRST_ID,
    displayName: START_FLOW,
    description: 'Takes every message that no question waits for.',
    transitionRoutes: intents.map((intent) =>
      linked(started.get(intent), { intent, ...printWay(way(intent)) }),
    ),
    eventHandlers: [...onMiss(way()), ...onEvents(writing)],
    nluSettings: NLU,
  });
}

function flowFiles(writing: Writing, flow: Flow): Part[] {
  const { start, pages } = writePages(writing, flow);
  const folder = `flows/${flow.name}`;
  const failed = { ...noWork(), messages: errorMessages(writing, literal('A webhook failed.')) };
  const own = {
    name: idFor('flow', flow.name),
    displayName: flow.name,
    description: describe([flow.description ?? [], flow.comments ?? []].flat()),
    transitionRoutes: [start],
    eventHandlers: [
      ...onMiss({ work: noWork() }),
      ...onEvents(writing),
      ...(writing.bot.actions.length > 0
        ? [{ event: 'webhook.error', ...printWay({ work: failed, target: AFRESH }) }]
        : []),
    ],
    nluSettings: NLU,
  };
  return [
    file(`${folder}/${flow.name}`, linked(flow, own)),
    ...pages.map((page) => file(`${folder}/pages/${inPath(String(page.displayName))}`, page)),
  ];
}

/** Only a flow's own group has been seen in an export. An agent with too many flows to restore shares one, so that it stays small. */
function groupFiles({ intents, bot }: Writing, parts: Part[]): Part[] {
  const users = parts.filter(({ data }) => data.transitionRouteGroups);
  const folders = users.map(({ path }) =>
    bot.flows.length < MOST_FLOWS
      ? path.slice(PACKAGE.length).replace(/pages\/[^/]+$/, 'transitionRouteGroups')
      : 'agentTransitionRouteGroups',
  );
  return [...new Set(folders)].map((folder) =>
    file(`${folder}/${INTENTS_GROUP}`, {
      name: idFor('group', folder),
      displayName: INTENTS_GROUP,
      transitionRoutes: intents.map((intent) => ({ intent, ...printWay({ work: storingIntent(intent) }) })),
    }),
  );
}

function intentFiles({ context, intents, languages }: Writing): Part[] {
  const [phrases, fresh] = [phrasesByIntent(context.source), namer([])];
  const ids = new Map([
    [WELCOME, FIRST_ID],
    [NEGATIVE, FIRST_ID.replace(/0$/, '1')],
  ]);
  return [...new Set([...ids.keys(), ...intents])].flatMap((intent) => {
    const name = fresh(inPath(intent));
    const lists = [...phrasesByLanguage(phrases.get(intent) ?? [], languages)];
    return [
      file(`intents/${name}/${name}`, {
        name: ids.get(intent) ?? idFor('intent', intent),
        displayName: intent,
        priority: 500000,
        isFallback: intent === NEGATIVE || undefined,
      }),
      ...lists.map(([languageCode, texts]) =>
        file(`intents/${name}/trainingPhrases/${fileNameFor(languageCode)}`, {
          trainingPhrases: texts.map((text) => ({ parts: [{ text }], repeatCount: 1, languageCode })),
        }),
      ),
    ];
  });
}

function entityFiles({ languages }: Writing, name: string, entries: Entries): Part[] {
  return [
    file(`entityTypes/${name}/${name}`, { name: idFor('entity', name), displayName: name, kind: 'KIND_MAP' }),
    ...languages.map((languageCode) =>
      file(`entityTypes/${name}/entities/${fileNameFor(languageCode)}`, {
        entities: entries.map(({ choice, words }) => ({
          value: choice,
          synonyms: [...new Set([choice, ...words])],
          languageCode,
        })),
      }),
    ),
  ];
}

const webhookFile = (name: string): Part =>
  file(`webhooks/${name}`, {
    name: idFor('webhook', name),
    displayName: name,
    genericWebService: { uri: `https://example.invalid/${fileNameFor(name)}` },
    timeout: { seconds: 10 },
  });

function reportLosses({ bot, context, helpers, intents }: Writing): void {
  for (const node of context.source.variables.filter(
    ({ role, bound, id }) => role === 'intent' && !bound && id,
  ))
    context.lose(node, {
      status: 'approximate',
      code: 'only-known-intents',
      message: `${context.title} matches only the intents that this bot names, so no other is stored in ${node.name}.`,
      remedy: 'Give the source phrases for each intent that matters, and convert again.',
      patch: { kind: 'substitute', variable: { ...node, intents } },
    });
  for (const node of bot.variables.filter(({ sensitive, id }) => sensitive && id !== undefined))
    context.lose(node, {
      status: 'approximate',
      code: 'sensitive-mark-lost',
      message: `${context.title} redacts only the answer to a form's question, so ${node.name} can show in its logs, and every webhook is sent it.`,
      remedy: "Turn the agent's logging off, or give it security settings that redact the value.",
      patch: { kind: 'substitute' },
    });
  const isOdd = (shape: Shape): boolean => mayBe(shape, Kind.notFinite) || hasOddPart(shape);
  const odd = helpers.size > 0 && bot.variables.find(({ name }) => isOdd(inferTypes(bot).variable(name)));
  if (odd)
    context.lose(context.source, {
      status: 'approximate',
      code: 'number-in-json',
      message: `A webhook answers in JSON, which has no NaN and no infinity. A parameter such as ${odd.name} is unset in their place.`,
      remedy: 'Test the values before you compute with them.',
      patch: { kind: 'substitute' },
    });
}

export function write(bot: Bot, context: WriterContext): OutputFile[] {
  const [entityTypes, freshEntity] = [new Map<string, { name: string; entries: Entries }>(), namer([])];
  const triggered = bot.flows.flatMap(({ triggers }) =>
    triggers.flatMap(({ on, name }) => (on === 'intent' && name) || []),
  );
  const calls = callsIn(bot);
  const writing: Writing = {
    bot,
    context,
    languages: bot.languages.length > 0 ? bot.languages : ['en'],
    helpers: new Set(bot.actions.flatMap((action) => (action.function === undefined ? [] : action.name))),
    sensitive: new Set(bot.variables.flatMap(({ name, sensitive }) => (sensitive ? name : []))),
    intents: [
      ...new Set([...triggered, ...knownIntents(bot, context), ...phrasesByIntent(context.source).keys()]),
    ],
    calls,
    events: new Map(
      bot.flows.flatMap((flow) =>
        flow.triggers.flatMap(({ on, name = '' }): [string, Flow][] =>
          on === 'event' ? [[name, flow]] : [],
        ),
      ),
    ),
    listeners: listeners(bot, calls),
    entityType: (wish, entries) =>
      remembered(entityTypes, JSON.stringify(entries), () => ({
        name: freshEntity(fileNameFor(wish)),
        entries,
      })).name,
  };
  const [defaultLanguageCode, ...others] = writing.languages;
  const actions = bot.actions.filter(({ name }) => !writing.helpers.has(name));
  const timeZone = context.correspondence.timeZone ?? 'UTC';
  const agent = file('agent', {
    displayName: bot.label ?? bot.name,
    description: describe(bot.description ? [bot.description] : []),
    defaultLanguageCode,
    supportedLanguageCodes: others.length > 0 ? others : undefined,
    timeZone,
    startFlow: START_FLOW,
  });
  context.assume('presets');
  reportLosses(writing);
  const flows = bot.flows.flatMap((flow) => flowFiles(writing, flow));
  const parts = [
    agent,
    startFlow(writing),
    ...flows,
    ...groupFiles(writing, flows),
    ...intentFiles(writing),
    ...[...entityTypes.values()].flatMap(({ name, entries }) => entityFiles(writing, name, entries)),
    ...actions.map(({ name }) => webhookFile(name)),
    ...(writing.helpers.size > 0 ? [webhookFile(HELPERS)] : []),
  ];
  reportLimits(writing, parts);
  return [
    ...parts.map(({ path, data }) => ({ path, text: printJson(data) })),
    ...(writing.helpers.size > 0 ? writeWebhook(bot, timeZone) : []),
    restoreGuide(actions, writing.helpers.size > 0, [...writing.events.keys()]),
  ];
}
