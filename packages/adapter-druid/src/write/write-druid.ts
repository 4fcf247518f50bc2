import {
  type Bot,
  type Expression,
  type Flow,
  fileNameFor,
  goToFlow,
  inferTypes,
  linked,
  type OutputFile,
  type PhraseLists,
  phraseLists,
  type RewriteContext,
  rootOf,
  type Statement,
  sheetFile,
  someStatement,
  treeKey,
  visitStatements,
} from '@botferry/core/adapter';
import { createPrinter, withMissingAsNull } from '@botferry/javascript';
import { connectActions, saidByFunctions } from './calls.ts';
import { druidPrintDialect } from './dialect.ts';
import type { AgentDraft, FlowDraft } from './draft.ts';
import { druidNamer } from './names.ts';
import { isOwnForm, writeOwnSteps } from './own-steps.ts';
import { checkingParents } from './parents.ts';
import { printAgent } from './print-agent.ts';
import { setupSheetOf } from './setup-sheet.ts';
import { writeSteps } from './steps.ts';
import { Storage } from './storage.ts';
import { typedText } from './typed-text.ts';
import type { Writing } from './writing.ts';

function startWriting(bot: Bot, context: RewriteContext): Writing {
  const storage = new Storage(bot, context);
  const writing: Writing = {
    bot,
    context,
    storage,
    printer: createPrinter(
      bot,
      druidPrintDialect(storage, () => writing),
    ),
    silent: bot.own?.silent === true,
    hasIntents:
      context.source.intents !== undefined ||
      bot.flows.some(({ triggers }) => triggers.some(({ on }) => on === 'intent')),
    integrations: new Map(),
    connections: new Map(),
    fieldNames: new Map(context.correspondence.fields.map(({ source, target }) => [source, target])),
    said: context.samePlatform ? new Set() : saidByFunctions(bot, storage),
    node: bot,
    swallowing: false,
  };
  return writing;
}

/** In a phrase, two brackets would begin an entity's name. */
function printPhrases({ triggers }: Flow, languages: string[]): PhraseLists | undefined {
  const plain = triggers
    .flatMap(({ phrases = [] }) => phrases)
    .map((list) => ({
      ...list,
      texts: list.texts.map((text) => text.replace(/\[(?=\[)/g, '[ ')),
    }));
  return phraseLists(plain, languages);
}

function writeFlow(writing: Writing, flow: Flow): FlowDraft {
  const { keepsOpen: _, trainingPhrases, ...kept } = flow.own ?? {};
  // What the conversion says of its own flow is for the reader, and nothing to enter.
  const wording = flow.description ?? flow.label;
  const note = flow.implied && flow.description;
  return {
    name: flow.name,
    description: note || writing.said.has(treeKey([flow.name, wording])) ? undefined : wording,
    comments: note ? [...(flow.comments ?? []), note] : flow.comments,
    intents: flow.triggers.flatMap(({ on, name }) => (on === 'intent' && name !== undefined ? [name] : [])),
    trainingPhrases:
      (trainingPhrases as PhraseLists | undefined) ?? printPhrases(flow, writing.bot.languages),
    kept,
    steps:
      writing.context.samePlatform && isOwnForm(flow.body)
        ? writeOwnSteps(writing, flow.body)
        : writeSteps(writing, flow),
  };
}

/** The reader puts a flow of its own before the exception flow, for what the engine does there. */
function exceptionFlowOf({ flows, failure }: Bot): string | undefined {
  let name = failure?.flow ?? flows.find(({ own }) => own?.keepsOpen)?.name;
  const engine = flows.find((flow) => flow.name === name && flow.own?.engine);
  visitStatements(engine?.body ?? [], (node) => {
    if (node.kind === 'goto' && node.flow !== undefined) name = node.flow;
  });
  return name;
}

/** Only a bot that neither computes nor takes in a value is sure not to. */
function canFail(bot: Bot): boolean {
  const isSafe = (node: Statement): boolean =>
    node.kind === 'converse'
      ? node.tools.every(({ parameters }) => parameters.length === 0)
      : ['step', 'goto', 'return', 'end', 'say', 'prompt'].includes(node.kind);
  return (
    bot.variables.length > 0 ||
    bot.flows.some(
      ({ body }) =>
        someStatement(body, (node) => !isSafe(node)) || body.some((node) => inferTypes(bot).mayFail(node)),
    )
  );
}

function draftAgent(bot: Bot, context: RewriteContext): AgentDraft {
  const writing = startWriting(bot, context);
  connectActions(writing);
  const startedBy = (on: string): string | undefined =>
    bot.flows.find(({ triggers }) => triggers.some((trigger) => trigger.on === on))?.name;
  const flows = bot.flows
    .filter(({ own }) => !own?.engine)
    .map((flow) => linked(flow, writeFlow(writing, flow)));
  const addEmptyFlow = (wish: string, description?: string): string => {
    const name = druidNamer(flows.map((flow) => flow.name))(wish);
    flows.push(writeFlow(writing, { name, description, implied: true, triggers: [], body: [] }));
    return name;
  };
  const intentNotRecognizedFlow = startedBy('message') ?? addEmptyFlow('NotRecognized');
  // Druid learns an intent only from the phrases of a flow.
  const flowName = druidNamer(flows.map((flow) => flow.name));
  for (const { name, phrases } of context.source.intents ?? []) {
    const triggers = [{ on: 'intent' as const, name, phrases }];
    flows.push(
      writeFlow(writing, {
        name: flowName(name),
        triggers,
        body: [goToFlow(intentNotRecognizedFlow)],
      }),
    );
  }
  const exceptionFlow =
    exceptionFlowOf(bot) ??
    (bot.failure?.ends || !canFail(bot)
      ? undefined
      : addEmptyFlow('OnError', 'Keeps the conversation open after an error'));
  for (const name of ['unset-is-null', 'empty-slot-reads-null', 'stores-convert']) context.assume(name);
  const { storage } = writing;
  const external = bot.variables.filter(({ writers, builtIn }) => writers.includes('host') && !builtIn);
  return {
    name: bot.name,
    description: bot.description,
    comments: bot.comments,
    languages: bot.languages,
    silent: writing.silent,
    welcomeFlow: startedBy('greeting'),
    intentNotRecognizedFlow,
    exceptionFlow,
    notUnderstoodMessage: bot.own?.notUnderstoodMessage
      ? typedText(writing, bot.own.notUnderstoodMessage)
      : undefined,
    entities: storage.entities,
    slots: storage.slots,
    hostEntity: storage.hostEntity,
    integrations: writing.integrations,
    flows,
    fromHost: external.map(({ name }) => storage.reference(name)),
  };
}

/** Druid reads a missing field of an entity as null. Any other value is JavaScript's own. */
function withNullMembers(bot: Bot): Bot {
  const entities = new Set(
    bot.variables.flatMap(({ name, type }) => (type.record === undefined ? [] : name)),
  );
  return withMissingAsNull(bot, (node: Expression) => {
    const root = rootOf(node);
    return root.kind === 'given' || (root.kind === 'variable' && entities.has(root.name));
  });
}

/** Prints a model that conforms to Druid's profile: the document, and the sheet from which to enter it. */
export function writeDruid(bot: Bot, context: RewriteContext): OutputFile[] {
  const agent = draftAgent(checkingParents(context.samePlatform ? bot : withNullMembers(bot)), context);
  const name = fileNameFor(bot.name);
  return [{ path: `${name}.druid.yaml`, text: printAgent(agent) }, sheetFile(bot, setupSheetOf(agent))];
}
