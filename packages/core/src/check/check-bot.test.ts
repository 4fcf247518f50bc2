import { expect, test } from 'vitest';
import { assign, BLANK_PRINT, declare, emptyBot, literal, template, variable } from '../model/build.ts';
import { checkBot } from './check-bot.ts';

const [TEXT, NUMBER] = [{ kind: 'text' }, { kind: 'number' }];
const say = (name) => ({ kind: 'say', text: template([variable(name)], BLANK_PRINT) });
const set = (name, value) => assign(variable(name), literal(value));
const step = (name, ...body) => ({ kind: 'step', name, body });
const when = (test, ...then) => ({ kind: 'if', branches: [{ when: test, then }] });
const check = (variables, body, more = {}) =>
  checkBot({
    ...emptyBot('Test'),
    variables,
    flows: [{ name: 'Main', triggers: [{ on: 'message' }], body }],
    ...more,
  });
const city = (more) => [declare('city', TEXT, more)];
const localized = { kind: 'localized', options: [{ language: 'en', value: literal('Hi') }] };
const sum = { kind: 'arithmetic', operator: '+', left: variable('city'), right: literal(1), rule: 'strict' };

test.each([
  ['undeclared-variable', city(), [set('city', 'Oslo'), say('city'), say('ctiy')]],
  ['undeclared-step', [], [{ kind: 'goto', step: 'Nowhere' }]],
  ['undeclared-action', [], [{ kind: 'call', action: 'Find', inputs: [], then: [] }]],
  ['duplicate-name', [...city({ initial: literal('a') }), ...city({ initial: literal('b') })], [say('city')]],
  ['never-read', city(), [set('city', 'Oslo')]],
  ['never-written', city(), [say('city')]],
  ['read-before-write', city(), [say('city'), set('city', 'Oslo')]],
  ['read-after-lifetime', city({ lifetime: 'turn' }), [set('city', 'Oslo'), { kind: 'wait' }, say('city')]],
  ['read-only-write', city({ writers: [], initial: literal('Oslo') }), [set('city', 'Rome'), say('city')]],
  ['overwritten-assignment', city({ computed: literal('Oslo') }), [set('city', 'Rome'), say('city')]],
  ['type-mismatch', city(), [set('city', 7), say('city')]],
  ['type-mismatch', city(), [set('city', 'Oslo'), { kind: 'say', text: sum }]],
  ['type-mismatch', [declare('n', NUMBER, { coerces: true })], [set('n', 'many'), say('n')]],
  [
    'sensitive-in-prompt',
    [...city({ sensitive: true, writers: ['host'] }), declare('copy', TEXT)],
    [assign(variable('copy'), variable('city')), { ...say('copy'), kind: 'prompt' }],
  ],
  ['unreachable', [], [step('A', { kind: 'return' }), step('B', { kind: 'goto', step: 'B' })]],
  ['missing-translation', [], [{ kind: 'say', text: localized }], { languages: ['en', 'ro'] }],
])('finds %s, and nothing else', (code, variables, body, more) => {
  expect(check(variables, body, more).map((found) => found.code)).toEqual([code]);
});

test('suggests the name that was meant', () => {
  expect(check(city({ initial: literal('') }), [say('city'), say('ctiy')])[0].message).toContain(
    'Did you mean `city`?',
  );
});

test.each([
  ['a read under a test of the value', city(), [when(variable('city'), say('city')), set('city', 'Oslo')]],
  [
    'an assignment to a variable that computes nothing',
    city({ computed: literal(null) }),
    [set('city', 'Oslo'), say('city')],
  ],
  [
    'a numeral stored in a slot that converts it',
    [declare('n', NUMBER, { coerces: true })],
    [set('n', '7'), say('n')],
  ],
  [
    'a masked variable in a prompt',
    city({ substitute: 'Zorvel', writers: ['host'] }),
    [{ ...say('city'), kind: 'prompt' }],
  ],
  ['a value that the host supplies', city({ writers: ['host'] }), [say('city')]],
  [
    'a step that only a branch leads to',
    [],
    [step('A', when(literal(true), { kind: 'goto', step: 'B' }), { kind: 'return' }), step('B')],
  ],
])('raises no alarm on %s', (_, variables, body) => {
  expect(check(variables, body)).toEqual([]);
});
