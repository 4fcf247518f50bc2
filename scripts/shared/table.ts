/** As Markdown, so that it can be pasted into the docs. */
export function printTable(title: string, headings: string[], rows: (string | number)[][]): void {
  const line = (cells: (string | number)[]): string => `| ${cells.join(' | ')} |`;
  console.log(
    ['', `### ${title}`, '', line(headings), line(headings.map(() => '---')), ...rows.map(line)].join('\n'),
  );
}
