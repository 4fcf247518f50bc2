/** The source and the result side by side, with links between their lines. */
import { groupBy, type Migration, type SourceFile, STATUSES, type Status } from '@botferry/core';
import { type Content, html, type Markup } from './html.ts';
import { linkLines, type Span } from './line-links.ts';
import type { SourceView } from './source-view.ts';

/** More would bury the line in links, and swell the page of a large bot. */
const MOST_LINKS = 3;
/** A browser takes many seconds to open a page with a longer result. */
const MOST_LINES = 50_000;

function pane(title: string, files: SourceFile[], renderLines: (file: SourceFile) => Markup[]): Markup {
  const blocks = files.map(
    (file, index) =>
      html`<details${index === 0 && html` open`}><summary>${file.path}</summary><ol class="code">${renderLines(file)}</ol></details>`,
  );
  return html`<div><h3>${title}</h3><div class="scroll" tabindex="0" role="region" aria-label="${title}">${blocks}</div></div>`;
}

/** The file that the other pane opens with goes unnamed. Any other gets one link. */
function arrows(
  sign: string,
  spans: Span[],
  usual: string | undefined,
  idOf: (span: Span) => string | undefined,
): Content {
  const shown = [...groupBy(spans, ({ file }) => file)].flatMap(([file, inFile]) =>
    inFile.slice(0, file === usual ? MOST_LINKS - 1 : 1),
  );
  return shown.slice(0, MOST_LINKS).map((span) => {
    const id = idOf(span);
    const file = span.file !== usual && `${span.file.split('/').at(-1)}:`;
    return id !== undefined && html`<a href="#${id}">${sign} ${file}${span.first}</a>`;
  });
}

/** Each source line takes the colour of the worst item on it. */
export function sideBySide(migration: Migration, view: SourceView): Markup {
  const { source, target, conversion } = migration;
  const worst = new Map<string | undefined, Status>();
  for (const { at, status } of conversion.items) {
    const known = worst.get(view.anchor(at));
    if (!known || STATUSES.indexOf(status) > STATUSES.indexOf(known)) worst.set(view.anchor(at), status);
  }
  // The bot itself comes first. A set-up sheet only repeats it.
  const main = migration.result?.flows[0]?.at?.file;
  const resultFiles = conversion.files
    .filter(({ path }) => !path.endsWith('.html'))
    .toSorted((a, b) => Number(b.path === main) - Number(a.path === main));
  const numbers = new Map(resultFiles.map(({ path }, index) => [path, index]));
  const length = resultFiles.reduce((sum, { text }) => sum + text.split('\n').length, 0);
  const isListed = length <= MOST_LINES;
  const links = linkLines(isListed ? migration.positions : []);
  const resultId = (file: string, line: number): string => `r${numbers.get(file)}-${line}`;
  // Only the lines that a link leads to get an id, which keeps a large result's page small.
  const reached = new Set<string>();
  const reach = ({ file, first }: Span): string => {
    reached.add(resultId(file, first));
    return resultId(file, first);
  };

  const sourceLines = (file: SourceFile): Markup[] =>
    view.linesOf(file).map((text, index) => {
      const id = view.anchor({ file: file.path, line: index + 1 });
      const became = arrows('→', links.resultsOf(file.path, index + 1), resultFiles[0]?.path, reach);
      return html`<li id="${id}"${worst.has(id) && html` class="${worst.get(id)}" title="${worst.get(id)}"`}>${text}${became}</li>`;
    });
  const resultLines = (file: SourceFile): Markup[] => {
    let above: Span[] = [];
    return view.linesOf(file).map((text, index) => {
      const id = resultId(file.path, index + 1);
      const spans = links.sourcesOf(file.path, index + 1);
      // A run of lines with one origin is linked at its start.
      const starts = reached.has(id) || (spans !== above && JSON.stringify(spans) !== JSON.stringify(above));
      above = spans;
      const origins =
        starts &&
        arrows('←', spans, source.files[0]?.path, ({ file, first }) => view.anchor({ file, line: first }));
      return html`<li${reached.has(id) && html` id="${id}"`}>${text}${origins}</li>`;
    });
  };
  const sourcePane = pane(`Source: ${source.adapter.title}`, source.files, sourceLines);
  const title = `Result: ${target.title}`;
  const resultPane = isListed
    ? pane(title, resultFiles, resultLines)
    : html`<div><h3>${title}</h3><p>Its ${length.toLocaleString('en')} lines are too many for this page. Open its files in an editor.</p></div>`;
  return html`<div class="panes">${sourcePane}${resultPane}</div>`;
}
