import { STATUSES, type Summary } from '@botferry/core';
import { html, type Markup } from './html.ts';

export function badge(status: string): Markup {
  return html`<span class="badge ${status}">${status}</span>`;
}

export function statusBar(summary: Summary): Markup {
  const present = STATUSES.filter((status) => summary[status] > 0);
  const label = present.map((status) => `${summary[status]} ${status}`).join(', ') || 'no items';
  const parts = present.map((status) => html`<i class="${status}" style="flex:${summary[status]}"></i>`);
  return html`<div class="bar" role="img" aria-label="${label}" title="${label}">${parts}</div>`;
}
