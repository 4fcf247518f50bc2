import { inferTypes } from '../analysis/infer.ts';
import { isOnly, Kind } from '../analysis/shape.ts';
import type { Target } from '../convert/context.ts';
import type { Bot } from '../model/bot.ts';
import type { Expression } from '../model/expression.ts';
import type { Node } from '../model/node.ts';
import { type Use, visitBotExpressions, visitBotStatements } from '../model/walk-statement.ts';
import type { NamingRule, Profile } from '../profile.ts';
import { isJoinedText } from './coercions/coerce.ts';
import { checkControl } from './control/check-control.ts';
import { operandsOf } from './expressions.ts';
import { type Forms, formFinder, LACKS, type Lack } from './forms.ts';
import { describeExpression, firstForeign, type Means, meansOf } from './helpers/computable.ts';
import { embeds } from './helpers/spill.ts';
import { nameChecker } from './names/spelling.ts';

export interface Misfit {
  node: Node;
  form: Lack;
  problem: string;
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

function nameMisfits(bot: Bot, { profile: { names }, samePlatform }: Target): Misfit[] {
  const among = (nodes: (Node & { name: string })[], rule: NamingRule): Misfit[] => {
    const isValid = nameChecker(rule);
    // A platform's own bots keep their names, and its reader names what it implies.
    return nodes
      .filter(({ name, id }) => !(samePlatform && id !== undefined) && !isValid(name))
      .map((node) => ({ node, form: 'name', problem: `the name ${node.name}` }));
  };
  return [
    ...among(
      bot.variables.filter(({ builtIn }) => !builtIn),
      names.variable,
    ),
    ...among(bot.flows, names.flow),
    ...among(bot.actions, names.action),
  ];
}

/** The target's means, for a bot whose types have been fitted. */
export function finalMeans(bot: Bot, target: Target): Means {
  const texts = new Set(bot.variables.filter(({ type }) => type.kind === 'text').map(({ name }) => name));
  // Once flows keep their place in variables, inference no longer sees that a text has been set.
  const isText = (part: Expression): boolean =>
    (part.kind === 'variable' && texts.has(part.name)) ||
    (part.kind === 'literal' && typeof part.value === 'string') ||
    (part.kind === 'conditional' && isText(part.then) && isText(part.otherwise)) ||
    (part.kind === 'logical' && isText(part.left) && isText(part.right)) ||
    part.kind === 'template' ||
    isOnly(inferTypes(bot).of(part), Kind.text | Kind.absent);
  return meansOf(target, isText);
}

/** What is wrong with a whole expression where it stands. */
export function misfitIn(
  root: Expression,
  use: Use,
  node: Node,
  means: Means,
  target: Target,
): Misfit | undefined {
  const isInput = 'kind' in node && node.kind === 'call';
  if (isInput && target.profile.compute.inputs === 'variable' && root.kind !== 'variable')
    return { node, form: 'expression', problem: `${describeExpression(root)} as an input` };
  const isText = use === 'text' && !isJoinedText(node, target) && !('kind' in node && node.kind === 'fail');
  const foreign = isText ? undefined : firstForeign(root, means);
  const problem = isText ? textProblem(root, means, target.profile) : foreign && describeExpression(foreign);
  return problem ? { node, form: isText ? 'part of a text' : 'expression', problem } : undefined;
}

function codeMisfits(bot: Bot, target: Target): Misfit[] {
  const means = finalMeans(bot, target);
  const script = target.profile.compute.functions === 'helpers' ? { ...bot, functions: [] } : bot;
  const misfits: Misfit[] = [];
  visitBotStatements(script, (node) => {
    if (!means.hasStatement(node))
      misfits.push({ node, form: 'statement', problem: `a statement of the kind ${node.kind}` });
  });
  visitBotExpressions({ ...script, variables: [] }, (root, use, node) => {
    const misfit = misfitIn(root, use, node, means, target);
    if (misfit) misfits.push(misfit);
  });
  return misfits;
}

/** `forms` are the bot's. */
export function misfitsOf(bot: Bot, target: Target, forms: Forms): Misfit[] {
  const { control } = target.profile;
  const shapes = target.samePlatform && control.keepsOwnForm ? [] : checkControl(bot, control);
  return [
    ...LACKS.flatMap((form): Misfit[] => {
      const node = forms.get(form);
      return node ? [{ node, form, problem: `the form "${form}"` }] : [];
    }),
    ...codeMisfits(bot, target),
    ...nameMisfits(bot, target),
    ...shapes.map((misfit): Misfit => ({ ...misfit, form: 'shape' })),
  ];
}

/** What a bot holds that a platform of this profile cannot. After the passes, that is nothing. */
export function checkConformance(bot: Bot, profile: Profile): Misfit[] {
  const target = { profile, samePlatform: false, keepsFlows: false };
  return misfitsOf(bot, target, formFinder(target)(bot));
}
