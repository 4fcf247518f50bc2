import { traceSecrets } from '../analysis/secrets.ts';
import type { Expression } from '../model/expression.ts';
import type { Node } from '../model/node.ts';
import { report, type Survey } from './survey.ts';

/** Sensitive and masked values that reach the language model, however many variables they pass through. */
export function checkPrivacy(survey: Survey): void {
  const { bot, variables } = survey;
  const marked =
    bot.variables.some(({ sensitive, substitute }) => sensitive || substitute) ||
    bot.records.some(({ fields }) => fields.some(({ sensitive }) => sensitive));
  if (!marked) return;
  const { shows } = traceSecrets(bot, ['sensitive', 'substitute']);
  // The platform itself puts the substitute in the place of a masked variable, but not of a copy.
  const leaks = (part: string | Expression): boolean => {
    if (typeof part === 'string' || (part.kind === 'variable' && variables.get(part.name)?.substitute))
      return false;
    return part.kind === 'template' ? part.parts.some(leaks) : shows(part);
  };
  const checkText = (node: Node, text: Expression | undefined): void => {
    if (!text || !leaks(text)) return;
    const remedy =
      'Show the model a fact about the value, such as whether it is set, or give it a substitute.';
    report(
      survey,
      'warning',
      'sensitive-in-prompt',
      node,
      'A sensitive value reaches the language model here.',
      remedy,
    );
  };
  for (const { node } of survey.statements) {
    if (node.kind === 'prompt') checkText(node, node.text);
    if (node.kind === 'converse') for (const tool of node.tools) checkText(tool, tool.description);
  }
}
