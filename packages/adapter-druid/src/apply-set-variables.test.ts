import { describe, expect, test } from 'vitest';
import { applySetVariables } from './index.ts';
import { ENTITIES } from './testing/play.ts';

const settings = { entities: ENTITIES, languages: ['en-US', 'ro'] };
const apply = async (rows, context = {}, options = {}) =>
  applySetVariables(rows, context, { ...settings, ...options });
const after = async (rows, context = {}, options = {}) => {
  const result = await apply(rows, context, options);
  expect(result.errors).toEqual([]);
  return result.context;
};

describe('values', () => {
  test('a local is always text, so + joins and < still compares numbers', async () => {
    expect(await after('@n = 9\n@m = @n + 1\n@less = @n < 10')).toEqual({ n: '9', m: '91', less: 'true' });
  });

  test('a local that holds false is true', async () => {
    expect(await after('@ok = false\n@seen = @ok ? "yes" : "no"')).toMatchObject({ seen: 'yes' });
  });

  test('a field holds its own type', async () => {
    const rows = `[[Order]].Units = "3"\n[[Order]].Note = 7\n[[Order]].Paid = "true"\n[[Order]].Due = '2031-02-03';`;
    expect((await after(rows)).Order).toEqual({ Units: 3, Note: '7', Paid: true, Due: '2031-02-03' });
  });

  test('a postcode keeps its zero', async () => {
    expect(await after('@code = "01067"\n[[Order]].Note = @code')).toEqual({
      code: '01067',
      Order: { Note: '01067' },
    });
  });

  test('a two-stage key creates its parent, for a scalar and for an entity', async () => {
    expect((await after('[[Order]].ShipTo.City = "Iași"')).Order).toEqual({ ShipTo: { City: 'Iași' } });
    const copied = await after('[[Order]].ShipTo = [[Address]]\n[[Address]].City = "Cluj"', {
      Address: { City: 'Arad' },
    });
    expect(copied).toEqual({ Order: { ShipTo: { City: 'Arad' } }, Address: { City: 'Cluj' } });
  });

  test('a field of an empty slot is null, and a deeper path through null fails', async () => {
    expect(await after('@a = [[Order]].Note == null')).toMatchObject({ a: 'true' });
    expect((await apply('@a = [[Order]].ShipTo.City')).errors).toHaveLength(1);
    expect(await after('@a = [[Order]].ShipTo?.City ?? "none"')).toMatchObject({ a: 'none' });
  });

  test('dates subtract to milliseconds, and the clock is the given one', async () => {
    const rows = '[[Order]].Units = ([[Order]].Due - new Date()) / 86400000';
    const context = await after(rows, { Order: { Due: '2031-02-03' } }, { clock: '2031-02-01T00:00:00Z' });
    expect(context.Order).toMatchObject({ Units: 2 });
  });

  test('a reference inside a string or a value stays text', async () => {
    const context = await after('@a = "[[Order]].Note @b"\n@c = @b', { b: '[[ChatUser]].Phone' });
    expect(context).toMatchObject({ a: '[[Order]].Note @b', c: '[[ChatUser]].Phone' });
  });

  test('a local and an entity of one name are two things', async () => {
    const context = await after('@Order = "a"\n[[Order]].Note = @Order + "b"');
    expect(context.Order).toEqual({ Note: 'ab' });
  });

  test('no name reaches a prototype', async () => {
    const context = await after('@__proto__ = "a"\n@constructor = @__proto__ + "b"\n@müşteri = @constructor');
    expect(context.müşteri).toBe('ab');
  });
});

describe('languages', () => {
  const rows = [{ key: '@greeting', value: { 'en-us': '"Hello"', ro: '"Salut"' } }];

  test('each language has its own value, the first by default', async () => {
    expect(await after(rows)).toEqual({ greeting: 'Hello' });
    expect(await after(rows, {}, { language: 'ro' })).toEqual({ greeting: 'Salut' });
  });

  test('a multilingual field is an alias of the clone for the user’s language', async () => {
    const text =
      '[[Order]].Title_en_US = "Tea"\n[[Order]].Title = "Ceai"\n@alias = [[Order]].Title\n@en = [[Order]].Title_en_US\n@ro = [[Order]].Title_ro';
    expect(await after(text, {}, { language: 'ro' })).toMatchObject({ alias: 'Ceai', en: 'Tea', ro: 'Ceai' });
  });

  test('an alias whose clone is empty gives the default language', async () => {
    const text = '[[Order]].Title = "Tea"\n[[ChatUser]].Language = "RO"\n@title = [[Order]].Title';
    expect(await after(text)).toMatchObject({ title: 'Tea', ChatUser: { Language: 'ro' } });
  });

  test('switching to a language that the agent lacks gives the default', async () => {
    expect(await after('[[ChatUser]].Language = "fr"', {}, { language: 'ro' })).toEqual({
      ChatUser: { Language: 'en-US' },
    });
  });
});

