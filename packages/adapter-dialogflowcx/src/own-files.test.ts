import { type Bot, convertBot, createModelAdapter, readBot, tryConversion } from '@botferry/core/adapter';
import { expect, test } from 'vitest';
import { dialogflowcx } from './index.ts';
import { agentFiles, presets, says } from './testing/agents.ts';

const SECRETS = [
  'hunter',
  'pa<ss"9Zq',
  'k3y-81Hq0x',
  't0ken-77Jd2',
  'cs-55Lp0w',
  'ghp9Xk21a',
  'tool-4Rt8u',
  'sesame',
  'walrus',
];

const service = (password: string, key: string, value: string) => ({
  uri: 'https://shop.example.com/hook?key=<KEY>',
  username: 'shop',
  password,
  requestHeaders: [
    { key, value },
    { key: 'Accept', value: 'application/json' },
  ],
});

const call = (webhook: string) => ({ condition: 'true', triggerFulfillment: { webhook, tag: 'order' } });
const greet = { condition: 'true', triggerFulfillment: { ...presets({ count: 1 }), ...says('Hello.') } };

const files = agentFiles(
  { Main: { transitionRoutes: [greet, call('Plain'), call('Flexible'), call('Weak')] } },
  {
    'agent.json': {
      displayName: 'Shop',
      defaultLanguageCode: 'en',
      startFlow: 'Main',
      gitIntegrationSettings: { githubSettings: { accessToken: 'ghp9Xk21a' } },
    },
    'webhooks/Plain.json': {
      displayName: 'Plain',
      genericWebService: {
        ...service('hunter', 'X-Api-Key', 'k3y-81Hq0x'),
        oauthConfig: { clientSecret: 'cs-55Lp0w' },
      },
    },
    'webhooks/Flexible.json': {
      displayName: 'Flexible',
      genericWebService: {
        ...service('pa<ss"9Zq', 'Authorization', 'Bearer t0ken-77Jd2'),
        webhookType: 'FLEXIBLE',
      },
    },
    'webhooks/Weak.json': {
      displayName: 'Weak',
      genericWebService: { ...service('sesame', 'Authorization', 'Bearer walrus'), webhookType: 'FLEXIBLE' },
    },
    'tools/Find/Find.json': {
      displayName: 'Find',
      openApiSpec: { authentication: { apiKeyConfig: { keyName: 'key', apiKey: 'tool-4Rt8u' } } },
    },
  },
).map(({ path, text }) => ({ path, text: text.replaceAll('<', '\\u003c') }));

const read = () => dialogflowcx.read(files).bot as Bot;

test('an unedited agent comes back as its own files', async () => {
  const { conversion, problems } = await tryConversion(dialogflowcx, files, dialogflowcx);
  expect(problems).toEqual([]);
  expect(conversion?.files.map(({ path }) => path)).toEqual([
    ...files.map(({ path }) => `agent/${path}`),
    'RESTORE.md',
  ]);
  const flow = files.find(({ path }) => path.startsWith('flows/'));
  expect(conversion?.files).toContainEqual({ path: `agent/${flow?.path}`, text: flow?.text });
});

test.each([dialogflowcx, createModelAdapter()])('no credential is written for $name', (target) => {
  const written = convertBot(read(), target).files.map(({ text }) => text.replaceAll('\\', ''));
  for (const secret of SECRETS) expect(written.join()).not.toContain(secret);
  expect(written.join()).toContain('application/json');
});

test('an edited model is written afresh', async () => {
  const edited = JSON.parse(JSON.stringify(read()).replaceAll('"value":"Hello."', '"value":"Good day."'));
  const { conversion, problems } = await tryConversion(dialogflowcx, edited, dialogflowcx);
  const written = conversion?.files.map(({ text }) => text).join();
  expect(problems).toEqual([]);
  expect(written).toContain('Good day.');
  expect(written).not.toContain('Hello.');
});

test.each(['id', 'at', 'own'])(
  'an edit of a constant under the key %s is no longer the kept files',
  (key) => {
    const route = { condition: 'true', triggerFulfillment: presets({ order: { [key]: 4711 } }) };
    const bot = readBot(dialogflowcx, agentFiles({ Main: { transitionRoutes: [route] } })).bot as Bot;
    const edited = JSON.parse(JSON.stringify(bot).replace(`{"${key}":4711}`, `{"${key}":4712}`));
    expect(edited).not.toEqual(bot);
    expect([bot, edited].map((one) => dialogflowcx.keeps?.(one))).toEqual([true, false]);
  },
);

test("another order of a constant's keys is no edit", () => {
  const route = { condition: 'true', triggerFulfillment: presets({ order: { b: 1, a: 2 } }) };
  const bot = readBot(dialogflowcx, agentFiles({ Main: { transitionRoutes: [route] } })).bot as Bot;
  const sorted = JSON.stringify(bot).replace('{"b":1,"a":2}', '{"a":2,"b":1}');
  expect(sorted).not.toBe(JSON.stringify(bot));
  expect(dialogflowcx.keeps?.(JSON.parse(sorted))).toBe(true);
});
