import type { RewriteContext } from '../../convert/context.ts';
import { renameInResult } from '../../convert/relink.ts';
import type { Bot } from '../../model/bot.ts';
import type { Statement } from '../../model/statement.ts';
import { mapExpression, mapShared, withChanges } from '../../model/walk-expression.ts';
import { mapBodies, mapBotExpressions, mapStatements } from '../../model/walk-statement.ts';

export type Names = ReadonlyMap<string, string>;

/** Gives a function that renames what has a name in the map, and leaves the rest as it is. */
export function renamer(names: Names): <T extends { name: string }>(node: T) => T {
  return (node) => {
    const name = names.get(node.name);
    return name === undefined || name === node.name ? node : { ...node, name };
  };
}

export function renameVariables(bot: Bot, names: Names, context: RewriteContext): Bot {
  if (names.size === 0) return bot;
  renameInResult(context.correspondence, { variables: names });
  const rename = renamer(names);
  const renamed = (name: string): string => names.get(name) ?? name;
  const inStatement = (node: Statement): Statement => {
    if (node.kind === 'callFlow')
      return withChanges(node, { arguments: node.arguments && mapShared(node.arguments, rename) });
    if (node.kind !== 'converse') return node;
    const tools = mapShared(node.tools, (tool) =>
      withChanges(tool, {
        parameters: mapShared(tool.parameters, (each) =>
          withChanges(each, { into: each.into && renamed(each.into) }),
        ),
      }),
    );
    return withChanges(node, { tools, updates: node.updates && mapShared(node.updates, renamed) });
  };
  const read = mapBotExpressions(bot, (root) =>
    mapExpression(root, (node) => (node.kind === 'variable' ? rename(node) : node)),
  );
  return mapBodies({ ...read, variables: read.variables.map(rename) }, (block) =>
    mapStatements(block, inStatement),
  );
}
