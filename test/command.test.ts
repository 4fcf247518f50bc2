import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { botferry, COMMAND, edit, example, exampleText, scratch, snapshot } from './support/command.ts';

const DESK = example('returns-desk.agent');
const DESK_SCENARIO = example('returns-desk.scenario.yaml');
const agentOf = ({ out, files }) =>
  join(
    out,
    files.find((path) => path.endsWith('.agent')),
  );

describe('convert', () => {
  test('writes a folder that is itself an input, in the names of the source', () => {
    const out = scratch();
    const { status, bot } = botferry([
      'convert',
      example('car-hire.druid.yaml'),
      '--to',
      'agentscript',
      '--out',
      out,
      '--json',
    ]);
    expect(status).toBe(0);
    expect(bot).toMatchObject({
      platform: 'druid',
      out: join(out, 'CarHire'),
      verification: { unreported: 0 },
    });
    expect(bot.renames).toContainEqual({ kind: 'variable', from: 'Hire.Days', to: 'Hire_Days' });
    expect(Object.keys(snapshot(bot.out)).sort()).toEqual(bot.files.toSorted());
    expect(botferry(['run', bot.out, '--scenario', example('car-hire.scenario.yaml')]).status).toBe(0);
    expect(botferry(['verify', example('car-hire.druid.yaml'), bot.out]).status).toBe(0);
  });

  test('without --out it writes nothing, and --no-verify skips verification', () => {
    const cwd = scratch();
    const { bot } = botferry(['convert', DESK, '--to', 'druid', '--no-verify', '--json'], { cwd });
    expect(bot).toMatchObject({ out: null, files: [], verification: null, summary: { manual: 0 } });
    expect(readdirSync(cwd)).toEqual([]);
  });

  test('gives the same bytes in any time zone and locale', () => {
    const [first, second] = [
      { TZ: 'Pacific/Kiritimati', LANG: 'tr_TR.UTF-8' },
      { TZ: 'America/Anchorage', LANG: 'C' },
    ].map((env) => {
      const out = scratch();
      botferry(['convert', example('car-hire.druid.yaml'), '--to', 'agentscript', '--out', out], { env });
      return snapshot(out);
    });
    expect(Object.keys(first).length).toBeGreaterThan(3);
    expect(first).toEqual(second);
  });

  test('one bad bot in a folder stops no other, and heads the index', () => {
    const input = scratch({
      'a.agent': exampleText('returns-desk.agent'),
      'b.druid.yaml': 'platform: druid\nflows: [',
      'notes.yaml': 'a: 1',
    });
    const out = scratch();
    const { status, bots } = botferry(['convert', input, '--to', 'knovvu', '--out', out, '--json']);
    expect([status, bots.map((bot) => bot.out)]).toEqual([1, [join(out, 'ReturnsDesk'), undefined]]);
    expect(readFileSync(join(out, 'index.html'), 'utf8')).toMatch(
      /b\.druid\.yaml.*ReturnsDesk\/report\.html/s,
    );
  });

  test('keeps the decisions of botferry.config.yaml', () => {
    const config =
      'names: { days_held: age_in_days }\nactions: { find_order: "apex://Orders" }\nbindings: { session_id: VoiceCall.Id }\n';
    const input = scratch({
      'desk.agent': exampleText('returns-desk.agent'),
      'botferry.config.yaml': config,
    });
    const { status, bot } = botferry([
      'convert',
      join(input, 'desk.agent'),
      '--to',
      'agentscript',
      '--out',
      scratch(),
      '--json',
    ]);
    expect([status, bot.verification.unreported]).toEqual([0, 0]);
    for (const text of ['age_in_days: mutable number', '"apex://Orders"', 'source: @VoiceCall.Id'])
      expect(readFileSync(agentOf(bot), 'utf8')).toContain(text);
  });

  test('a manual item exits with 1 until the configuration accepts it', () => {
    const args = ['convert', DESK, '--to', 'composer', '--json'];
    const { status, bot } = botferry(args);
    const accepted = bot.findings
      .filter((found) => found.status === 'manual')
      .map(({ code, item }) => ({ code, item }));
    const folder = scratch({ 'decisions.yaml': JSON.stringify({ accepted }) });
    const again = botferry([...args, '--config', join(folder, 'decisions.yaml')]);
    expect([status, again.status, again.bot.summary]).toEqual([1, 0, bot.summary]);
  });
});

