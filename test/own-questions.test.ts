import { composer } from '@botferry/adapter-composer';
import { druid } from '@botferry/adapter-druid';
import { knovvu } from '@botferry/adapter-knovvu';
import { convertBot, loadProgram, startConversation, tryConversion } from '@botferry/core';
import { createReplay } from '@botferry/core/adapter';
import { expect, test } from 'vitest';

const asking = (input) => {
  const actions = [
    { property: 'dialog.answer', prompt: 'Which?', ...input, $kind: `Microsoft.${input.$kind}` },
    { $kind: 'Microsoft.SendActivity', activity: 'Got ${dialog.answer}' },
  ];
  const triggers = [{ $kind: 'Microsoft.OnUnknownIntent', actions }];
  return [{ path: 'Bot.dialog', text: JSON.stringify({ $kind: 'Microsoft.AdaptiveDialog', triggers }) }];
};

/** Converts and verifies, and gives the result's text and what it says to each turn after the first. */
async function tryOn(source, files, target, turns) {
  const { result, conversion, problems } = await tryConversion(source, files, target, {});
  expect(problems).toEqual([]);
  expect(conversion.findings.map(({ code }) => code)).not.toContain('stand-in-recogniser');
  const conversation = startConversation(await loadProgram(result, target));
  await conversation.send('hi');
  const said = [];
  for (const turn of turns) said.push(...(await conversation.send(turn)).said);
  return { said, text: conversion.files.map(({ text }) => text).join('\n') };
}

const LANES = [3, 4, 5].map((lane) => ({ value: `Lane ${lane}`, synonyms: [`${lane}`] }));

test.each([{}, { unrecognizedPrompt: 'Pardon?' }])(
  'a synonym picks its choice on Druid (%j)',
  async (more) => {
    const files = asking({ $kind: 'ChoiceInput', choices: LANES, ...more });
    const { said, text } = await tryOn(composer, files, druid, ['3']);
    expect(said).toEqual(['Got Lane 3']);
    expect(text).toContain('other words for “Lane 3”');
  },
);

test("a number is Druid's own Prompt on a Decimal field, and its validation a link", async () => {
  const files = asking({
    $kind: 'NumberInput',
    defaultLocale: 'nl-nl',
    validations: ['this.value < 100'],
    unrecognizedPrompt: 'Pardon?',
    invalidPrompt: 'Not ${this.value}.',
  });
  const turns = ['eh', { user: 'honderd', answer: 100 }, { user: '14,25', answer: 14.25 }];
  const { said, text } = await tryOn(composer, files, druid, turns);
  expect(said).toEqual(['Pardon?', 'Not 100.', 'Got 14.25']);
  expect(text).toContain('Decimal');
  expect(text).not.toContain('readNumber');
});

const prompting = (type, more = '') => [
  {
    path: 'a.druid.yaml',
    text: `platform: druid
name: Ask
entities: { Trip: { It: ${type} } }
flows:
  - name: Main
    steps:
      - { name: Ask, message: "Which?", inputMapping: "[[Trip]].It"${more} }
      - { name: Done, message: "Got [[Trip]].It" }
`,
  },
];

test.each([
  ['Decimal', 'NumberInput', 'eh', 'zero', '0'],
  ['Integer', 'NumberInput', '2.5', 'two', '2'],
  ['Boolean', 'ConfirmInput', 'eh', 'nope', 'false'],
  ['Date', 'DateTimeInput', '10 am', 'March 15 2030', '2030-03-15'],
  [
    'String',
    'ChoiceInput',
    'eh',
    '2',
    'Lane 2',
    ', type: Choice, choices: [Lane 2, Lane 3], synonyms: { Lane 2: ["2"] }',
  ],
])(
  "a question for a %s is Composer's %s",
  { timeout: 60_000 },
  async (type, kind, wrong, right, got, more) => {
    const { said, text } = await tryOn(druid, prompting(type, more), composer, [wrong, right]);
    expect(said).toEqual(['Which?', `Got ${got}`]);
    expect(text).toContain(`Microsoft.${kind}`);
  },
);

test('neighbouring code shares a Knovvu node, and keeps the name of its step', () => {
  const text = `platform: druid
name: Sum
flows:
  - name: Main
    steps:
      - { name: Price, type: Action, setVariables: "@price = 2" }
      - { name: AddTax, type: Action, setVariables: "@total = @price * 2" }
      - { name: Tell, message: "@total" }
`;
  const [{ text: written }] = convertBot(druid.read([{ path: 'a.druid.yaml', text }]).bot, knovvu).files;
  expect(written.match(/type: (Code|Variable)/g)).toHaveLength(1);
  expect(written).toContain('// AddTax');
});

const echo = { $kind: 'Microsoft.SendActivity', activity: 'You said ${turn.activity.text}' };
const number = { $kind: 'Microsoft.NumberInput', property: 'dialog.size', prompt: 'Size?' };
const name = { $kind: 'Microsoft.TextInput', property: 'dialog.name', prompt: 'Name?', alwaysPrompt: true };
const dialogOf = (id, trigger, actions) => ({
  path: `${id}.dialog`,
  text: JSON.stringify({
    $kind: 'Microsoft.AdaptiveDialog',
    id,
    triggers: [{ $kind: `Microsoft.${trigger}`, actions }],
  }),
});

test("a number stays Druid's own Prompt in a bot that reads only other messages", async () => {
  const files = [dialogOf('Bot', 'OnUnknownIntent', [echo, number, name, echo])];
  const { said } = await tryOn(composer, files, druid, ['4', 'Ada']);
  expect(said).toEqual(['Name?', 'You said Ada']);
});

test.each([
  ['next', [dialogOf('Bot', 'OnUnknownIntent', [number, echo])]],
  [
    'by the caller',
    [
      dialogOf('Bot', 'OnUnknownIntent', [{ $kind: 'Microsoft.BeginDialog', dialog: 'Size' }, echo]),
      dialogOf('Size', 'OnBeginDialog', [number]),
    ],
  ],
])('a number is asked for as text on Druid if its words are read %s', async (_, files) => {
  const { conversion, problems } = await tryConversion(composer, files, druid, {});
  expect(problems).toEqual([]);
  expect(conversion.findings.map(({ code }) => code)).toContain('stand-in-recogniser');
});

test('a question that is put again shows what the host has sent since', async () => {
  const files = asking({ $kind: 'NumberInput', prompt: 'How many, ${user.profile.name}?', maxTurnCount: 3 });
  const turn = { user: 'well', answer: null, variables: { 'user.profile': { name: 'Ada' } } };
  const { result, conversion } = await tryConversion(composer, files, druid, { generate: false });
  const replay = createReplay({ bot: result, correspondence: conversion.correspondence });
  const turns = await replay({ name: 'renamed', turns: [{ user: 'hi' }, turn] });
  expect(turns[1].said).toEqual(['How many, Ada?']);
});
