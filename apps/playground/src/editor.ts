import type { Finding } from '@botferry/core';
import { yaml } from '@codemirror/lang-yaml';
import { lintGutter, setDiagnostics } from '@codemirror/lint';
import { EditorState, type Extension } from '@codemirror/state';
import { EditorView } from '@codemirror/view';
import { basicSetup } from 'codemirror';

export interface Editor {
  /** `fresh` is for another file: it drops the history and scrolls to the top. */
  show(text: string, fresh: boolean): void;
  mark(findings: Finding[]): void;
  jumpTo(finding: Finding): void;
}

/** Without `onEdit` it is read-only. Tab is left to the browser, so the keyboard is never trapped. */
export function createEditor(parent: HTMLElement, label: string, onEdit?: (text: string) => void): Editor {
  const editing: Extension = onEdit
    ? [
        lintGutter(),
        EditorView.updateListener.of(({ docChanged, state }) => docChanged && onEdit(state.doc.toString())),
      ]
    : EditorState.readOnly.of(true);
  const extensions = [
    basicSetup,
    yaml(),
    EditorView.lineWrapping,
    EditorView.contentAttributes.of({ 'aria-label': label }),
    editing,
  ];
  const view = new EditorView({ parent, extensions });
  const rangeOf = ({ line, column }: Finding): { from: number; to: number } => {
    const { from, to } = view.state.doc.line(Math.min(line, view.state.doc.lines));
    return { from: Math.min(from + column - 1, to), to };
  };
  return {
    show: (text, fresh) => {
      if (fresh) return view.setState(EditorState.create({ doc: text, extensions }));
      const { scrollTop } = view.scrollDOM;
      view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: text } });
      view.scrollDOM.scrollTop = scrollTop;
    },
    mark: (findings) => {
      const diagnostics = findings.map((found) => ({
        ...rangeOf(found),
        severity: found.severity,
        message: `${found.message} ${found.remedy ?? ''}`,
        source: found.code,
      }));
      view.dispatch(setDiagnostics(view.state, diagnostics));
    },
    jumpTo: (found) => {
      view.dispatch({ selection: { anchor: rangeOf(found).from }, scrollIntoView: true });
      view.focus();
    },
  };
}
