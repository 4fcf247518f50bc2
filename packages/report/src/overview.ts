import {
  carriedShare,
  describeCoverage,
  ITEM_KINDS,
  isThorough,
  type Migration,
  STATUSES,
  summarize,
  totalOf,
} from '@botferry/core';
import { headlineOf, journeyCount, standingOf } from './headline.ts';
import { html, type Markup, percent, plural, row, table } from './html.ts';
import { badge, statusBar } from './status-bar.ts';

const KIND_LABELS = {
  variable: 'Variables',
  assignment: 'Assignments',
  condition: 'Conditions',
  template: 'Messages and prompts',
  call: 'Action calls',
  tool: 'Tools',
  transition: 'Transitions',
};

function card(figure: string | number, caption: string, tone = ''): Markup {
  return html`<div class="card ${tone}"><b>${figure}</b>${caption}</div>`;
}

/** Each count is that of the rows in its section. */
export function headlineCards(migration: Migration): Markup {
  const { verification } = migration;
  const standing = standingOf(migration);
  const { journeys, work, summary } = standing;
  const headline = headlineOf(standing);
  const total = journeyCount(standing);
  return html`<p class="lead">${headline.journeys}</p><p>${headline.size} ${headline.carried} ${verification && `${describeCoverage(verification)}.`}</p><div class="cards">
${card(`${journeys.works} of ${total}`, 'journeys work', journeys.blocked > 0 ? 'blocked' : journeys.works < total ? 'unreached' : 'works')}
${card(work.actions, work.actions === 1 ? 'action to connect' : 'actions to connect')}
${work.errors > 0 && card(work.errors, work.errors === 1 ? 'error' : 'errors', 'error')}
${card(work.manual, 'to finish by hand', work.manual > 0 ? 'manual' : '')}
${work.host > 0 && card(work.host, 'to change in the host', 'approximate')}
${card(work.review, 'to review', work.review > 0 ? 'approximate' : '')}
${card(percent(carriedShare(summary)), `of ${plural(totalOf(summary), 'item')} carried`)}
${
  verification
    ? card(
        verification.unreported,
        verification.unreported === 1 ? 'unreported difference' : 'unreported differences',
        verification.unreported > 0 ? 'manual' : isThorough(verification) ? 'exact' : 'approximate',
      )
    : card('Not verified', 'Behaviour was not compared.', 'approximate')
}
</div>${statusBar(summary)}`;
}

export function splitByKind({ conversion: { items, assumptions } }: Migration): Markup {
  const rows = ITEM_KINDS.flatMap((kind) => {
    const summary = summarize(items.filter((item) => item.kind === kind));
    return totalOf(summary) === 0
      ? []
      : row([
          KIND_LABELS[kind],
          percent(carriedShare(summary)),
          ...STATUSES.map((status) => summary[status]),
        ]);
  });
  const general = assumptions.filter((assumption) => assumption.items === 0).length;
  const assumed = summarize(items.filter(({ assumes }) => assumes.length > 0));
  return html`<p><i>Carried</i> means ${badge('exact')} (same form and behaviour) or ${badge('adapted')} (another form, same behaviour).
An ${badge('approximate')} item can behave differently, a ${badge('manual')} one fails until a person finishes it, and a ${badge('dropped')} one was left behind.
Of the carried items, ${assumed.exact + assumed.adapted} rest on an <a href="#assumptions">assumption</a> of their own.
${general > 0 && `The bot as a whole rests on ${plural(general, 'assumption')}.`}</p>
${table('Items by kind', ['Kind', 'Carried', ...STATUSES], rows)}`;
}
