import { parseEvents, YAMLException } from 'js-yaml';
import type { SourceFile } from '../adapter.ts';
import { type Finding, finding, hasErrors } from '../finding.ts';
import { buildNodes, DOCUMENT_LIMITS } from './build-nodes.ts';
import type { DocumentNode } from './document-node.ts';
import { cleanText, DocumentSource } from './document-source.ts';
import { type Synonyms, type Validator, validateDocument } from './validate-document.ts';
import { explainSyntaxError } from './yaml-traps.ts';

export interface ReadDocument {
  /** Absent if the file is not well formed or not valid. */
  root?: DocumentNode;
  /** Its nodes go on adding to this list. */
  findings: Finding[];
}

const TAB_INDENT = /^ *\t/m;

function explain(source: DocumentSource, error: YAMLException): Finding {
  const offset = error.mark?.position ?? 0;
  const at = source.position(offset);
  if (error.reason.startsWith('nesting exceeded')) {
    const message = `The document nests more than ${DOCUMENT_LIMITS.depth} levels deep.`;
    return finding('error', 'limit-exceeded', at, message, 'Flatten it.');
  }
  if (error.reason === 'aliases exceeded') {
    const message = `The document's aliases multiply into more than ${DOCUMENT_LIMITS.aliasedValues} values.`;
    return finding('error', 'limit-exceeded', at, message, 'Use fewer aliases of aliases.');
  }
  return explainSyntaxError(source, offset, error.reason);
}

function parse(source: DocumentSource): ReadDocument {
  const { findings } = source;
  try {
    source.events = parseEvents(source.text, { maxDepth: DOCUMENT_LIMITS.depth });
    if (source.events.length > 0) return { root: buildNodes(source), findings };
    findings.push(
      finding('error', 'document-empty', source.position(0), 'The file is empty.', 'Check the path.'),
    );
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    findings.push(explain(source, error));
  }
  return { findings };
}

/** YAML forbids indenting with tabs, which editors do anyway. A tab takes the width at which the document is valid. */
function readWithTabs(path: string, text: string, check: (read: ReadDocument) => ReadDocument): ReadDocument {
  const reads = [2, 4, 8].map((width) => parse(new DocumentSource(path, text, width)));
  const valid = reads.map(check).filter(({ root }) => root);
  const meanings = new Set(valid.map(({ root }) => JSON.stringify(root?.data).replaceAll(' ', '')));
  if (valid[0] && meanings.size === 1) return valid[0];
  const at = new DocumentSource(path, text).position(text.search(TAB_INDENT));
  const message = 'This line is indented with a tab, so it is not clear what it belongs to.';
  const tab = finding(valid[0] ? 'error' : 'warning', 'tab-indent', at, message, 'Indent with spaces.');
  const { findings = [] } = (valid[0] ? undefined : (reads.find(({ root }) => root) ?? reads[0])) ?? {};
  return { findings: [...findings, tab] };
}

/** Reads YAML or JSON. Never throws on bad input. */
export function readDocument(file: SourceFile, validate?: Validator, synonyms: Synonyms = {}): ReadDocument {
  if (file.text.includes('\0')) {
    const at = { file: file.path, line: 1, column: 1 };
    const message = 'The file is not UTF-8 text: it looks like UTF-16 or binary data.';
    return { findings: [finding('error', 'wrong-encoding', at, message, 'Save it as UTF-8.')] };
  }
  const check = ({ root, findings }: ReadDocument): ReadDocument => {
    if (root && validate) validateDocument(root, validate, synonyms);
    return root && !hasErrors(findings) ? { root, findings } : { findings };
  };
  const text = cleanText(file.text);
  const read = parse(new DocumentSource(file.path, text));
  return read.root || !TAB_INDENT.test(text) ? check(read) : readWithTabs(file.path, text, check);
}
