import { carriedShare, type RemainingWork, type Summary, totalOf } from '@botferry/core';
import { html, percent, plural, row, table } from './html.ts';
import { page } from './page.ts';
import { badge, statusBar } from './status-bar.ts';

export interface IndexEntry {
  /** The source's path. */
  path: string;
  /** Absent if the bot could not be converted. `report` is a path relative to the index. */
  converted?: { name: string; report: string; summary: Summary; work: RemainingWork };
  problem?: string;
}

/** What cannot go live comes first: failures, then errors, then what a person must write, check or connect. */
export function byRemainingWork(a: IndexEntry, b: IndexEntry): number {
  const keys = ({ converted }: IndexEntry): number[] => {
    const work = converted?.work;
    return work ? [0, work.errors, work.manual, work.dropped + work.approximate, work.actions.length] : [1];
  };
  const [left, right] = [keys(a), keys(b)];
  return left.map((key, index) => (right[index] ?? 0) - key).find((difference) => difference !== 0) ?? 0;
}

export function renderIndex(entries: IndexEntry[], targetTitle: string): string {
  const rows = entries.toSorted(byRemainingWork).map(({ path, converted, problem }) => {
    if (!converted) return html`<tr><td>${path}</td><td colspan="7">${badge('error')} ${problem}</td></tr>\n`;
    const { name, report, summary, work } = converted;
    const link = html`<a href="./${report.split('/').map(encodeURIComponent).join('/')}">${name}</a><span class="remedy">${path}</span>`;
    return row([
      link,
      totalOf(summary),
      percent(carriedShare(summary)),
      statusBar(summary),
      work.errors,
      work.manual,
      work.dropped + work.approximate,
      work.actions.length,
    ]);
  });
  const title = `${plural(entries.length, 'bot')} to ${targetTitle}`;
  const headings = ['Bot', 'Items', 'Carried', 'Statuses', 'Errors', 'By hand', 'To review', 'To connect'];
  return page(
    title,
    html`<h1>${title}</h1><p class="soft">The bots with the most remaining work come first.</p>${table('Bots', headings, rows)}`,
  );
}
