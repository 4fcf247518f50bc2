import { plainPath } from '../expression/jsonata.ts';
import { own } from '../expression/value.ts';
import { type Finding, finding } from '../finding.ts';
import type { Bot, Variable } from '../model/bot.ts';
import type { Config } from './config.ts';
import type { RewriteContext } from './context.ts';

function withType(variable: Variable, config: Config, context: RewriteContext): Variable {
  const kind = own(config.types ?? {}, variable.name);
  if (kind === undefined || kind === variable.type.kind) return variable;
  const typed: Variable = { ...variable, type: { kind }, coerces: true };
  context.lose(variable, {
    status: 'approximate',
    code: 'chosen-type',
    message: `${variable.name} is ${kind}, as the configuration asks. What is stored in it is converted, and what does not fit fails.`,
    remedy: 'Remove it from `types` to keep the behaviour of the source.',
    patch: { kind: 'substitute', variable: typed },
  });
  return typed;
}

function withBinding(variable: Variable, config: Config, context: RewriteContext): Variable {
  const path = own(config.bindings ?? {}, variable.name);
  if (path === undefined || path === variable.bound?.path) return variable;
  const host = plainPath(path);
  const fromOutside = variable.bound || variable.writers.includes('host');
  if (!host || !fromOutside) {
    const cause = host ? `${variable.name} does not come from the host` : `"${path}" is not a plain path`;
    context.note(
      finding(
        'error',
        'bad-binding',
        variable.at,
        `The binding chosen for ${variable.name} was not applied: ${cause}.`,
      ),
    );
    return variable;
  }
  const source = variable.bound ? { binding: variable.bound } : { variable: [variable.name] };
  context.correspondence.host.push({ source, target: { host } });
  const writers = variable.writers.filter((writer) => writer !== 'host');
  return { ...variable, writers, bound: { path, read: variable.bound?.read ?? 'start' } };
}

function reportStale(bot: Bot, config: Config, context: RewriteContext): void {
  const variables = new Set(bot.variables.flatMap(({ name }) => [name, name.split('.')[0]]));
  const actions = new Set(bot.actions.map(({ name }) => name));
  const stale = [
    ...Object.keys(config.names ?? {}).filter(
      (path) => !variables.has(path) && !variables.has(path.split('.')[0]),
    ),
    ...Object.keys({ ...config.types, ...config.bindings }).filter((name) => !variables.has(name)),
    ...Object.keys(config.actions ?? {}).filter((name) => !actions.has(name)),
  ];
  for (const name of stale) {
    const remedy = 'Correct or remove the entry. With several bots, put it under `bots`.';
    context.note(
      finding(
        'warning',
        'stale-decision',
        bot.at,
        `The configuration names ${name}, which ${bot.name} does not have.`,
        remedy,
      ),
    );
  }
}

/** Applies what the user decided, before any rewrite. */
export function applyDecisions(bot: Bot, config: Config, context: RewriteContext): Bot {
  if (!(config.names || config.types || config.bindings || config.actions)) return bot;
  reportStale(bot, config, context);
  return {
    ...bot,
    variables: bot.variables.map((variable) =>
      withBinding(withType(variable, config, context), config, context),
    ),
    actions: bot.actions.map((action) => {
      const target = own(config.actions ?? {}, action.name);
      return target === undefined ? action : { ...action, target };
    }),
  };
}

/** An accepted finding stays in the report with its status, but no longer counts as work that remains. */
export function applyAcceptances(findings: Finding[], config: Config): Finding[] {
  if (!config.accepted) return findings;
  const reasons = new Map(
    config.accepted.map(({ code, item, reason }) => [`${code}\n${item ?? ''}`, reason ?? '']),
  );
  return findings.map((found) => {
    const accepted = reasons.get(`${found.code}\n${found.item ?? ''}`) ?? reasons.get(`${found.code}\n`);
    return accepted === undefined ? found : { ...found, severity: 'info', accepted };
  });
}
