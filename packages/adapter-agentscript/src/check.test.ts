import { expect, it } from 'vitest';
import plantShop from './__fixtures__/plant-shop.agent?raw';
import { codes, script } from './testing/scripts.ts';

const expand = (text: string) => text.replaceAll('$', '@variables.');

it('finds nothing in a sound agent', () => {
  expect(codes(plantShop)).toEqual([]);
});

it.each([
  'not ($n and $s)',
  '($n or $s) and ($s or $n)',
  '-($n + 1)',
  '($n + 1) > 2',
  '$n > ($n + 1)',
  '(0 if $n is None else $n) <= 30',
  '(1 if $n else 2) if $s else 3',
])('flags the parentheses that the compiler loses in %s', (condition) => {
  expect(codes(script({ before: expand(`if ${condition}:\n  set $n = 1`) }))).toEqual([
    'miscompiled-parentheses',
  ]);
});

it.each(['($n or $s) and $s', '($n and $s) or ($s and $n)', 'not ($n == 1)', '$n - ($n - 1)'])(
  'lets %s pass',
  (condition) => {
    expect(codes(script({ before: expand(`if ${condition}:\n  set $n = 1`) }))).toEqual([]);
  },
);

it.each([
  'boolean = true',
  'number = 1 + 2',
  'number = $n',
  'date = 2031-02-03',
  'list[number] = [1, None]',
  'string = "it\'s"',
])('flags the default in `%s`', (declaration) => {
  expect(codes(script({ variables: expand(`x: mutable ${declaration}`) }))).toEqual(['miscompiled-default']);
});

const linked = 'l: linked string\n  source: @VoiceCall.Id';
const welcome = (text: string) => `system:\n  messages:\n    welcome: ${text}`;

it.each([
  [
    'two guards',
    { tools: 'a: @actions.look\n  available when $n > 0\n  available when $n < 9' },
    'miscompiled-guard',
  ],
  [
    'a transition under run',
    { before: 'run @actions.look\n  transition to @subagent.other' },
    'miscompiled-statement',
  ],
  [
    'a transition under a tool',
    { tools: 'a: @actions.look\n  transition to @subagent.other' },
    'miscompiled-statement',
  ],
  [
    'a late set under a tool',
    { tools: 'a: @actions.look\n  run @actions.look\n  set $n = 1' },
    'miscompiled-statement',
  ],
  [
    'steps after a shared action',
    { tools: 'a: @actions.look\n  if $n:\n    set $n = 1\nb: @actions.look' },
    'miscompiled-statement',
  ],
  ['a reference in quotes', { before: 'set $s = "see $n"' }, 'miscompiled-text'],
  [
    'interpolation in quotes',
    { before: 'run @actions.look\n  with key = "Visit {!$n}"' },
    'quoted-interpolation',
  ],
  ['a variable in a quoted welcome', { top: welcome('"Hi {!$s}"') }, 'quoted-interpolation'],
  ['an internal variable in the welcome', { top: welcome('| Hi {!$s}') }, 'welcome-variable'],
  ['a foreign placeholder', { instructions: '| Hi {{name}}' }, 'template-engine-syntax'],
  ['`if` after a bar', { top: 'system:\n  instructions: |\n    if $n:\n      Be brief.' }, 'if-as-text'],
  ['setting a linked variable', { variables: linked, before: 'set $l = "a"' }, 'read-only-write'],
  [
    'filling a linked variable',
    { variables: linked, tools: 'a: @utils.setVariables\n  with l = ...' },
    'read-only-write',
  ],
  ['setting a system variable', { before: 'set @system_variables.user_input = "a"' }, 'read-only-write'],
  ['outputs away from their action', { before: 'set $s = @outputs.found' }, 'no-value'],
  ['a nested if', { before: 'if $n:\n  if $s:\n    set $n = 1' }, 'does-not-compile'],
  ['multiplication', { before: 'set $n = $n * 2' }, 'does-not-compile'],
  [
    'a counter among instructions',
    { instructions: 'set $n = $n + 1', tools: 'a: @actions.look' },
    'repeated-assignment',
  ],
  ['a `__c` suffix', { variables: 'Tier__c: mutable string' }, 'bad-name'],
  ['a name that Python reserves', { variables: 'from: mutable string' }, 'risky-name'],
  ['names that differ in case', { variables: 'N: mutable string' }, 'risky-name'],
])('flags %s', (_, parts, code) => {
  expect(codes(expand(script(parts)))).toEqual([code]);
});
