import { druid } from '@botferry/adapter-druid';
import { iostack } from '@botferry/adapter-iostack';
import { knovvu } from '@botferry/adapter-knovvu';
import { type Adapter, createReplay, tryConversion } from '@botferry/core';
import { describe, expect, it } from 'vitest';

const indent = (code: string, depth: number) => code.trim().replace(/^/gm, ' '.repeat(depth));

const druidBot = (code: string) => `
platform: druid
name: Crossing
entities:
  Line: { Name: String, Price: Decimal }
  Cart:
    Size: Integer
    Lines: { type: Entity List, entity: Line }
flows:
  - name: Main
    steps:
      - name: Fill
        type: Message
        setVariables:
          - key: "[[Cart]].Size"
            value: 3
          - key: "[[Cart]].Lines"
            value: |
${indent(code, 14)}
        message: |
          [[Cart]].Lines.Count lines, the last [[Cart]].Lines[2].Name at [[Cart]].Lines[2].Price
`;

const knovvuBot = (code: string) => `
platform: knovvu
name: Crossing
dynamicVariables: |
  Size = 3
  Last = null
flows:
  - name: Main
    nodes:
      - type: Code
        code: |
${indent(code, 10)}
      - type: Say
        text: |
          %count lines, the last %Last at %price
`;

// The second of each pair changes an object through two names, so it stays a script and runs in the sandbox.
const COLLECTION = `
(function () {
  let lines = EntityFactory.CreateCollection("Line");
  for (let n = 1; n <= [[Cart]].Size; n++) {
    let line = EntityFactory.CreateEntityByName("Line");
    FILL
  }
  return lines;
})()`;
const LOOP = `
const lines = [];
for (let n = 1; n <= context.dynamic.Size; n++) {
  const line = {};
  FILL
}
count = lines.length;
context.dynamic.Last = lines[count - 1].Name;
price = lines[count - 1].Price;`;
const SET = 'line.Name = "Tea " + n; line.Price = n * 2.5;';

const SOURCES: [string, Adapter, string, boolean, Adapter[]][] = [
  [
    'a Druid function',
    druid,
    druidBot(COLLECTION.replace('FILL', `${SET} lines.Add(line);`)),
    false,
    [knovvu, iostack],
  ],
  [
    'a Druid script',
    druid,
    druidBot(COLLECTION.replace('FILL', `lines.Add(line); ${SET}`)),
    true,
    [knovvu, iostack],
  ],
  [
    'a Knovvu Code node',
    knovvu,
    knovvuBot(LOOP.replace('FILL', `${SET} lines.push(line);`)),
    false,
    [druid, iostack],
  ],
  [
    'a Knovvu script',
    knovvu,
    knovvuBot(LOOP.replace('FILL', `lines.push(line); ${SET}`)),
    true,
    [druid, iostack],
  ],
];

const FOREIGN_SYNTAX = {
  knovvu: /EntityFactory|\[\[/,
  druid: /context\.dynamic/,
  iostack: /EntityFactory|\[\[|context\.dynamic/,
};

describe.each(SOURCES)('%s that builds a collection', (_, from, text, isScript, targets) => {
  it.each(targets.map((target) => [target.title, target] as const))('runs on %s', async (_, to) => {
    const { problems, conversion, result } = await tryConversion(
      from,
      [{ path: `crossing.${from.name}.yaml`, text }],
      to,
    );
    expect(problems).toEqual([]);
    const { context, files, summary, correspondence } = conversion;
    expect(JSON.stringify(context.source).includes('"kind":"script"')).toBe(isScript);
    expect(summary).toMatchObject({ manual: 0, dropped: 0 });
    expect(files[0].text).toMatch(/for \(.*\) \{/);
    expect(files[0].text).not.toMatch(FOREIGN_SYNTAX[to.name]);

    const replay = createReplay({ bot: result, correspondence, engines: await to.engines(result) });
    const [trace] = await replay({ name: '', turns: [{ user: 'hi' }] });
    expect(trace).toMatchObject({ said: ['3 lines, the last Tea 3 at 7.5'], errors: [] });
  });
});
