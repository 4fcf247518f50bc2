import { describeVariables, type Mention, type Migration } from '@botferry/core';
import { html, type Markup, row, table } from './html.ts';
import type { SourceView } from './source-view.ts';

/** A track for each variable, from the source's first line to its last, with a mark at each write and read. */
export function variableMap({ source }: Migration, view: SourceView): Markup {
  const marks = (kind: 'write' | 'read', mentions: Mention[]): Markup[] =>
    [...new Map(mentions.map((mention) => [view.anchor(mention), mention]))].flatMap(([id, mention]) => {
      if (id === undefined) return [];
      const label = `${kind === 'write' ? 'Written' : 'Read'} at line ${mention.line}${mention.in && `, in ${mention.in}`}`;
      return html`<a class="${kind}" tabindex="-1" href="#${id}" style="left:${(view.fraction(mention) * 100).toFixed(1)}%" title="${label}"></a>`;
    });
  const rows = describeVariables(source.bot).map(({ name, type, lifetime, sensitive, writes, reads }) =>
    row([
      html`<code>${name}</code>`,
      [type, lifetime !== 'conversation' && `, per ${lifetime}`, sensitive && ', sensitive'],
      writes.length,
      reads.length,
      html`<div class="track">${marks('write', writes)}${marks('read', reads)}</div>`,
    ]),
  );
  return html`<p class="soft">Each track runs from the first line of the source to its last. <i class="key write"></i> is a write and <i class="key read"></i> a read.</p>
${table('Variables', ['Variable', 'Type', 'Writes', 'Reads', 'Where'], rows)}`;
}
