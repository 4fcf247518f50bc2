import type { Action, Bot } from '@botferry/core';

/** An Apex class may have 40 characters, and its test class adds `Test`. */
const MAX_CLASS_NAME = 36;

const SALESFORCE_TARGET =
  /^(apex|apexRest|api|auraEnabled|cdpMlPrediction|createCatalogItemRequest|executeIntegrationProcedure|expressionSet|externalConnector|externalService|flow|generatePromptResponse|integrationProcedureAction|mcpTool|namedQuery|placeholder|platformMcpTool|prompt|quickAction|retriever|runExpressionSet|serviceCatalog|slack|standardInvocableAction):\/\/./;

function wordsOf(name: string): string[] {
  const words =
    name
      .normalize('NFKD')
      .replace(/\p{M}/gu, '')
      .match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g) ?? [];
  return words.map((word) => word.charAt(0).toUpperCase() + word.slice(1));
}

/** The agent's name in Salesforce, which its folder and files have too. */
export function developerNameOf(name: string): string {
  if (name.length <= 80 && /^[A-Za-z](_?[A-Za-z0-9])*$/.test(name)) return name;
  const joined = wordsOf(name).join('');
  return (/^[A-Za-z]/.test(joined) ? joined : `Agent${joined}`).slice(0, 80);
}

/** Points each action that Salesforce could not find at an Apex class of its own. */
export function assignTargets(bot: Bot, samePlatform: boolean): Action[] {
  const stays = ({ target, function: helper }: Action): boolean =>
    target !== undefined && helper === undefined && (samePlatform || SALESFORCE_TARGET.test(target));
  const taken = new Set(bot.actions.filter(stays).map(({ target }) => target?.toLowerCase()));
  const counts = new Map<string, number>();
  const prefix = wordsOf(developerNameOf(bot.name))
    .join('')
    .slice(0, MAX_CLASS_NAME / 2);
  return bot.actions.map((action) => {
    if (stays(action)) return action;
    const words = wordsOf(action.function === undefined ? action.name : action.name.replace(/^compute_/, ''));
    // One word alone, such as `Order`, would hide one of Salesforce's own types.
    const alone = action.function === undefined && words.length > 1 && /^[A-Za-z]/.test(action.name);
    const base = `${alone ? '' : prefix}${words.join('')}`
      .replace(/Test$/i, '$&Action')
      .slice(0, MAX_CLASS_NAME);
    let count = counts.get(base) ?? 0;
    let target: string;
    do {
      const suffix = ++count === 1 ? '' : String(count);
      target = `apex://${base.slice(0, MAX_CLASS_NAME - suffix.length)}${suffix}`;
    } while (taken.has(target.toLowerCase()));
    counts.set(base, count);
    taken.add(target.toLowerCase());
    return { ...action, target };
  });
}
