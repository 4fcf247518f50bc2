import type { Finding, SourceFile } from '@botferry/core';
import { byId, element, setOptions } from './dom.ts';
import { createEditor } from './editor.ts';

export interface SourcePane {
  files(): SourceFile[];
  load(files: SourceFile[]): void;
  /** Limits the choice of files to the bot's own, and marks the findings in them. */
  annotate(paths: string[], findings: Finding[]): void;
}

const MOST_FINDINGS = 200;

export function createSourcePane(onEdit: () => void): SourcePane {
  const select = byId<HTMLSelectElement>('source-file');
  let files: SourceFile[] = [];
  let findings: Finding[] = [];
  const editor = createEditor(byId('source'), 'Source', (text) => {
    files = files.map((file) => (file.path === select.value ? { ...file, text } : file));
    onEdit();
  });
  const mark = (): void => editor.mark(findings.filter(({ file }) => file === select.value));
  const showChosen = (): void => {
    editor.show(files.find(({ path }) => path === select.value)?.text ?? '', true);
    mark();
  };
  const offer = (paths: string[]): void =>
    setOptions(
      select,
      paths.map((path) => [path, path]),
    );
  const entry = (found: Finding): HTMLElement => {
    const button = element(
      'button',
      '',
      element('b', found.severity, found.status ?? found.severity),
      ` Line ${found.line}: ${found.message}`,
    );
    button.addEventListener('click', () => {
      if (select.value !== found.file && files.some(({ path }) => path === found.file)) {
        select.value = found.file;
        showChosen();
      }
      editor.jumpTo(found);
    });
    return element('li', '', button);
  };
  select.addEventListener('change', showChosen);

  return {
    files: () => files,
    load: (loaded) => {
      [files, findings] = [loaded, []];
      offer(files.map(({ path }) => path));
      showChosen();
    },
    annotate: (paths, found) => {
      const shown = select.value;
      findings = (['error', 'warning', 'info'] as const)
        .flatMap((severity) => found.filter((one) => one.severity === severity))
        .slice(0, MOST_FINDINGS);
      offer(paths);
      if (select.value === shown) mark();
      else showChosen();
      byId('findings').replaceChildren(...findings.map(entry));
    },
  };
}
