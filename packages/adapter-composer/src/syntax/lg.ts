import type { Syntax } from './expression.ts';
import { FENCE, type LgText, scanText, trimText } from './lg-text.ts';

export type LgBody =
  /** Without `subject` the tests are conditions; with it, values to compare. Plain variants are one branch with no test. */
  | { kind: 'branches'; subject?: Syntax; branches: { test?: Syntax; variants: LgText[] }[] }
  | { kind: 'structure'; type: string; fields: Map<string, LgText[]>; includes: Syntax[] };

export interface LgTemplate {
  name: string;
  parameters: string[];
  body: LgBody;
  comments: string[];
  offset: number;
}

export interface LgFile {
  templates: LgTemplate[];
  imports: { path: string; alias?: string; offset: number }[];
  /** `> !# @name = value` lines, by lower-case name. */
  options: Map<string, string>;
  faults: { message: string; offset: number }[];
}

const KEYWORD = /^(if|else\s*if|else|switch|case|default)\s*:/i;

/** Parses a `.lg` file. A faulty line is reported and skipped. */
export function parseLg(text: string): LgFile {
  const file: LgFile = { templates: [], imports: [], options: new Map(), faults: [] };
  let template: LgTemplate | undefined;
  let inStructure = false;
  let comments: string[] = [];
  for (let start = 0; start < text.length; ) {
    let end = lineEnd(text, start);
    const raw = text.slice(start, end).replace(/\r$/, '');
    const line = raw.trimStart();
    const offset = start + raw.length - line.length;
    let fault: string | undefined;
    if (line.startsWith('>')) {
      const option = template ? null : /^>\s*!#\s*@(\w+)\s*=(.*)/.exec(line);
      if (option) file.options.set((option[1] ?? '').toLowerCase(), (option[2] ?? '').trim());
      else comments.push(line.slice(1).trim());
    } else if (line.startsWith('#')) {
      if (inStructure) fault = 'The structure above has no closing ].';
      const [, name = '', parameters = ''] = /^#\s*([^\s(]*)\s*(?:\(([^)]*)\))?/.exec(line) ?? [];
      if (!name) fault = 'This template has no name.';
      template = {
        name,
        parameters: parameters.match(/\w+/g) ?? [],
        body: { kind: 'branches', branches: [] },
        comments,
        offset,
      };
      file.templates.push(template);
      comments = [];
      inStructure = false;
    } else if (line === '') {
      // Blank lines mean nothing.
    } else if (!template) {
      const [, path, alias] = /^\[[^[\]]*\]\(([^()]*)\)\s*(?:as\s+(\w+))?/.exec(line) ?? [];
      if (path) file.imports.push({ path: path.trim(), alias, offset });
      else fault = 'Expected an import, a comment (>) or a template name (#).';
    } else if (template.body.kind === 'structure') {
      if (!inStructure) fault = 'Nothing may follow a structure in its template.';
      else if (line.startsWith(']')) inStructure = false;
      else fault = addField(template.body, line, offset);
    } else if (line.startsWith('[') && template.body.branches.length === 0) {
      template.body = { kind: 'structure', type: line.slice(1).trim(), fields: new Map(), includes: [] };
      inStructure = true;
    } else if (line.startsWith('-')) {
      const content = line.slice(1).trimStart();
      const at = offset + line.length - content.length;
      if (content.startsWith(FENCE)) {
        const block = scanText(text, at + FENCE.length, 0, FENCE);
        if (block.end === text.length) fault = `This block has no closing ${FENCE}.`;
        addVariant(template.body, block);
        end = lineEnd(text, block.end);
      } else fault = addLine(template.body, content, at);
    } else fault = 'A line of a template starts with "-".';
    if (fault) file.faults.push({ message: fault, offset });
    start = end + 1;
  }
  return file;
}

function lineEnd(text: string, start: number): number {
  const end = text.indexOf('\n', start);
  return end < 0 ? text.length : end;
}

type Branches = Extract<LgBody, { kind: 'branches' }>;

function addVariant(body: Branches, { parts, offset }: LgText): void {
  if (body.branches.length === 0) body.branches.push({ variants: [] });
  body.branches.at(-1)?.variants.push({ parts, offset });
}

function addLine(body: Branches, content: string, offset: number): string | undefined {
  const keyword = KEYWORD.exec(content)?.[1]?.toLowerCase();
  const text = scanText(content, 0, offset);
  if (!keyword) {
    addVariant(body, text);
    return undefined;
  }
  const test = text.parts.find((part) => typeof part !== 'string');
  if (keyword === 'else' || keyword === 'default') body.branches.push({ variants: [] });
  else if (!test) return `${keyword.toUpperCase()} needs an expression in \${…}.`;
  else if (keyword === 'switch') body.subject = test;
  else body.branches.push({ test, variants: [] });
  return undefined;
}

function addField(
  body: Extract<LgBody, { kind: 'structure' }>,
  line: string,
  offset: number,
): string | undefined {
  const key = /^([\w.-]+)\s*=/.exec(line);
  if (!key) {
    const [only, more] = trimText(scanText(line, 0, offset)).parts;
    if (typeof only !== 'object' || more) return 'A line of a structure is "key = value" or one expression.';
    body.includes.push(only);
    return undefined;
  }
  const values: LgText[] = [];
  for (let at = key[0].length; at <= line.length; ) {
    const value = scanText(line, at, offset, '|');
    values.push(trimText(value));
    at = value.end + 1;
  }
  body.fields.set((key[1] ?? '').toLowerCase(), values);
  return undefined;
}
