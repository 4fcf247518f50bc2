import { type Listener, touchExpression, touchStatement } from '../analysis/access.ts';
import { type Finding, finding, type Severity } from '../finding.ts';
import type { Bot, Variable } from '../model/bot.ts';
import type { Expression } from '../model/expression.ts';
import type { Node, Position } from '../model/node.ts';
import type { Statement } from '../model/statement.ts';
import { mapOperands } from '../model/walk-expression.ts';
import { mapOwnExpressions, mapVariableExpressions, visitStatements } from '../model/walk-statement.ts';

export interface Mentioned {
  node: Node;
  at: Position | undefined;
}

/** What the rules need to know of a bot, gathered in one walk. */
export interface Survey {
  bot: Bot;
  variables: Map<string, Variable>;
  /** By variable name, declared or not. */
  reads: Map<string, Mentioned[]>;
  writes: Map<string, Mentioned[]>;
  /** Each statement, with the name of the flow that holds it, or an empty one. */
  statements: { node: Statement; flow: string }[];
  /** Each expression that has operands or names something. */
  expressions: { node: Expression; owner: Node }[];
  findings: Finding[];
}

export function report(
  survey: Survey,
  severity: Severity,
  code: string,
  node: Mentioned | Node,
  message: string,
  remedy: string,
): void {
  const item = 'node' in node ? node.node.id : node.id;
  const found = finding(severity, code, node.at ?? survey.bot.at, message, remedy);
  survey.findings.push(item === undefined ? found : { ...found, item });
}

export function surveyBot(bot: Bot): Survey {
  const variables = new Map<string, Variable>();
  for (const variable of bot.variables) variables.set(variable.name, variable);
  const survey: Survey = {
    bot,
    variables,
    reads: new Map(),
    writes: new Map(),
    statements: [],
    expressions: [],
    findings: [],
  };
  let current: Node = bot;
  let owner: Node = bot;
  const listener: Listener = {
    touch({ kind, path, writes, at }) {
      if (kind !== 'variable') return;
      const table = writes ? survey.writes : survey.reads;
      const mention = { node: current, at: at ?? current.at };
      const known = table.get(path[0] as string);
      if (known) known.push(mention);
      else table.set(path[0] as string, [mention]);
    },
  };
  const collect = (node: Expression): Expression => {
    if (node.kind === 'literal' || node.kind === 'variable') return node;
    survey.expressions.push({ node, owner });
    return mapOperands(node, collect);
  };
  const collectOwned = (node: Expression, _: unknown, by: Node): Expression => {
    owner = by.at ? by : current;
    return collect(node);
  };
  const walkExpression = (node: Expression, _: unknown, by: Node): Expression => {
    current = by;
    touchExpression(node, listener);
    return collectOwned(node, _, by);
  };
  const walkBlock = (block: Statement[], flow: string): void =>
    visitStatements(block, (node) => {
      current = node;
      survey.statements.push({ node, flow });
      touchStatement(node, listener);
      mapOwnExpressions(node, collectOwned);
    });

  for (const variable of bot.variables) mapVariableExpressions(variable, walkExpression);
  walkBlock(bot.instructions ?? [], '');
  for (const { body } of bot.functions) walkBlock(body, '');
  for (const { name, triggers, body } of bot.flows) {
    for (const { condition } of triggers)
      if (condition) walkExpression(condition.when, 'condition', condition);
    walkBlock(body, name);
  }
  return survey;
}
