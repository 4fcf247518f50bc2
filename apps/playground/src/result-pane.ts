import type { SourceFile } from '@botferry/core';
import { byId, setOptions } from './dom.ts';
import { createEditor } from './editor.ts';
import type { ConvertReply } from './protocol.ts';

/** Gives the function that shows a conversion's files and its report. */
export function createResultPane(): (reply: ConvertReply) => void {
  const select = byId<HTMLSelectElement>('result-file');
  const frame = byId<HTMLIFrameElement>('report-frame');
  const editor = createEditor(byId('result'), 'Converted bot');
  let files: SourceFile[] = [];
  const showChosen = (fresh: boolean): void =>
    editor.show(files.find(({ path }) => path === select.value)?.text ?? '', fresh);
  select.addEventListener('change', () => showChosen(true));
  return (reply) => {
    const shown = select.value;
    files = reply.files;
    setOptions(
      select,
      files.map(({ path }) => [path, path.split('/').at(-1) ?? path]),
      reply.main,
    );
    showChosen(select.value !== shown);
    // Without a base of its own, the report's links would lead to this page.
    if (reply.report !== undefined || reply.failed)
      frame.srcdoc = reply.report?.replace('<head>', '<head><base href="about:srcdoc">') ?? '';
  };
}
