import {
  type Bot,
  type Converse,
  type Finding,
  finding,
  type Node,
  type Statement,
  someExpression,
  visitBotStatements,
  visitExpression,
} from '@botferry/core/adapter';
import { checkPublishing } from './check-publishing.ts';
import { ownOf } from './own.ts';
import { MAX_NAME, PYTHON_WORDS, REFUSED_BY_ORGS, STATEMENT_WORDS, TYPE_WORDS } from './vocabulary.ts';
import { actionsWithLooseSteps } from './write/order-callbacks.ts';

/** Faults that show in the model. Those that show only in the text, such as lost parentheses, are the reader's. */
export function checkAgent(bot: Bot): Finding[] {
  const findings: Finding[][] = [
    checkNames(bot),
    checkWelcome(bot),
    checkDefinitions(bot),
    checkPublishing(bot),
  ];
  visitBotStatements(bot, (statement) => {
    if (statement.kind === 'converse') findings.push(checkTurn(statement));
  });
  return findings.flat();
}

const RESERVED = new Set([...STATEMENT_WORDS, ...TYPE_WORDS]);

function faultOfName(name: string): string | undefined {
  if (name.startsWith('AgentScriptInternal_'))
    return 'starts as the names that the compiler keeps for itself';
  if (name.length > MAX_NAME) return `has more than ${MAX_NAME} characters`;
  if (!/^[A-Za-z]\w*$/.test(name))
    return 'must start with a letter, and hold only ASCII letters, digits and `_`';
  return name.includes('__') || name.endsWith('_') ? 'has `__`, or ends in `_`' : undefined;
}

function doubtAbout(name: string, twin: string | undefined): string | undefined {
  if (RESERVED.has(name)) return 'is a reserved word, which compiles only in quotes';
  if (PYTHON_WORDS.includes(name)) return `compiles to \`state.${name}\`, which is not valid Python`;
  if (REFUSED_BY_ORGS.includes(name)) return 'compiles, but orgs are reported to refuse it';
  return twin && `differs from \`${twin}\` only in case, which Salesforce's names usually ignore`;
}

function checkNames({ variables }: Bot): Finding[] {
  const findings: Finding[] = [];
  const byLowerCase = new Map<string, string>();
  for (const { name, at, builtIn, implied } of variables) {
    if (builtIn || implied) continue;
    const fault = faultOfName(name);
    const twin = byLowerCase.get(name.toLowerCase());
    byLowerCase.set(name.toLowerCase(), name);
    const doubt = doubtAbout(name, twin);
    if (fault)
      findings.push(finding('error', 'bad-name', at, `The name \`${name}\` ${fault}.`, 'Rename it.'));
    else if (doubt)
      findings.push(finding('warning', 'risky-name', at, `The name \`${name}\` ${doubt}.`, 'Rename it.'));
  }
  return findings;
}

function checkWelcome({ flows, variables }: Bot): Finding[] {
  const findings: Finding[] = [];
  const internal = new Set(
    variables.filter(({ bound, writers }) => !bound && !writers.includes('host')).map(({ name }) => name),
  );
  for (const statement of flows.find(({ triggers }) => triggers[0]?.on === 'greeting')?.body ?? []) {
    if (statement.kind !== 'say') continue;
    visitExpression(statement.text, (node) => {
      if (node.kind !== 'variable' || !internal.has(node.name)) return;
      const message = `The welcome message cannot show \`${node.name}\`, which does not come from the host.`;
      findings.push(
        finding(
          'error',
          'welcome-variable',
          node.at,
          message,
          'Make it `linked`, or give it `visibility: "External"`.',
        ),
      );
    });
  }
  return findings;
}

function checkDefinitions({ actions, flows }: Bot): Finding[] {
  const incomplete = ({ at }: Node, message: string, remedy: string): Finding[] => [
    finding('warning', 'incomplete-definition', at, message, remedy),
  ];
  return [
    ...actions.flatMap((action) => {
      if (action.implied || ownOf(action).reference) return [];
      if (action.target === undefined) {
        return incomplete(
          action,
          `Action \`${action.name}\` has no target.`,
          'Add one, such as `target: "flow://Name"`.',
        );
      }
      if (action.outputs.length > 0) return [];
      return incomplete(
        action,
        `Action \`${action.name}\` has no outputs, which publishing is reported to need.`,
        'Declare one.',
      );
    }),
    ...flows.flatMap((flow) =>
      flow.description === undefined && flow.triggers[0]?.on !== 'greeting'
        ? incomplete(flow, `Subagent \`${flow.name}\` has no description.`, 'Add `description: "…"`.')
        : [],
    ),
  ];
}

function checkTurn({ prepare, tools }: Converse): Finding[] {
  const findings: Finding[] = [];
  const loose = actionsWithLooseSteps(tools);
  for (const tool of tools) {
    const [call] = tool.body;
    if (call?.kind !== 'call' || !loose.has(call.action) || call.then.every(({ kind }) => kind === 'set'))
      continue;
    const message =
      "Salesforce's compiler ties the `if` and `run` beneath a tool to its action, and does not stop them at a transition. " +
      `So those of \`${tool.name}\` can run when they are not meant to.`;
    findings.push(
      finding(
        'warning',
        'miscompiled-statement',
        tool.at,
        message,
        'Let each tool set a variable, and test it first.',
      ),
    );
  }
  // Without a tool, the instructions run once.
  for (const statement of tools.length > 0 ? prepare : []) {
    if (!isCounter(statement)) continue;
    const message = 'Instructions run again after each tool, so this can add more than once in a turn.';
    findings.push(
      finding('warning', 'repeated-assignment', statement.at, message, 'Move it to `before_reasoning`.'),
    );
  }
  return findings;
}

function isCounter(statement: Statement): boolean {
  if (
    statement.kind !== 'set' ||
    statement.target.kind !== 'variable' ||
    statement.value.kind !== 'arithmetic'
  )
    return false;
  const { name } = statement.target;
  return someExpression(statement.value, (node) => node.kind === 'variable' && node.name === name);
}
