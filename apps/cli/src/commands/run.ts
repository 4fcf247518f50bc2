import {
  type ConfigFile,
  createCredentialRedactor,
  createReplay,
  type Finding,
  finding,
  judgeScenario,
  loadProgram,
  type PlayedConversation,
  redactData,
  runScenario,
  type Scenario,
  type ScenarioResult,
} from '@botferry/core';
import { plural } from '@botferry/report';
import { createRegistry, type Registry } from '../adapters.ts';
import { adaptersOf, findBots } from '../input/find-bots.ts';
import { UsageError } from '../usage-error.ts';
import { type CommonOptions, type ExitCode, forEachBot, type ReadBot } from './for-each-bot.ts';
import { asConverted, inConfiguredZone, loadConfig, loadScenario } from './side-files.ts';

export interface RunOptions extends CommonOptions {
  scenario?: string[];
  config?: string;
  sandbox?: boolean;
  /** On a converted folder: the scenario uses the result's own names. */
  direct?: boolean;
}

async function play(
  { bot: read, adapter, converted }: ReadBot,
  scenario: Scenario,
  registry: Registry,
  direct: boolean,
  config: ConfigFile,
): Promise<ScenarioResult> {
  const bot = converted
    ? { ...read, timeZone: converted.manifest.correspondence.timeZone }
    : inConfiguredZone(read, config);
  if (!converted || direct) {
    const scripted = scenario.conversations.flatMap((script) =>
      [script, ...script.turns].flatMap(({ actions = {} }) => Object.keys(actions)),
    );
    const program = await loadProgram(
      converted ? asConverted(bot, converted.manifest, scripted) : bot,
      adapter,
    );
    return runScenario(program, adapter.adaptScenario?.(scenario, bot) ?? scenario);
  }
  const { source, declared, correspondence } = converted.manifest;
  // Without an adapter from outside, the scenario's values are taken as they are.
  const origin = await registry.get(source.platform).catch(() => undefined);
  const replay = createReplay({
    bot,
    correspondence,
    profile: adapter.profile,
    engines: await adapter.engines?.(bot),
  });
  return judgeScenario(origin?.adaptScenario?.(scenario, { ...bot, ...declared }) ?? scenario, replay);
}

/** A result that has its zone written into it cannot follow a scenario into another. */
function otherZones({ bot, converted }: ReadBot, { conversations }: Scenario): Finding[] {
  const { fixesTimeZone, timeZone = 'UTC' } = converted?.manifest.correspondence ?? {};
  const other = conversations.find((script) => (script.timeZone ?? timeZone) !== timeZone)?.timeZone;
  if (!fixesTimeZone || other === undefined) return [];
  const message = `The scenario is in ${other}, and this bot was converted for ${timeZone}.`;
  return [
    finding(
      'warning',
      'other-zone',
      bot.at,
      message,
      `Convert it with \`timeZone: ${other}\` in the configuration.`,
    ),
  ];
}

function transcript(scenario: Scenario, played: PlayedConversation[]): string[] {
  return played.flatMap(({ name, turns }, index) => [
    name,
    ...turns.flatMap(({ said, calls, errors }, position) => {
      const { user, event } = scenario.conversations[index]?.turns[position] ?? {};
      return [
        `  > ${user ?? `(${event})`}`,
        ...calls.map(({ action }) => `    calls ${action}`),
        ...said.map((text) => `  < ${text.replaceAll('\n', '\n      ')}`),
        ...errors.map((text) => `  ! ${text}`),
      ];
    }),
  ]);
}

export async function run(input: string, options: RunOptions): Promise<ExitCode> {
  const registry = await createRegistry(options.adapter);
  const bots = await findBots(input, options, registry);
  const isOwnTest = (): boolean =>
    bots.some(({ adapter, files, path }) =>
      files.some((file) => file.path === path && adapter?.readScenario?.(file)),
    );
  const paths = options.scenario ?? (isOwnTest() ? [input] : []);
  if (paths.length === 0) throw new UsageError('Name the conversations to play with --scenario <file>.');
  const origins = await Promise.all(
    bots.map(
      ({ converted }) => converted && registry.get(converted.manifest.source.platform).catch(() => undefined),
    ),
  );
  const loaded = paths.map((path) =>
    loadScenario(path, [...adaptersOf(bots), ...origins.flatMap((origin) => origin ?? [])]),
  );
  const { config } = loadConfig(input, options.config);
  const scripts = loaded.flatMap(({ scenario }) => scenario.conversations);
  const scenario = {
    conversations: options.sandbox ? scripts.map((script) => ({ ...script, sandbox: true })) : scripts,
  };

  return forEachBot(bots, options, {
    run: async (bot) => {
      const played = await play(bot, scenario, registry, options.direct === true, config);
      const { findings } = played;
      const redact = createCredentialRedactor(bot.bot);
      const conversations = redactData(played.conversations, redact);
      const verdict =
        findings.length === 0 ? 'all as expected' : `${plural(findings.length, 'expectation')} not met`;
      return {
        findings: [...bot.findings, ...otherZones(bot, scenario)],
        elsewhere: findings.map((found) => (found.file ? found : { ...found, file: paths[0] ?? '' })),
        quoted: loaded.map(({ file }) => file),
        data: { conversations },
        headline: `${plural(conversations.length, 'conversation')}, ${verdict}`,
        lines: transcript(scenario, conversations).map(redact),
      };
    },
  });
}