describe('inline functions', () => {
  test('the empty template stores nothing', async () => {
    expect(await after('@a = (\n function ()\n {\n return undefined;\n }\n )()', { a: 'x' })).toEqual({
      a: null,
    });
  });

  test('one builds an entity, and writes another slot on the side', async () => {
    const rows = `[[Line]] = /* a comment */ (function () {
      let line = EntityFactory.CreateEntityByName("Line");
      line.Code = (12).toString();
      [[Order]].Total = [[Order]].Total * 1.5;
      return line;
    })()`;
    expect(await after(rows, { Order: { Total: 10 } })).toEqual({
      Line: { Code: '12' },
      Order: { Total: 15 },
    });
  });

  test('one builds a collection in a loop', async () => {
    const rows = `[[Order]].Lines = (function () {
      let lines = EntityFactory.CreateCollection("Line");
      for (let i = 0; i < 200; i++) {
        let line = EntityFactory.CreateEntityByName("Line");
        line.Code = i.toString();
        lines.Add(line);
      }
      return lines;
    })();
    @last = [[Order]].Lines[[[Order]].Lines.Count - 1].Code`;
    expect(await after(rows)).toMatchObject({ last: '199' });
  });

  test('Add, Insert, RemoveAt, Count and indexing, with undeclared names', async () => {
    const rows = `@count = (function () {
      [[Order]].Lines = EntityFactory.CreateCollection("Line");
      for (const code of ["a", "b", "c"]) {
        made = EntityFactory.CreateEntityByName("Line");
        made.Code = code;
        if (code == "c") [[Order]].Lines.Insert(0, made);
        else [[Order]].Lines.Add(made);
      }
      position = 1;
      [[Order]].Lines.RemoveAt(position);
      return [[Order]].Lines.Count;
    })()`;
    expect(await after(rows)).toEqual({ count: '2', Order: { Lines: [{ Code: 'c' }, { Code: 'b' }] } });
  });

  test('within one function, an entity that was added is still the same object', async () => {
    const rows = `@code = (function () {
      const line = EntityFactory.CreateEntityByName("Line");
      [[LineList]].Add(line);
      line.Code = "late";
      return [[LineList]][0].Code;
    })()`;
    expect(await after(rows, { LineList: [] })).toEqual({ code: 'late', LineList: [{ Code: 'late' }] });
  });

  test('reading a name that nothing declared is an error', async () => {
    expect((await apply('@a = (function () { return i.toString(); })()')).errors).toHaveLength(1);
  });

  test('a root collection can be given in Druid’s JSON form', async () => {
    const LineList = {
      $entityTypeName$: 'Line_Collection',
      items: [{ $entityTypeName$: 'Line', Price: '2.5' }],
    };
    expect(await after('@twice = [[LineList]][0].Price + [[LineList]][0].Price', { LineList })).toMatchObject(
      { twice: '5' },
    );
  });

  test('only code that cannot be lifted needs the sandbox, and so a promise', async () => {
    expect(applySetVariables('@a = 1')).not.toBeInstanceOf(Promise);
    const rows = `(function () { Context.SetFlowVariable("ids", Array.from(new Set(["a", "b", "a"])).join()); })()`;
    expect(await after(`@unused = ${rows}`)).toMatchObject({ ids: 'a,b' });
  });

  test('thisStep takes a message, a debug message, and the clearing of actions', async () => {
    const { step, logs } = await apply(`@ok = (function () {
      thisStep.Metadata.PreActions?.Clear();
      thisStep.DebugMessage = "skipped";
      thisStep.Message = "Try again";
      return false;
    })()`);
    expect(step).toEqual({ message: 'Try again', preActionsCleared: true, postActionsCleared: false });
    expect(logs).toEqual(['skipped']);
  });
});

describe('errors', () => {
  const rows = '@a = "1"\n[[Order]].Units = "many"\n@b = "2"';

  test('Silent skips the row, keeps its old value, and goes on', async () => {
    const { context, errors } = await apply(rows, { Order: { Units: 4 } });
    expect(context).toEqual({ a: '1', Order: { Units: 4 }, b: '2' });
    expect(errors).toHaveLength(1);
  });

  test('Raise exception stops at the row', async () => {
    const { context, errors } = await apply(rows, {}, { setVariableErrorSeverity: 'Raise exception' });
    expect(context).toMatchObject({ a: '1', b: null });
    expect(errors).toHaveLength(1);
  });

  test('curly quotes are named, at their column, and no row runs', async () => {
    const { context, findings } = await apply('@a = 1\n@b = “x”');
    expect(context).toEqual({});
    expect(findings).toMatchObject([{ line: 2, column: 6, message: expect.stringContaining('curly') }]);
  });

  test('the given context is not changed, and what the rows never name stays', async () => {
    const context = { Order: { Units: 1 }, ChatUser: { FirstName: 'Ana', Phone: '1' }, '@kept': 'x' };
    const result = await after('[[Order]].Units = 2\n[[ChatUser]].Phone = "2"', context);
    expect(result).toEqual({ Order: { Units: 2 }, ChatUser: { FirstName: 'Ana', Phone: '2' }, kept: 'x' });
    expect(context.Order.Units).toBe(1);
  });
});
