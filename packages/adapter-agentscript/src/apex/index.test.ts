import {
  assign,
  builtIn,
  convertBot,
  declare,
  emptyBot,
  literal,
  local,
  type Statement,
  type Type,
  variable,
} from '@botferry/core/adapter';
import { describe, expect, it } from 'vitest';
import { agentscript } from '../adapter.ts';
import { complexTypeName } from './index.ts';
import { everythingOn } from './testing/everything.ts';
import { botWith, fields, SHOP, write } from './testing/helpers.ts';
import { parseApex } from './testing/parse-apex.ts';

const book = {
  name: 'book',
  target: 'apex://BookCar',
  description: "Books it.\n'); */ </a>",
  inputs: fields('days: integer, extras: extras'),
  outputs: fields('reference: text'),
};
const shop = botWith(SHOP, [book]);
const classesOf = ({ files }: ReturnType<typeof write>) =>
  files.filter(({ path }) => path.endsWith('.cls')).map(({ text }) => text);

describe('with every operator, rule and built-in', () => {
  const written = everythingOn('json', 'integer');

  it('every class is valid Apex, with nothing left to do', { timeout: 120_000 }, () => {
    for (const text of classesOf(written).slice(0, -1)) parseApex(text);
    expect(() => parseApex('public class Broken { Integer a = ; }')).toThrow();
    expect(written.findings.map(({ code }) => code)).toEqual(['apex-not-run']);
  });
});

describe('a helper', () => {
  const { text, files } = write(shop);

  it("uses Apex's own operators where they agree with the source's", () => {
    expect(text('ShopQuote.cls')).toContain('// Forty a day, and each extra once.');
    expect(text('ShopQuote.cls')).toContain('result.long_hire = (request.days ?? 0) > 30;');
    expect(text('ShopQuote.cls')).toContain('for (Shop_Extra extra : request.extras) {');
    expect(text('ShopSeats.cls')).toContain('for (Integer n = 1; n <= ');
    expect(text('ShopSeats.cls')).toContain('seats.add(seat);');
  });

  it("has tests with the model's results, failures included", () => {
    expect(text('ShopQuoteTest.cls')).toContain("Assert.areEqual('12 days: 160.00', result.line);");
    expect(text('ShopQuoteTest.cls')).toContain('failsWhereTheSourceFails');
  });

  it('shares a support class that holds only what is used', () => {
    expect(text('Shop_Values.cls')).toContain(' toFixed(');
    expect(text('Shop_Values.cls')).not.toContain(' encodeUri(');
  });

  it('needs no support for what its types rule out', () => {
    const { files, text } = write(
      botWith({ ShopName: ['name: text', 'line: text', "line = 'Hi ' + name.toUpperCase();"] }),
    );
    expect(text('ShopName.cls')).toContain("result.line = 'Hi ' + request.name.toUpperCase('en');");
    expect(files.filter(({ path }) => path.includes('Values'))).toEqual([]);
  });

  it('holds the little support that it alone needs', () => {
    const { files, text } = write(
      botWith({ ShopEach: ['total: integer, people: integer', 'each: number', 'each = total / people;'] }),
    );
    expect(text('ShopEach.cls')).toContain('private static Double divide(');
    expect(files.filter(({ path }) => path.includes('Values'))).toEqual([]);
  });

  it('copies a list that another local holds too, before it changes it', () => {
    const bot = botWith({ ShopMore: ['all: texts', 'before: texts, after: texts', 'before = all;'] });
    const [more] = bot.functions;
    const edit = {
      kind: 'editList',
      operation: 'append',
      target: local('after'),
      value: literal('x'),
    } as const;
    more?.body.splice(1, 0, assign(local('after'), local('all')), edit);
    expect(write(bot).text('ShopMore.cls')).toMatch(/after = after\.clone\(\);\s+after\.add\('x'\);/);
  });

  it('passes records as classes', () => {
    expect(text('Shop_Extra.cls')).toContain('public Date Due;');
    expect(complexTypeName(shop, fields('extras: extras')[0] as never)).toBe('@apexClassType/c__Shop_Extra');
  });

  it('has metadata, and a place in the permission set that tests do not', () => {
    const paths = files.map(({ path }) => path);
    for (const path of paths.filter((one) => one.endsWith('.cls')))
      expect(paths).toContain(`${path}-meta.xml`);
    expect(text('Shop_Actions.permissionset-meta.xml')).toContain('<apexClass>ShopQuote</apexClass>');
    expect(text('Shop_Actions.permissionset-meta.xml')).not.toContain('Test');
  });
});

describe('a number that is not finite', () => {
  const parsing = (type: Type) => {
    const value = builtIn('toNumber', variable('typed'));
    const body: Statement[] = [
      { kind: 'set', at: { file: 'shop', line: 7, column: 1 }, target: variable('n'), value },
    ];
    const variables = [
      declare('typed', { kind: 'text' }, { writers: ['host'] }),
      declare('n', type, { writers: ['bot', 'host'].slice(0, type.kind === 'number' ? 2 : 1) }),
    ];
    return convertBot(
      { ...emptyBot('Shop'), variables, flows: [{ name: 'main', triggers: [{ on: 'message' }], body }] },
      agentscript,
    );
  };

  it('travels as text', () => {
    const { files, summary } = parsing({ kind: 'unknown' });
    expect(files.find(({ path }) => path.endsWith('Shop_ComputeN.cls'))?.text).toContain('public String n;');
    expect(summary.approximate).toBe(0);
  });

  it('is reported at its line where the variable has to stay a number', () => {
    expect(parsing({ kind: 'number' }).findings).toContainEqual(
      expect.objectContaining({ code: 'apex-not-finite', line: 7 }),
    );
  });
});

it('gives a helper a date and time as it was written', () => {
  expect(write(shop).text('ShopMomentTest.cls')).toContain("'23:59 2030-12-31T23:59:59.5+02:00'");
});

describe('an action to connect', () => {
  it('gets a typed stub that throws and is written once', () => {
    const stub = write(botWith({}, [book])).files.find(({ path }) => path.endsWith('BookCar.cls'));
    expect(stub).toMatchObject({
      stub: true,
      text: expect.stringContaining('throw new NotConnectedException'),
    });
    expect(stub?.text).toContain('public List<Shop_Extra> extras;');
  });

  it('gets none if the source already names its class', () => {
    const bot = botWith({}, [book]);
    expect(write(bot, bot).files.map(({ path }) => path)).toEqual(['DEPLOY.md']);
  });

  it('is reported if Apex cannot declare a parameter', () => {
    const { findings } = write(botWith({}, [{ ...book, outputs: fields('body: record') }]));
    expect(findings[0]).toMatchObject({ code: 'apex-untyped-parameter', severity: 'warning' });
  });
});

it('lists the external variables for the Agent API, without their values', () => {
  const variables = [
    declare('city', { kind: 'text' }, { writers: ['host'], sandbox: 'Oslo' }),
    declare('visits', { kind: 'number' }, { writers: ['bot', 'host'] }),
    declare('own', { kind: 'text' }),
  ];
  const { text } = write({ ...emptyBot('Shop'), variables });
  expect(JSON.parse(text('agent-api-variables.json')).variables).toEqual([
    { name: 'city', type: 'Text', value: '' },
    { name: 'visits', type: 'Number', value: 0 },
  ]);
  expect(text('DEPLOY.md')).toContain('sf agent publish authoring-bundle --api-name Shop');
});
