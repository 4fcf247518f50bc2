import { describeDifference, type Migration } from '@botferry/core';
import { html, type Markup, percent, plural, row, table } from './html.ts';
import type { SourceView } from './source-view.ts';

const ASPECTS: Record<string, string> = {
  said: 'What is said',
  calls: 'The calls of',
  tools: 'The offer of the tool',
};

export function verificationSection({ verification, source, target }: Migration, view: SourceView): Markup {
  const basis = html`<p>Nothing here has run on ${source.adapter.title} or ${target.title} itself, in a tenant or an org. Both bots ran on Botferry's reading of their platforms.</p>`;
  if (!verification)
    return html`<p><b>This conversion was not verified.</b> Run <code>botferry verify</code> on the source and this folder.</p>`;
  const {
    conversations,
    branches,
    reported,
    differences,
    reportedDifferences,
    deadBranches,
    uncheckedParts,
  } = verification;
  const rows = [
    ...reportedDifferences.map(({ aspect, subject, sourceAt }) =>
      row(['Differs, as reported', view.link(sourceAt), `${ASPECTS[aspect] ?? `The ${aspect}`} ${subject}`]),
    ),
    ...uncheckedParts.map(({ what, at }) =>
      row(['Not checked', view.anchor(at) !== undefined && view.link(at), what]),
    ),
    ...deadBranches.map(({ at, taken }) =>
      row(['Dead branch', view.link(at), `This condition can never ${taken ? 'hold' : 'fail to hold'}.`]),
    ),
  ];
  return html`<p>The written files were read back, and ${plural(conversations, 'conversation')} played on both the source and the result.
They took ${branches.covered} of the source's ${branches.total} branches${branches.total > 0 && ` (${percent(branches.covered / branches.total)})`}.
After each turn, the variables, messages, prompts, action calls, offered tools and errors were compared.
The findings account for ${plural(reported, 'difference')}, and ${differences.length === 0 ? 'there was no other' : html`<b>not for these ${differences.length}</b>`}.</p>
${differences.map((difference) => html`<pre>${view.redact(describeDifference(difference))}</pre>`)}
${basis}
${rows.length > 0 && table('What was and was not verified', ['Outcome', 'Where', 'What'], rows)}`;
}
