import { loadProgram, readBot, startConversation } from '@botferry/core/adapter';
import { expect, test } from 'vitest';
import { composer } from '../adapter.ts';
import { lg, root, set } from '../testing/dialogs.ts';

const read = (code, key = 'adaptive-runtime-dotnet-webapp', language = 'en-us') =>
  readBot(composer, [
    root(set('user.x', `=${code}`)),
    lg(),
    {
      path: 'settings/appsettings.json',
      text: JSON.stringify({ runtime: { key }, defaultLanguage: language, languages: [language] }),
    },
  ]);

async function valueOfCode(code, key) {
  const conversation = startConversation(await loadProgram(read(code, key).bot, composer));
  return (await conversation.send('x')).errors.length > 0 ? 'fails' : conversation.read('user.x');
}

const formatted = (pattern) => `formatDateTime('2031-03-05T14:07:09.000Z', "${pattern}")`;

// The values for .NET are those that microsoft/botbuilder-dotnet gave.
test.each([
  ['round(2.5)', 2, 3],
  ['round(1.25, 1)', 1.2, 1.3],
  ['-7 / 2', -3, -4],
  ['7 / 2.0', 3.5, 3],
  ['float(7) / 2', 3.5, 3],
  ['int(3.7)', 4, 3],
  ["int('12:30')", 'fails', 12],
  ["float('1,200.5')", 1200.5, 1],
  ["concat('', true)", 'True', 'true'],
  ["join([true, 1.5], '-')", 'True-1.5', 'true-1.5'],
  ['string(1234.5)', '1234.5', '1,234.5'],
  ['formatNumber(-1234.5, 0)', '-1,234', '−1,234'],
  ["substring('ab', 2)", 'fails', ''],
  ['empty({})', false, true],
  ['sortBy([10, 9, 1])', [1, 9, 10], [1, 10, 9]],
  [formatted('d'), '3/5/2031', '5'],
  [formatted('yyyy-MM-ddTHH:mm:ssZ'), '2031-03-05T14:07:09Z', '2031-03-05T14:07:09+00:00'],
])('%s is %j on .NET, and %j on Node.js', async (code, onDotnet, onNode) => {
  expect([await valueOfCode(code), await valueOfCode(code, 'adaptive-runtime-js-webapp')]).toEqual([
    onDotnet,
    onNode,
  ]);
});

test.each([
  ["user.name < 'M'", true],
  ['user.age < 18', false],
  ['user.total / user.count', true],
  ['float(user.total) / user.count', false],
  [formatted('HH:mm zzz'), true],
  [formatted('HH:mm'), false],
  ['bool(user.count)', true],
  [String.raw`isMatch(user.name, '.+\b')`, true],
  [String.raw`isMatch(user.name, '\bsí\b')`, false],
])('what a run cannot follow is told: %s', (code, isTold) => {
  expect(read(code).findings.some((found) => found.code === 'run-differs')).toBe(isTold);
});

// As System.Text.RegularExpressions gave them.
test.each([
  [String.raw`^\w+$`, 'Şule', true],
  [String.raw`^[\w-.]+\@x$`, 'josé.m@x', true],
  [String.raw`^\d{2}$`, '٣٤', true],
  [String.raw`^\D+$`, '٣', false],
  [String.raw`\b(sí|claro)\b`, 'pues sí, vale', true],
  [String.raw`\bhi\b`, 'éhi', false],
  [String.raw`.*\bhi\b.*`, 'hié', false],
  ['^a.b$', 'a\rb', true],
  ['^ab$', 'ab\n', true],
])('on .NET, %s finds %j: %s', async (pattern, text, isFound) => {
  const code = `isMatch('${text}', '${pattern}')`;
  expect([await valueOfCode(code), await valueOfCode(code, 'adaptive-runtime-js-webapp')]).toEqual([
    isFound,
    !isFound,
  ]);
});

test.each([
  ['string(user.total)', 'de-de', true],
  ['string(user.total)', 'en-us', false],
  ['toLower(user.name)', 'tr-tr', true],
  ['toLower(user.name)', 'de-de', false],
  ['toUpper(user.name)', 'de-de', true],
])('%s in a bot for %s is told to follow the locale: %s', (code, language, isTold) => {
  expect(read(code, undefined, language).findings.some((found) => found.code === 'run-differs')).toBe(isTold);
});
