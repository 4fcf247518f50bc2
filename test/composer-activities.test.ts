import { composer } from '@botferry/adapter-composer';
import { loadProgram, readBot, startConversation, tryConversion } from '@botferry/core';
import { describe, expect, test } from 'vitest';
import { action, dialogFile, onMessage, say } from '../packages/adapter-composer/src/testing/dialogs.ts';
import { PLATFORMS } from '../scripts/shared/platforms.ts';

const onTimeout = action('IfCondition', {
  condition: "turn.activity.value == 'late'",
  actions: [say('Late.')],
});
const readsValue = [
  dialogFile('root', [
    action('OnEventActivity', { condition: "turn.activity.name == 'tick'", actions: [say('Tick.')] }),
    onMessage(onTimeout, say('Heard.')),
  ]),
];
const forTeams = [
  dialogFile('root', [
    { $kind: 'Teams.OnMESubmitAction', actions: [say('Sent.')] },
    onMessage(say('Heard.')),
  ]),
];
const withSetting = [
  dialogFile('root', [onMessage(say('See ${settings.page}.'))]),
  { path: 'settings/appsettings.json', text: '{"page": ""}' },
];

test("an event's value is gone with the next message", async () => {
  const conversation = startConversation(await loadProgram(readBot(composer, readsValue).bot, composer));
  expect((await conversation.send({ event: 'tick', value: 'late' })).said).toEqual(['Tick.']);
  expect((await conversation.send('hello')).said).toEqual(['Heard.']);
});

describe.each(PLATFORMS.filter((target) => target !== composer))('on $name', (target) => {
  test.each(Object.entries({ readsValue, forTeams, withSetting }))(
    '%s answers a message',
    async (_, files) => {
      const { problems, verification } = await tryConversion(composer, files, target, { effort: 0.2 });
      expect(problems).toEqual([]);
      expect(verification.journeys.find(({ on }) => on === 'message').status).toBe('works');
    },
  );
});