describe('verify', () => {
  test('shows an edit by hand as a scenario that the source passes and the result fails', () => {
    const { bot } = botferry(['convert', DESK, '--to', 'agentscript', '--out', scratch(), '--json']);
    edit(agentOf(bot), '<= 14', '< 14');
    const verified = botferry(['verify', DESK, bot.out, '--json']);
    expect(verified.status).toBe(1);
    expect(verified.bot.findings).toContainEqual(
      expect.objectContaining({ code: 'unreported-difference', file: DESK, line: 43 }),
    );
    const saved = join(
      bot.out,
      readdirSync(bot.out).find((name) => name.startsWith('differences')),
    );
    expect([DESK, bot.out].map((input) => botferry(['run', input, '--scenario', saved]).status)).toEqual([
      0, 1,
    ]);
  });

  test('says that it cannot see an edit to Apex', () => {
    const source = example('car-hire.druid.yaml');
    const { bot } = botferry(['convert', source, '--to', 'agentscript', '--out', scratch(), '--json']);
    edit(
      join(
        bot.out,
        bot.files.find((path) => /Total\.cls$/.test(path)),
      ),
      '40',
      '41',
    );
    expect(botferry(['verify', source, bot.out, '--json']).bot.findings).toMatchObject([
      { code: 'edited-unchecked' },
    ]);
  });
});

describe('run, check and inspect', () => {
  test('an unmet expectation points at its turn', () => {
    const folder = scratch({
      's.yaml': exampleText('returns-desk.scenario.yaml').replace('5 days', '6 days'),
    });
    const { status, bot } = botferry(['run', DESK, '--scenario', join(folder, 's.yaml'), '--json']);
    expect(status).toBe(1);
    expect(bot.findings).toMatchObject([
      { code: 'unmet-expectation', file: join(folder, 's.yaml'), line: 15 },
    ]);
    expect(bot.conversations[0].turns[1].calls).toEqual([
      { action: 'find_order', inputs: { order: '00731' } },
    ]);
  });

  test('a fault is shown in its line, with a suggestion', () => {
    const folder = scratch({
      'a.agent': exampleText('returns-desk.agent').replace(
        '{!@variables.first_name}',
        '{!@variables.frist_name}',
      ),
    });
    const { status, output } = botferry(['check', join(folder, 'a.agent')]);
    expect(status).toBe(1);
    expect(output).toMatch(
      /a\.agent:38:\d+ error .*\n +38 \| +\| Call the customer.*\n +\| +\^\n.*first_name/,
    );
  });

  test('inspect lists writes and reads, and answers a query', () => {
    const { bot } = botferry(['inspect', DESK, '--query', 'variables[type = "boolean"].name', '--json']);
    expect(bot.variables.find(({ name }) => name === 'days_held')).toMatchObject({
      type: 'number',
      builtIn: false,
      writes: [{ line: 42 }],
    });
    expect(bot.result).toBe('can_return');
  });

  test.each(['druid', 'knovvu', 'iostack'])(
    "a scenario's expectations hold on the conversion to %s, unread variables included",
    (target) => {
      const { bot } = botferry([
        'convert',
        DESK,
        '--to',
        target,
        '--out',
        scratch(),
        '--no-verify',
        '--json',
      ]);
      expect(botferry(['run', bot.out, '--scenario', DESK_SCENARIO, '--json']).bot.findings).toEqual([]);
    },
  );

  test('a stored model runs as its source does', () => {
    const { bot } = botferry(['convert', DESK, '--to', 'model', '--out', scratch(), '--json']);
    expect(botferry(['run', join(bot.out, 'ReturnsDesk.bot.json'), '--scenario', DESK_SCENARIO]).status).toBe(
      0,
    );
  });
});

