import { declare, emptyBot } from '@botferry/core';
import { describe, expect, it } from 'vitest';
import { complexTypeName } from './index.ts';
import { botWith, fields, SHOP, withEverything, write } from './testing/helpers.ts';
import { parseApex } from './testing/parse-apex.ts';
import { hasJava, runAsJava } from './testing/run-as-java.ts';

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
  const written = write(withEverything(shop));

  it('every class is valid Apex, with nothing left to do', { timeout: 120_000 }, () => {
    for (const text of classesOf(written)) parseApex(text);
    expect(() => parseApex('public class Broken { Integer a = ; }')).toThrow();
    expect(written.findings.map(({ code }) => code)).toEqual(['apex-not-run']);
  });

  it.runIf(hasJava())('the classes pass their own tests when respelt as Java', { timeout: 120_000 }, () => {
    expect(runAsJava(classesOf(written))).toMatch(/^\d{3,} assertions$/);
  });
});

describe('a helper', () => {
  const { text, files } = write(shop);

  it("uses Apex's own operators where they agree with the source's", () => {
    expect(text('ShopQuote.cls')).toContain('// Forty a day, and each extra once.');
    expect(text('ShopQuote.cls')).toContain('Boolean longHire = ShopValues.toNumber(days) > 30;');
  });

  it("has tests with the model's results, failures included", () => {
    expect(text('ShopQuoteTest.cls')).toContain("Assert.areEqual('12 days: 160.00', result.line);");
    expect(text('ShopQuoteTest.cls')).toContain('failsOnCase');
  });

  it('shares a support class that holds only what is used', () => {
    expect(text('ShopValues.cls')).toContain(' toFixed(');
    expect(text('ShopValues.cls')).not.toContain(' encodeUri(');
  });

  it('passes records as classes', () => {
    expect(text('ShopExtra.cls')).toContain('public Date Due;');
    expect(complexTypeName(shop, fields('extras: extras')[0] as never)).toBe('@apexClassType/c__ShopExtra');
  });

  it('has metadata, and a place in the permission set that tests do not', () => {
    const paths = files.map(({ path }) => path);
    for (const path of paths.filter((one) => one.endsWith('.cls')))
      expect(paths).toContain(`${path}-meta.xml`);
    expect(text('Shop_Actions.permissionset-meta.xml')).toContain('<apexClass>ShopQuote</apexClass>');
    expect(text('Shop_Actions.permissionset-meta.xml')).not.toContain('Test');
  });
});

describe('an action to connect', () => {
  it('gets a typed stub that throws and is written once', () => {
    const stub = write(botWith({}, [book])).files.find(({ path }) => path.endsWith('BookCar.cls'));
    expect(stub).toMatchObject({
      stub: true,
      text: expect.stringContaining('throw new NotConnectedException'),
    });
    expect(stub?.text).toContain('public List<ShopExtra> extras;');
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
