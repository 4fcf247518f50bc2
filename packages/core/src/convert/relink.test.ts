import { expect, it } from 'vitest';
import { declare, emptyBot } from '../model/build.ts';
import { identityCorrespondence } from './correspondence.ts';
import { moveActionFields, moveVariables, renameInResult, renameToolParameters } from './relink.ts';

const start = (...names) =>
  identityCorrespondence({
    ...emptyBot('b'),
    variables: names.map((name) => declare(name, { kind: 'unknown' })),
  });
const move = (from, to) => ({ source: from.split('.'), target: to.split('.') });

it('follows a field through flattening, gathering and renaming', () => {
  const links = start('Hire', 'n');
  moveVariables(links, [move('Hire.Days', 'Hire_Days')]);
  moveVariables(links, [move('Hire_Days', 'State.Hire_Days'), move('n', 'State.n')]);
  renameInResult(links, {
    variables: new Map([['State', 'S']]),
    fields: new Map([['Hire_Days', 'HireDays']]),
  });
  expect(links.variables).toEqual([move('Hire.Days', 'S.HireDays'), move('n', 'S.n')]);
});

it('swaps two names in one move', () => {
  const links = start('a', 'b');
  moveVariables(links, [move('a', 'b'), move('b', 'a')]);
  expect(links.variables).toEqual([move('a', 'b'), move('b', 'a')]);
});

it("moves what the host sets, and an action's fields across a rename", () => {
  const links = start();
  links.host.push({ source: { language: true }, target: { variable: ['code'] } });
  moveVariables(links, [move('code', 'State.code')]);
  moveActionFields(links, 'book', 'inputs', [move('car.size', 'car_size')]);
  renameInResult(links, { actions: new Map([['book', 'Book']]) });
  moveActionFields(links, 'Book', 'inputs', [move('car_size', 'CarSize'), move('days', 'Days')]);
  expect(links.host[0].target).toEqual({ variable: ['State', 'code'] });
  expect(links.actions).toEqual([
    {
      source: 'book',
      target: 'Book',
      inputs: [move('car.size', 'CarSize'), move('days', 'Days')],
      outputs: [],
    },
  ]);
});

it('renames an introduced tool without giving it a source', () => {
  const links = start();
  links.introduced.tools.push('route');
  links.intents.push({ source: 'Track', tool: 'route', with: { to: 'Track' } });
  renameToolParameters(links, 'route', new Map([['to', 'To']]));
  renameInResult(links, { tools: new Map([['route', 'Route']]) });
  expect(links).toMatchObject({
    tools: [],
    introduced: { tools: ['Route'] },
    intents: [{ tool: 'Route', with: { To: 'Track' } }],
  });
});