test.each([
  [['convert', DESK], '--to'],
  [['convert', DESK, '--to', 'drud'], '`druid`'],
  [['convert', 'missing.agent', '--to', 'druid'], 'does not exist'],
  [['convert', DESK_SCENARIO, '--to', 'druid'], 'Found no bot'],
  [['convert', DESK, '--to', 'druid', '--config', DESK_SCENARIO], 'conversations'],
  [['convert', DESK, '--to', 'druid', '--adapter', 'no-such-package'], 'Cannot load'],
  [['run', DESK], '--scenario'],
  [['inspect', DESK, '--query', '(('], 'query'],
])('unusable arguments exit with 2, name the cause and write nothing: %j', (args, cause) => {
  const cwd = scratch();
  const { status, output, bot } = botferry(
    [...args, ...(args[0] === 'convert' ? ['--out', 'out'] : []), '--json'],
    { cwd },
  );
  expect([status, existsSync(join(cwd, 'out'))]).toEqual([2, false]);
  expect(bot.findings[0].message).toContain(cause);
  expect(output).not.toMatch(/^\s+at /m);
});

describe('the built command', () => {
  test('has bytecode that this Node takes', () => {
    const spy = `const vm = require('vm');
      vm.Script = class extends vm.Script {
        constructor(...args) { super(...args); console.log('rejected:', this.cachedDataRejected); }
      };`;
    const env = { NODE_OPTIONS: `--require "${join(scratch({ 'spy.cjs': spy }), 'spy.cjs')}"` };
    expect(execFileSync(process.execPath, [COMMAND, '--version'], { env, encoding: 'utf8' })).toContain(
      'rejected: false',
    );
  });

  test('keeps the characters of its own that are not ASCII', () => {
    const { bot } = botferry(['convert', DESK, '--to', 'druid', '--no-verify', '--out', scratch(), '--json']);
    expect(readFileSync(join(bot.out, 'report.html'), 'utf8')).toContain('at a place marked ✕');
  });

  test('leaves an index of someone else alone, and still writes the bots', () => {
    const input = scratch({
      'a.agent': exampleText('returns-desk.agent'),
      'b.druid.yaml': exampleText('car-hire.druid.yaml'),
    });
    const out = scratch({ 'index.html': 'mine' });
    const { status, output } = botferry(['convert', input, '--to', 'model', '--no-verify', '--out', out]);
    expect(status).toBe(1);
    expect(output).toContain('so it was left alone');
    expect(readFileSync(join(out, 'index.html'), 'utf8')).toBe('mine');
    expect(existsSync(join(out, 'CarHire', 'botferry.json'))).toBe(true);
  });

  test.each(['--sandbox', '--direct'])('refuses %s beside --recorded', (flag) => {
    expect(botferry(['run', example('flower-shop'), '--recorded', flag])).toMatchObject({
      status: 2,
      output: expect.stringContaining(`either --recorded or ${flag}`),
    });
  });

  test("gives a converted folder the source's sandbox values", () => {
    const text = exampleText('table-booking.iostack.yaml').replace('    substituteValue: Zorvel\n', '');
    const source = scratch({ 'a.iostack.yaml': text });
    const { bot } = botferry([
      'convert',
      source,
      '--to',
      'knovvu',
      '--no-verify',
      '--out',
      scratch(),
      '--json',
    ]);
    const scenario = join(
      scratch({ 'a.scenario.yaml': 'conversations:\n  - name: a\n    turns:\n      - user: hello\n' }),
      'a.scenario.yaml',
    );
    const played = botferry(['run', bot.out, '--scenario', scenario, '--sandbox', '--json']);
    expect(Object.values(played.bot.conversations[0].turns[0].variables)).toContain('Test Guest');
  });
});
