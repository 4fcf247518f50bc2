import {
  type Adapter,
  type Bot,
  convertBot,
  createReplay,
  loadProgram,
  playConversation,
  readBot,
  type Scenario,
  type Trace,
  type Value,
} from '@botferry/core';
import { composer } from '../adapter.ts';
import { startWritten } from './replay-on-microsoft.ts';

/** Null, unset and a missing key are one, as is the order of keys. */
function normal(value: Value): Value {
  if (Array.isArray(value)) return value.map(normal);
  if (typeof value === 'number' && !Number.isFinite(value)) return null;
  if (typeof value !== 'object' || value === null) return value ?? null;
  const entries = Object.entries(value).map(([key, inner]) => [key, normal(inner)] as const);
  const kept = entries.filter(([, inner]) => inner !== null).sort(([a], [b]) => (a < b ? -1 : 1));
  return kept.length > 0 ? Object.fromEntries(kept) : null;
}

function shown({ said, calls, errors, status, variables }: Trace, compared: string[]): string {
  const lines = said
    .join('\n')
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);
  const values = Object.fromEntries(compared.map((name) => [name, variables[name]]));
  return JSON.stringify({
    lines,
    status,
    failed: errors.length > 0,
    calls: normal(calls.map(({ action, inputs }) => ({ action, inputs }))),
    variables: normal(values),
  });
}

/**
 * Converts a bot, plays the scenario on the source with our runtime and on the result with Microsoft's, and gives each turn that differs.
 * `lost` lists what the conversion reported as not carried, which may explain such a turn.
 */
export async function checkOnMicrosoft(
  source: Bot,
  adapter: Adapter,
  scenario: Scenario,
): Promise<{ differences: string[]; lost: string[] }> {
  const { files, correspondence, findings } = convertBot(source, composer);
  const { bot } = readBot(composer, files);
  if (!bot) return { differences: ['The result cannot be read.'], lost: [] };
  const program = await loadProgram(source, adapter);
  const lingering = new Set(
    correspondence.variables.filter(({ lingers }) => lingers).map((link) => link.source[0]),
  );
  const compared = source.variables
    .filter(({ name, builtIn }) => !builtIn && !lingering.has(name))
    .map(({ name }) => name);
  const differences: string[] = [];
  for (const script of scenario.conversations) {
    const replay = createReplay({
      bot,
      correspondence,
      start: (options) => startWritten(files, bot, script.turns, options),
    });
    const [ours, theirs] = [await playConversation(program, script), await replay(script)];
    for (const [index, trace] of ours.entries()) {
      const [expected, found] = [shown(trace, compared), theirs[index] && shown(theirs[index], compared)];
      if (expected !== found)
        differences.push(
          `${script.name}, turn ${index + 1}: ${found} in place of ${expected} ${theirs[index]?.errors}`,
        );
    }
  }
  return { differences, lost: findings.filter(({ patch }) => patch).map(({ message }) => message) };
}
