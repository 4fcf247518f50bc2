import { escapeHtml } from '@botferry/core';

/** Markup that is already safe. Any other value in `html` is text, and is escaped. */
export interface Markup {
  markup: string;
}

export type Content = Markup | string | number | false | undefined | Content[];

function render(content: Content): string {
  if (Array.isArray(content)) return content.map(render).join('');
  if (content === false || content === undefined) return '';
  return typeof content === 'object' ? content.markup : escapeHtml(String(content));
}

export function html(fixed: TemplateStringsArray, ...values: Content[]): Markup {
  let markup = fixed[0] ?? '';
  for (let index = 0; index < values.length; index++) markup += render(values[index]) + fixed[index + 1];
  return { markup };
}

/** Wide tables scroll inside their own box, which the keyboard can reach. */
export function table(label: string, headings: string[], rows: Markup[]): Markup {
  const head = headings.map((heading) => html`<th scope="col">${heading}</th>`);
  return html`<div class="scroll" tabindex="0" role="region" aria-label="${label}"><table><thead><tr>${head}</tr></thead><tbody>
${rows}</tbody></table></div>`;
}

export function row(cells: Content[], className?: string): Markup {
  return html`<tr${className !== undefined && html` class="${className}"`}>${cells.map((cell) => html`<td>${cell}</td>`)}</tr>\n`;
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** Rounded down, so that 100% means all. */
export function percent(share: number): string {
  return `${Math.floor(share * 1000 + 1e-9) / 10}%`;
}
