import { composer } from '@botferry/adapter-composer';
import { copilotstudio } from '@botferry/adapter-copilotstudio';
import { createReplay, tryConversion } from '@botferry/core/adapter';
import { expect, test } from 'vitest';
import { action, dialogFile, say } from '../packages/adapter-composer/src/testing/dialogs.ts';

test('a complaint that is manual stops nobody who answers well', async () => {
  const question = action('TextInput', {
    property: 'conversation.email',
    prompt: 'Your address?',
    invalidPrompt: '${MissingTemplate()}',
    validations: ["contains(this.value, '@')"],
    maxTurnCount: 3,
    alwaysPrompt: true,
    allowInterruptions: false,
  });
  const files = [dialogFile('root', [action('OnUnknownIntent', { actions: [question, say('Thanks.')] })])];
  const { problems, result, conversion } = await tryConversion(composer, files, copilotstudio, {
    effort: 0.2,
  });
  expect(problems).toEqual([]);
  const replay = createReplay({ bot: result, correspondence: conversion.correspondence });
  const turns = await replay({ name: 'well', turns: [{ user: 'hi' }, { user: 'a@example.com' }] });
  expect(turns.map(({ said }) => said)).toEqual([['Your address?'], ['Thanks.']]);
});

test('a prompt that is manual stops nobody who is not asked', async () => {
  const ask = (prompt) => action('TextInput', { property: 'user.name', prompt, allowInterruptions: false });
  const actions = [ask('Your name?'), ask('${MissingTemplate()}'), say('Thanks.')];
  const files = [dialogFile('root', [action('OnUnknownIntent', { actions })])];
  const { result, conversion } = await tryConversion(composer, files, copilotstudio, { generate: false });
  const replay = createReplay({ bot: result, correspondence: conversion.correspondence });
  const turns = await replay({ name: 'known', turns: [{ user: 'hi' }, { user: 'Ada' }] });
  expect(turns.map(({ said }) => said)).toEqual([['Your name?'], ['Thanks.']]);
});
