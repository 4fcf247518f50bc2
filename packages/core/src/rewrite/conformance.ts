import { inferTypes } from '../analysis/infer.ts';
import { Kind } from '../analysis/shape.ts';
import type { Bot, Variable } from '../model/bot.ts';
import type { Expression } from '../model/expression.ts';
import type { Node } from '../model/node.ts';
import { visitBotExpressions, visitBotStatements } from '../model/walk-statement.ts';
import type { NamingRule, Profile } from '../profile.ts';
import { isJoinedText } from './coercions/coerce.ts';
import { checkControl } from './control/check-control.ts';
import { operandsOf } from './expressions.ts';
import { describeExpression, firstForeign, type Means, meansOf } from './helpers/computable.ts';
import { embeds } from './helpers/spill.ts';
import { nameChecker } from './names/spelling.ts';

export interface Misfit {
  node: Node;
  problem: string;
}

function variableProblems(node: Variable, { variables }: Profile): string[] {
  if (node.builtIn) return [];
  const sources = (['initial', 'fallback', 'computed', 'bound'] as const).filter(
    (source) => node[source] && !variables.sources.includes(source),
  );
  const marks = (['sensitive', 'substitute'] as const).filter(
    (mark) => node[mark] && !variables.privacy.includes(mark),
  );
  return [
    ...(variables.types.includes(node.type.kind) || node.type.kind === 'unknown'
      ? []
      : [`the type ${node.type.kind}`]),
    ...(variables.lifetimes.includes(node.lifetime) ? [] : [`the lifetime ${node.lifetime}`]),
    ...(node.required && !variables.required ? ['a required value'] : []),
    ...[...sources, ...marks].map(
      (aspect) =>
        `a variable that is ${aspect === 'initial' || aspect === 'fallback' || aspect === 'substitute' ? `given a ${aspect} value` : aspect}`,
    ),
  ];
}

function textProblem(text: Expression, means: Means, profile: Profile): string | undefined {
  const isChoice = text.kind === 'localized' && profile.text.localized;
  const parts = text.kind === 'template' || isChoice ? operandsOf(text) : [text];
  for (const part of parts) {
    const foreign = isChoice ? undefined : firstForeign(part, means);
    const fits =
      isChoice ||
      profile.text.embeds === 'expression' ||
      part.kind === 'literal' ||
      embeds(part, profile.text, profile.rules.member);
    const problem = isChoice
      ? textProblem(part, means, profile)
      : foreign
        ? describeExpression(foreign)
        : fits
          ? undefined
          : `${describeExpression(part)} in a text`;
    if (problem) return problem;
  }
  return undefined;
}

function nameMisfits(nodes: (Node & { name: string })[], rule: NamingRule): Misfit[] {
  const isValid = nameChecker(rule);
  return nodes
    .filter(({ name }) => !isValid(name))
    .map((node) => ({ node, problem: `the name ${node.name}` }));
}

/** What a bot holds that a platform of this profile cannot. After core's rewrites, that is nothing but what a finding names. */
export function checkConformance(bot: Bot, profile: Profile): Misfit[] {
  // Once flows keep their place in variables, inference no longer sees that a text has been set.
  const means = meansOf({ profile, samePlatform: false }, () => inferTypes(bot), Kind.text | Kind.absent);
  const script = profile.compute.functions === 'helpers' ? { ...bot, functions: [] } : bot;
  const misfits: Misfit[] = bot.variables.flatMap((node) =>
    variableProblems(node, profile).map((problem) => ({ node, problem })),
  );
  visitBotStatements(script, (node) => {
    if (!means.hasStatement(node)) misfits.push({ node, problem: `a statement of the kind ${node.kind}` });
  });
  visitBotExpressions({ ...script, variables: [] }, (root, use, node) => {
    const isText =
      use === 'text' &&
      !isJoinedText(node, { profile, samePlatform: false }) &&
      !('kind' in node && node.kind === 'fail');
    const foreign = isText ? undefined : firstForeign(root, means);
    const problem = isText ? textProblem(root, means, profile) : foreign && describeExpression(foreign);
    if (problem) misfits.push({ node, problem });
  });
  return [
    ...misfits,
    ...nameMisfits(
      bot.variables.filter(({ builtIn }) => !builtIn),
      profile.names.variable,
    ),
    ...nameMisfits(bot.flows, profile.names.flow),
    ...nameMisfits(bot.actions, profile.names.action),
    ...checkControl(bot, profile.control),
  ];
}
