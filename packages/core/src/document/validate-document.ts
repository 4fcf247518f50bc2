import { own, put, type ValueRecord } from '../expression/value.ts';
import { type Finding, finding } from '../finding.ts';
import { DocumentNode } from './document-node.ts';
import { didYouMean, matchSpelling } from './suggest.ts';
import { blockRemedy } from './yaml-traps.ts';

/** The part of ajv's error that is used here. `parentSchema` needs its `verbose` option. */
export interface SchemaError {
  keyword: string;
  instancePath: string;
  params: Record<string, unknown>;
  message?: string;
  parentSchema?: object;
}

export interface Validator {
  (data: unknown): boolean;
  errors?: SchemaError[] | null;
}

/** Other names that a document accepts for a key, or for a value of an enumeration, under the schema's own name. */
export type Synonyms = Readonly<Record<string, readonly string[]>>;

/** All that ajv has against one value. A union makes it complain once for each member. */
interface Complaint {
  node: DocumentNode;
  parent: DocumentNode | undefined;
  key: string;
  types: Set<string>;
  allowed: Set<unknown>;
  others: SchemaError[];
  /** Something inside the value is wrong, so its own shape matched a member of the union. */
  inner: boolean;
}

const WRAPPERS = new Set(['anyOf', 'oneOf', 'if', 'discriminator']);
const MAX_REPAIR_ROUNDS = 12;
const MAX_FINDINGS = 100;
const TYPE_NAMES: Record<string, string> = {
  string: 'text',
  number: 'a number',
  integer: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'keys with values',
  null: 'null',
};

function gather(root: DocumentNode, errors: SchemaError[]): Complaint[] {
  const complaints = new Map<DocumentNode, Complaint>();
  const ancestors = new Set<DocumentNode>();
  for (const error of errors) {
    let node = root;
    let parent: DocumentNode | undefined;
    let key = '';
    for (const step of error.instancePath.split('/').slice(1)) {
      parent = node;
      ancestors.add(parent);
      key = step.replaceAll('~1', '/').replaceAll('~0', '~');
      node = node.get(key);
    }
    const complaint = complaints.get(node) ?? {
      node,
      parent,
      key,
      types: new Set(),
      allowed: new Set(),
      others: [],
      inner: false,
    };
    complaints.set(node, complaint);
    const { keyword, params } = error;
    if (keyword === 'type') for (const type of String(params.type).split(',')) complaint.types.add(type);
    else if (keyword === 'const') complaint.allowed.add(params.allowedValue);
    else if (keyword === 'enum')
      for (const value of params.allowedValues as unknown[]) complaint.allowed.add(value);
    else complaint.others.push(error);
  }
  for (const complaint of complaints.values()) complaint.inner = ancestors.has(complaint.node);
  return [...complaints.values()];
}

const wordsOf = (allowed: Set<unknown>): string[] => [...allowed].map(String);

function synonymOf(word: string, candidates: string[], synonyms: Synonyms): string | undefined {
  return candidates.find((name) => matchSpelling(word, own(synonyms, name) ?? []) !== undefined);
}

function renameKeys({ node, others }: Complaint, synonyms: Synonyms): boolean {
  const entries = node.entries as Map<string, DocumentNode>;
  let renamed = false;
  for (const error of others) {
    if (error.keyword !== 'additionalProperties') continue;
    const typed = String(error.params.additionalProperty);
    const value = entries.get(typed);
    const key = synonymOf(typed, keysOf(error), synonyms);
    if (!value || key === undefined || entries.has(key)) continue;
    entries.delete(typed);
    entries.set(key, value);
    Reflect.deleteProperty(node.data as object, typed);
    put(node.data as ValueRecord, key, value.data);
    value.key = key;
    renamed = true;
  }
  return renamed;
}

/** Makes a value what its author plainly meant. Says whether it changed anything. */
function repair({ node, parent, key, types, allowed }: Complaint, synonyms: Synonyms): boolean {
  if (!parent || node.text === undefined) return false;
  const spelling =
    matchSpelling(node.text, wordsOf(allowed)) ?? synonymOf(node.text, wordsOf(allowed), synonyms);
  const isEmpty = node.data === null && node.text === '';
  if (isEmpty && parent.kind === 'map' && (types.size > 0 || allowed.size > 0)) {
    node.prose();
    (parent.entries as Map<string, DocumentNode>).delete(key);
    return Reflect.deleteProperty(parent.data as object, key);
  }
  if (spelling !== undefined && allowed.has(spelling) && spelling !== node.data) {
    node.text = spelling;
    node.data = spelling;
  } else if (types.has('string') && typeof node.data !== 'string') node.data = node.text;
  else if (types.size === 1 && types.has('array') && parent.kind === 'map' && node.data !== null) {
    const item = Object.assign(new DocumentNode(node.source, 'scalar', node.start), node, { key: undefined });
    Object.assign(node, {
      kind: 'list',
      items: [item],
      data: [item.data],
      text: undefined,
      scalar: undefined,
    });
  } else return false;
  put(parent.data as ValueRecord, key, node.data);
  return true;
}

