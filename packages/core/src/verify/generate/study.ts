import type { Bot } from '../../model/bot.ts';
import type { Expression } from '../../model/expression.ts';
import { lazy, remembered } from '../../model/maps.ts';
import { type DeadBranches, findDeadBranches } from './dead-branches.ts';
import { createFormulas, type FormulaFinder } from './formula.ts';
import { type Operation, operationOf } from './invert.ts';
import { type Survey, surveyBot } from './survey.ts';

/** What is known of a bot without running it. */
export interface Study {
  bot: Bot;
  survey: Survey;
  formulaOf: FormulaFinder;
  operationAt(node: Expression): Operation;
  /** Worked out on first use: most bots have every branch taken before anyone asks. */
  deadBranches(): DeadBranches;
}

/** `sent` names variables that the host sets, although the bot does not declare so. */
export function studyBot(bot: Bot, sent: string[] = []): Study {
  const survey = surveyBot(bot);
  const formulaOf = createFormulas(bot);
  const operations = new Map<Expression, Operation>();
  const operationAt: Study['operationAt'] = (node) =>
    remembered(operations, node, () => operationOf(node, formulaOf));
  const deadBranches = lazy(() => findDeadBranches(bot, survey, formulaOf, sent));
  return { bot, survey, formulaOf, operationAt, deadBranches };
}
