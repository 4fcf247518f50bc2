import { didYouMean } from '../document/suggest.ts';
import type { Variable } from '../model/bot.ts';
import { rootOf } from '../model/build.ts';
import type { Expression } from '../model/expression.ts';
import type { Node } from '../model/node.ts';
import type { Statement } from '../model/statement.ts';
import { report, type Survey } from './survey.ts';

/** Whether the variable can have a value that no statement stored. */
export function hasOwnSource(variable: Variable, survey: Survey): boolean {
  const { initial, fallback, computed, bound, role, builtIn, writers } = variable;
  const yields = computed && !(computed.kind === 'literal' && (computed.value ?? null) === null);
  // Where the host may set anything, that is no sign that it does.
  return Boolean(
    initial ||
      fallback ||
      yields ||
      bound ||
      role ||
      builtIn ||
      (writers.includes('host') && !survey.bot.hostSetsAny),
  );
}

function alwaysYields(value: Expression): boolean {
  if (value.kind === 'literal') return (value.value ?? null) !== null;
  if (value.kind === 'conditional') return alwaysYields(value.then) && alwaysYields(value.otherwise);
  if (value.kind === 'coalesce' || (value.kind === 'logical' && value.operator === 'or'))
    return alwaysYields(value.right);
  return [
    'template',
    'arithmetic',
    'negate',
    'order',
    'equality',
    'not',
    'truthy',
    'list',
    'record',
  ].includes(value.kind);
}

/** The words of the platform's own data, where a variable can be used in a way that the model does not show. */
function wordsKeptAside({ bot, statements }: Survey): Set<string> {
  const kept: Node[] = [
    bot,
    ...bot.flows,
    ...statements.flatMap(({ node }): Node[] =>
      node.kind === 'opaque' ? [node] : node.kind === 'converse' ? node.tools : [],
    ),
  ];
  return new Set(JSON.stringify(kept.map((node) => node.own)).match(/(?<=\.)\w+/g));
}

function checkWrites(survey: Survey, variable: Variable): void {
  const { name, writers, computed } = variable;
  for (const mention of survey.writes.get(name) ?? []) {
    const node = mention.node as Statement;
    if (node.implied) continue;
    if (!writers.includes('bot') && !(node.kind === 'converse' && writers.includes('model'))) {
      const cause = variable.bound || variable.builtIn ? 'the platform supplies it' : 'it is a constant';
      report(
        survey,
        'error',
        'read-only-write',
        mention,
        `\`${name}\` cannot be written: ${cause}.`,
        'Store the value in a variable of your own.',
      );
    } else if (
      computed &&
      alwaysYields(computed) &&
      ('target' in node ? node.target && rootOf(node.target) === node.target : true)
    ) {
      const message = `This assignment is lost: \`${name}\` is worked out again from its own value on every read.`;
      report(
        survey,
        'warning',
        'overwritten-assignment',
        mention,
        message,
        'Make that value null, and assign the first value where the conversation starts.',
      );
    }
  }
}

/** Variables that are only read, only written, or written in vain. */
export function checkUsage(survey: Survey): void {
  let keptAside: Set<string> | undefined;
  for (const variable of survey.variables.values()) {
    const { name } = variable;
    checkWrites(survey, variable);
    if (variable.implied || variable.builtIn) continue;
    const [read] = survey.reads.get(name) ?? [];
    if (read && !survey.writes.has(name) && !hasOwnSource(variable, survey)) {
      const guess = didYouMean(name, survey.writes.keys());
      const message = `\`${name}\` is read, but nothing in the bot gives it a value.${guess ? ` ${guess}` : ''}`;
      report(
        survey,
        'warning',
        'never-written',
        read,
        message,
        'Correct the name, assign it, or have the host supply it.',
      );
    }
    // The platform itself may need what it binds.
    if (read || variable.bound || variable.role) continue;
    keptAside ??= wordsKeptAside(survey);
    if (!keptAside.has(name))
      report(
        survey,
        'warning',
        'never-read',
        variable,
        `\`${name}\` is never read.`,
        'Remove it, unless something outside the bot reads it.',
      );
  }
}
