/** A place in the file. Both numbers start at 1. */
export interface Place {
  line: number;
  column: number;
}

export type ComparisonOperator = '==' | '!=' | '<' | '<=' | '>' | '>=' | 'is' | 'is not';
export type BinaryOperator = ComparisonOperator | 'or' | 'and' | '+' | '-' | '*' | '/';

/** An expression as written. Parentheses stay, because Salesforce's compiler mistreats some of them. */
export type Term = Place &
  (
    | { kind: 'literal'; value: string | number | boolean | null }
    | { kind: 'word'; name: string }
    | { kind: 'reference'; namespace: string; name: string }
    | { kind: 'member'; object: Term; name: string }
    | { kind: 'index'; object: Term; index: Term }
    | { kind: 'slice'; object: Term; from: Term | undefined; to: Term | undefined }
    | { kind: 'call'; callee: Term; args: Term[] }
    | { kind: 'unary'; operator: 'not' | '-' | '+'; operand: Term }
    | { kind: 'binary'; operator: BinaryOperator; left: Term; right: Term }
    | { kind: 'conditional'; test: Term; then: Term; otherwise: Term }
    | { kind: 'group'; inner: Term }
    | { kind: 'list'; items: Term[] }
    | { kind: 'dict'; entries: [string, Term][] }
    | { kind: 'ellipsis' }
    | { kind: 'invalid' }
  );

export type TermOf<Kind extends Term['kind']> = Extract<Term, { kind: Kind }>;

/** Text after `|`, without its indentation, split at each `{!…}`. */
export interface Text extends Place {
  kind: 'text';
  parts: (string | Term)[];
}

/** `mutable list[string] = []`. A lone bare word, such as `string`, is one too. */
export interface Declaration extends Place {
  kind: 'declaration';
  modifier: 'mutable' | 'linked' | undefined;
  type: string;
  element: string | undefined;
  initial: Term | undefined;
}

export interface Binding extends Place {
  name: string;
  value: Term;
}

export type Content =
  | { kind: 'field'; key: string; name: string | undefined; value: Term | Text | Declaration | undefined }
  | { kind: 'prompt'; text: Text }
  | { kind: 'set'; target: Term; value: Term }
  | { kind: 'with'; bindings: Binding[] }
  | { kind: 'if' | 'else if' | 'available when' | 'run' | 'transition' | 'to' | 'collect'; term: Term }
  | { kind: 'else' }
  /** A sequence's entry, or a value on a line of its own. */
  | { kind: 'value'; term: Term }
  | { kind: 'unreadable' };

/** One logical line, with all that is indented beneath it. */
export interface Line<Of extends Content = Content> extends Place {
  content: Of;
  children: Line[];
  /** The comments above the line and at its end, without `#`. */
  comments: string[] | undefined;
  /** True when the line has a syntax error, so that its content is only a guess. */
  faulty: boolean;
  /** Offsets in `Script.source` of all that belongs to the line, from its comments to its last descendant. */
  start: number;
  end: number;
}

export type Field = Line<Extract<Content, { kind: 'field' }>>;

export interface Problem extends Place {
  message: string;
  remedy: string;
}

export interface Script {
  /** The text that was parsed: no byte-order mark, and `\n` for every line break. */
  source: string;
  lines: Line[];
  /** Comments after the last line. */
  comments: string[];
  problems: Problem[];
}

export function isField(line: Line): line is Field {
  return line.content.kind === 'field';
}

export function isComparison(operator: BinaryOperator): operator is ComparisonOperator {
  return /^[=!<>i]/.test(operator);
}

export function subterms(term: Term): Term[] {
  switch (term.kind) {
    case 'member':
      return [term.object];
    case 'index':
      return [term.object, term.index];
    case 'slice':
      return [term.object, term.from, term.to].filter((part) => part !== undefined);
    case 'call':
      return [term.callee, ...term.args];
    case 'unary':
      return [term.operand];
    case 'binary':
      return [term.left, term.right];
    case 'conditional':
      return [term.then, term.test, term.otherwise];
    case 'group':
      return [term.inner];
    case 'list':
      return term.items;
    case 'dict':
      return term.entries.map(([, value]) => value);
    default:
      return [];
  }
}
