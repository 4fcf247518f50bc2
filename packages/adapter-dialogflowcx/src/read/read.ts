import {
  type Bot,
  type Extra,
  emptyBot,
  type Finding,
  finding,
  type ReadResult,
  type SourceFile,
  type Wording,
  withUnread,
} from '@botferry/core/adapter';
import { type Agent, loadAgent, type Resource, textOf } from '../agent.ts';
import { packageFiles } from '../package-files.ts';
import { readEvents } from './events.ts';
import { readFlow } from './flows.ts';
import { findMistakes } from './mistakes.ts';
import { readPlaybook } from './playbooks.ts';
import { createReading, type Reading } from './reading.ts';
import { eventHandlersOf, hasDataStores, isGenerative } from './scope.ts';

export const NAME = 'dialogflowcx';

function phrasesOf({ parts }: Resource): Wording[] {
  return parts.flatMap((part) => {
    const { items } = part.get('trainingPhrases');
    const texts = items.map((phrase) =>
      phrase
        .get('parts')
        .items.map((piece) => textOf(piece, 'text'))
        .join(''),
    );
    return items[0] ? [{ language: textOf(items[0], 'languageCode'), texts }] : [];
  });
}

/** No scenario says how a webhook failed, or that it refused a value. */
const NEVER_RAISED = /^(webhook\.error\.|sys\.invalid-parameter|sys\.long-utterance)/;

function extrasOf(agent: Agent): Extra[] {
  const { node, flows, playbooks } = agent;
  const handlers = [...flows.values()].flatMap(eventHandlersOf).flatMap((handler) => {
    const [event, { at }] = [textOf(handler, 'event'), handler];
    if (isGenerative(handler)) return { what: `the generated reply to ${event}`, at };
    return NEVER_RAISED.test(event) ? { what: `the handler of ${event}`, at } : [];
  });
  const flowSettings = [...flows.values()].flatMap((flow) =>
    hasDataStores(flow.node)
      ? [{ what: `the data stores of ${flow.name}`, at: flow.node.get('knowledgeConnectorSettings').at }]
      : [],
  );
  const examples = [...playbooks].flatMap(([name, { parts }]) =>
    parts[0] ? [{ what: `the examples of ${name}`, at: parts[0].at }] : [],
  );
  return [
    { what: 'the settings for speech, logging and language models', at: node.at },
    ...flowSettings,
    ...handlers,
    ...examples,
  ];
}

function readOnce(agent: Agent, name: string, before?: Reading): Reading {
  const { node } = agent;
  const languages = [
    textOf(node, 'defaultLanguageCode') || 'en',
    ...node.get('supportedLanguageCodes').items.map(({ text = '' }) => text),
  ];
  const bot: Bot = { ...emptyBot(name, NAME), languages, absentIsNull: true, hostSetsAny: true, at: node.at };
  const reading = createReading(agent, bot, before);
  const events = readEvents(reading);
  bot.flows = [
    ...[...agent.flows.values()].map((flow) => readFlow(reading, flow, events)),
    ...[...agent.playbooks].map(([title, playbook]) => readPlaybook(reading, title, playbook)),
    ...events,
    ...reading.groupFlows.values(),
  ];
  return reading;
}

/** The kind of one parameter may follow from that of another, so each reading knows more than the one before. */
const READINGS = 3;

function readAgent(agent: Agent, name: string): Reading {
  let reading = readOnce(agent, name);
  for (let count = 1; count < READINGS; count++) reading = readOnce(agent, name, reading);
  findMistakes(reading);
  return reading;
}

export function read(files: SourceFile[]): ReadResult {
  const findings: Finding[] = [];
  const found = packageFiles(files);
  if (!found) {
    const remedy = "Give the agent's folder or zip, exported as a JSON package.";
    return {
      findings: [
        finding(
          'error',
          'no-agent',
          files[0] && { file: files[0].path, line: 1, column: 1 },
          'There is no agent.json.',
          remedy,
        ),
      ],
    };
  }
  const agent = loadAgent(found, findings);
  if (!agent) return { findings };
  const start = agent.node.get(agent.node.get('startPlaybook').exists ? 'startPlaybook' : 'startFlow');
  if (!agent.flows.has(start.text ?? '') && !agent.playbooks.has(start.text ?? ''))
    return {
      findings: [
        ...findings,
        finding(
          'error',
          'unknown-target',
          start.at,
          'The flow or playbook that starts the agent is not there.',
          'Give the whole package.',
        ),
      ],
    };
  const name = textOf(agent.node, 'displayName') || (found.agent.path.split('/').at(-2) ?? 'Agent');
  const { bot, variables, functions, actions, findings: more } = readAgent(agent, name);
  const intents = [...agent.intents].map(([intent, one]) => ({
    name: intent,
    phrases: phrasesOf(one),
    at: one.node.at,
  }));
  const documents = [...agent.flows.values()].flatMap(({ node, pages, groups }) => [
    node,
    ...pages.values(),
    ...groups.values(),
  ]);
  const whole = {
    ...bot,
    description: agent.node.get('description').text,
    timeZone: agent.node.get('timeZone').text,
    variables: [...variables.values()],
    functions: [...functions.values()],
    actions: [...bot.actions, ...actions.values()],
    intents: intents.filter(({ phrases }) => phrases.length > 0),
    extras: extrasOf(agent),
  };
  return { bot: withUnread(whole, ...documents, ...agent.groups.values()), findings: [...findings, ...more] };
}