const nameOf = (node: DocumentNode): string => (node.key === undefined ? 'This' : `\`${node.key}\``);
const oneOf = (words: string[]): string => `Use one of: ${words.join(', ')}.`;

function describeValue({ node, types, allowed }: Complaint): Finding {
  if (allowed.size > 0) {
    const words = wordsOf(allowed);
    const typed = node.text === undefined ? `a ${node.kind}` : `\`${node.text}\``;
    const remedy = didYouMean(node.text ?? '', words) ?? oneOf(words);
    return finding('error', 'unknown-value', node.at, `${nameOf(node)} cannot be ${typed}.`, remedy);
  }
  const { source, start } = node;
  if (types.has('string') && !source.isJson && /[[{]/.test(source.text[start] ?? '')) {
    const message = `${nameOf(node)} must be text, but YAML takes its brackets for its own.`;
    return finding('error', 'yaml-misread', node.at, message, blockRemedy(source, start, node.key));
  }
  const wanted = [...types].map((type) => TYPE_NAMES[type] ?? type).join(', or ');
  const found =
    node.kind === 'map'
      ? 'keys with values'
      : node.kind === 'list'
        ? 'a list'
        : `\`${node.text?.slice(0, 40)}\``;
  const message = `${nameOf(node)} must be ${wanted}, not ${found}.`;
  return finding('error', 'wrong-type', node.at, message, `Write ${wanted} here.`);
}

const keysOf = (error: SchemaError): string[] =>
  Object.keys((error.parentSchema as { properties?: object } | undefined)?.properties ?? {});

/** Of the members of a union that refused a value, the errors of the one that came closest. */
function closestMember(errors: SchemaError[], isUnion: boolean): SchemaError[] {
  if (!isUnion) return errors;
  const members = new Map<object | undefined, SchemaError[]>();
  for (const error of errors) {
    const member = members.get(error.parentSchema) ?? [];
    member.push(error);
    members.set(error.parentSchema, member);
  }
  return [...members.values()].sort((a, b) => a.length - b.length)[0] ?? [];
}

function describe(complaint: Complaint): Finding[] {
  const { node, others, inner, types, allowed } = complaint;
  const isUnion = others.some(({ keyword }) => keyword === 'anyOf' || keyword === 'oneOf');
  const errors = closestMember(
    others.filter(({ keyword }) => !WRAPPERS.has(keyword)),
    isUnion,
  );
  if (errors.length === 0) {
    if (inner) return [];
    if (types.size + allowed.size > 0) return [describeValue(complaint)];
    errors.push(...others.slice(0, 1));
  }
  const findings: Finding[] = [];
  const meant = new Set<string | undefined>();
  for (const error of errors
    .filter(({ keyword }) => keyword === 'additionalProperties')
    .slice(0, MAX_FINDINGS)) {
    const key = String(error.params.additionalProperty);
    const known = keysOf(error);
    const guess = didYouMean(key, known);
    meant.add(guess);
    findings.push(
      finding(
        'error',
        'unknown-key',
        node.get(key).keyAt,
        `\`${key}\` is not a known key here.`,
        guess ?? oneOf(known),
      ),
    );
  }
  for (const { keyword, params, message } of errors) {
    if (keyword === 'required') {
      const key = String(params.missingProperty);
      if (meant.has(didYouMean(key, [key]))) continue;
      findings.push(
        finding('error', 'missing-key', node.at, `\`${key}\` is missing.`, `Add \`${key}\` with a value.`),
      );
    } else if (keyword !== 'additionalProperties') {
      const cause = `${nameOf(node)} ${message?.replace('NOT', 'not')}.`;
      findings.push(finding('error', 'invalid-value', node.at, cause, 'Correct the value.'));
    }
  }
  return findings;
}

/** Repairs what YAML or a loose spelling did to the author's meaning, and reports the rest in plain words. */
export function validateDocument(root: DocumentNode, validate: Validator, synonyms: Synonyms): void {
  for (let round = 0; !validate(root.data); round++) {
    const complaints = gather(root, validate.errors ?? []);
    const mends = (complaint: Complaint): boolean =>
      repair(complaint, synonyms) || renameKeys(complaint, synonyms);
    if (round < MAX_REPAIR_ROUNDS && complaints.filter(mends).length > 0) continue;
    const findings = complaints.slice(0, 10 * MAX_FINDINGS).flatMap(describe);
    findings.sort((a, b) => a.line - b.line || a.column - b.column);
    root.source.findings.push(...findings.slice(0, MAX_FINDINGS));
    return;
  }
}
