import { describe, expect, it } from 'vitest';
import { builtIn, literal, member, truthy, variable } from '../model/build.ts';
import type { Statement } from '../model/statement.ts';
import { botOf } from '../rewrite/testing/convert.ts';
import { attempt, branch, calculate, output, own, sent, set } from '../rewrite/testing/notation.ts';
import { accessOf, onlyComputes, usesOf } from './access.ts';
import { typeOfShape } from './declared-types.ts';
import { inferTypes } from './infer.ts';
import { isOnly, Kind, mayBe } from './shape.ts';

/** Whether `x` can be absent after the statements. */
function mayBeAbsent(body: Statement[], x = own('x', 'unknown')): boolean {
  const read = variable('x');
  const bot = botOf([x, sent('flag', 'boolean'), own('y', 'unknown')], [...body, set('$y', read)]);
  return mayBe(inferTypes(bot).of(read), Kind.absent);
}

const flag = () => truthy(variable('flag'), 'scalar');

describe('inference', () => {
  it('knows that a value is there once it is assigned', () => {
    expect(mayBeAbsent([])).toBe(true);
    expect(mayBeAbsent([set('$x', 1)])).toBe(false);
    expect(mayBeAbsent([], own('x', 'number', { initial: literal(0) }))).toBe(false);
  });

  it('joins what the branches leave', () => {
    expect(mayBeAbsent([branch(flag(), [set('$x', 1)])])).toBe(true);
    expect(mayBeAbsent([branch(flag(), [set('$x', 1)], [set('$x', 'a')])])).toBe(false);
  });

  it('learns from a test, and from an operator that did not fail', () => {
    const x = sent('x', 'number');
    expect(mayBeAbsent([branch(truthy(variable('x'), 'scalar'), [], [{ kind: 'return' }])], x)).toBe(false);
    expect(mayBeAbsent([set('$y', calculate('$x', '+', 1, 'strict'))], x)).toBe(false);
    expect(mayBeAbsent([attempt([set('$y', calculate('$x', '+', 1, 'strict'))])], x)).toBe(true);
  });

  it('forgets at a wait only what can change meanwhile', () => {
    const body = (): Statement[] => [set('$x', 1), { kind: 'wait' }];
    expect(mayBeAbsent(body())).toBe(false);
    expect(mayBeAbsent(body(), sent('x', 'number'))).toBe(true);
    expect(mayBeAbsent(body(), own('x', 'number', { lifetime: 'turn' }))).toBe(true);
  });

  it('follows a jump back', () => {
    const read = variable('x');
    const again: Statement = {
      kind: 'step',
      name: 'again',
      body: [set('$y', read), set('$x', 'a'), { kind: 'wait' }, { kind: 'goto', step: 'again' }],
    };
    const shape = inferTypes(botOf([own('x', 'unknown'), own('y', 'unknown')], [set('$x', 1), again])).of(
      read,
    );
    expect([mayBe(shape, Kind.number), mayBe(shape, Kind.text), mayBe(shape, Kind.absent)]).toEqual([
      true,
      true,
      false,
    ]);
  });

  it('types an untyped variable by what is stored in it, fields included', () => {
    const name = member(variable('x'), 'name', 'optional');
    const inference = inferTypes(
      botOf(
        [own('x', 'unknown'), own('y', 'unknown')],
        [set(member(variable('x'), 'name', 'optional'), 'Ada'), set('$y', name)],
      ),
    );
    expect(typeOfShape(inference.variable('x')).kind).toBe('record');
    expect(isOnly(inference.of(name), Kind.text)).toBe(true);
  });

  it('says what can fail, and what no run reaches', () => {
    const [risky, safe, dead] = [
      set('$y', builtIn('upper', variable('x'))),
      set('$y', builtIn('upper', literal('a'))),
      set('$y', 1),
    ];
    const caught = attempt([risky]);
    const inference = inferTypes(
      botOf([sent('x', 'text'), own('y', 'unknown')], [caught, safe, { kind: 'return' }, dead]),
    );
    expect([risky, caught, safe].map(inference.mayFail)).toEqual([true, false, false]);
    expect([safe, dead].map(inference.reached)).toEqual([true, false]);
  });

  it('comes to an end on a record that is stored in itself', () => {
    const nest = set('$x', { kind: 'record', fields: [{ name: 'inner', value: variable('x') }] });
    expect(typeOfShape(inferTypes(botOf([own('x', 'unknown')], [nest])).variable('x')).kind).toBe('record');
  });
});

describe('access', () => {
  const body = [set('$a', { kind: 'apply', name: 'f', args: [] }), output('say', '$a')];
  const bot = botOf([own('a', 'number'), own('b', 'number')], body, {
    functions: [{ name: 'f', parameters: [], body: [set('$b', 1)] }],
  });

  it('follows calls of functions if it is given the bot', () => {
    expect([...accessOf(body).writes]).toEqual(['a']);
    expect([...accessOf(body, bot).writes]).toEqual(['a', 'b']);
  });

  it('lists where each variable is used', () => {
    expect(usesOf(bot).get('b')).toMatchObject({ reads: [], writes: [{ container: 'f()' }] });
    expect(body.map((node) => onlyComputes(node))).toEqual([true, false]);
  });
});
