import type { Problem, Term } from './tree.ts';

/** What Salesforce's parser counts a tab as. Real files mix tabs and spaces and depend on it. */
export const TAB_WIDTH = 3;

const WORD = /[\w\u00c0-\u1fff\u3040-\ud7ff]*/y;

/** A position in the source that only moves forward, and the problems met so far. */
export class Scanner {
  readonly source: string;
  readonly problems: Problem[] = [];
  offset = 0;
  line = 1;
  lineStart = 0;
  lineEnd = 0;
  /** Indentation of the logical line being read. */
  indent = 0;
  /** Brackets now open: inside them an expression may go on over several lines. */
  brackets = 0;
  /** Set by the first problem of a logical line, so that one slip gets one message. */
  faulty = false;
  /** Comments not yet given to a line. */
  comments: string[] | undefined;
  /** Where the line of the first of them starts. */
  commentsStart = 0;

  constructor(text: string) {
    const unmarked = text.startsWith('\ufeff') ? text.slice(1) : text;
    this.source = unmarked.includes('\r') ? unmarked.replace(/\r\n?/g, '\n') : unmarked;
    this.enterLine(0, 1);
  }

  get column(): number {
    return this.offset - this.lineStart + 1;
  }

  get done(): boolean {
    return this.lineStart >= this.source.length;
  }

  enterLine(start: number, line: number): void {
    const end = this.source.indexOf('\n', start);
    this.offset = this.lineStart = start;
    this.lineEnd = end < 0 ? Math.max(start, this.source.length) : end;
    this.line = line;
  }

  nextLine(): void {
    this.enterLine(this.lineEnd + 1, this.line + 1);
  }

  /** Passes the white space at the start of a line and returns its width. */
  skipIndent(): number {
    const { source, lineEnd } = this;
    let width = 0;
    let offset = this.offset;
    for (; offset < lineEnd; offset++) {
      const code = source.charCodeAt(offset);
      if (code === 32 || code === 0xa0) width++;
      else if (code === 9) width += TAB_WIDTH;
      else break;
    }
    this.offset = offset;
    return width;
  }

  /** The next character that is neither a space nor part of a comment; `''` at the end of the logical line. */
  peek(): string {
    for (;;) {
      this.skipIndent();
      if (this.offset < this.lineEnd) {
        const character = this.source[this.offset] as string;
        if (character === '\\' && this.continueAfterBackslash()) continue;
        if (character !== '#') return character;
        this.takeComment();
      }
      if (this.brackets === 0 || this.faulty || !this.continueInBrackets()) return '';
    }
  }

  private continueAfterBackslash(): boolean {
    const { source, offset, lineEnd } = this;
    if (lineEnd + 1 >= source.length || source.slice(offset + 1, lineEnd).trim() !== '') return false;
    this.nextLine();
    return true;
  }

  /** An unclosed bracket must not swallow the file, so only a deeper line or a closing bracket goes on. */
  private continueInBrackets(): boolean {
    const { lineStart, line } = this;
    for (this.nextLine(); !this.done; this.nextLine()) {
      const indent = this.skipIndent();
      if (this.offset === this.lineEnd) continue;
      if (indent > this.indent || ')]}'.includes(this.source[this.offset] as string)) return true;
      break;
    }
    this.enterLine(lineStart, line);
    this.offset = this.lineEnd;
    this.brackets = 0;
    return false;
  }

  takeComment(): void {
    const text = this.source.slice(this.offset + 1, this.lineEnd).trimEnd();
    if (!this.comments) this.commentsStart = this.lineStart;
    this.comments ??= [];
    this.comments.push(text.startsWith(' ') ? text.slice(1) : text);
    this.offset = this.lineEnd;
  }

  take(symbol: string): boolean {
    if (this.peek() !== symbol[0] || !this.source.startsWith(symbol, this.offset)) return false;
    this.offset += symbol.length;
    return true;
  }

  /** The word that starts right here, or `''`. It admits letters that names may not have, for a better message. */
  word(): string {
    const start = this.offset;
    WORD.lastIndex = start;
    if (WORD.test(this.source)) this.offset = WORD.lastIndex;
    return this.source.slice(start, this.offset);
  }

  takeWord(word: string): boolean {
    if (this.peek() !== word[0]) return false;
    const start = this.offset;
    if (this.word() === word) return true;
    this.offset = start;
    return false;
  }

  expect(symbol: string, remedy: string): void {
    if (!this.take(symbol)) this.unexpected(`\`${symbol}\``, remedy);
  }

  /** Reports the text at hand, with a particular remedy when it is a habit from another language. */
  unexpected(wanted: string, remedy: string): Term {
    this.peek();
    const rest = this.source.slice(this.offset, Math.min(this.lineEnd, this.offset + 30)).trimEnd();
    const habit = HABITS.find(([pattern]) => pattern.test(rest));
    if (habit) return this.fail(habit[1], habit[2]);
    return this.fail(`Expected ${wanted}, but ${rest ? `found \`${rest}\`` : 'the line ends'}.`, remedy);
  }

  /** Records a problem and gives up the rest of the line. */
  fail(message: string, remedy: string): Term {
    const { line, column } = this;
    if (!this.faulty) this.report(message, remedy);
    this.faulty = true;
    this.offset = this.lineEnd;
    return { kind: 'invalid', line, column };
  }

  /** Records a problem where the meaning is clear enough to go on. */
  report(message: string, remedy: string): void {
    this.problems.push({ line: this.line, column: this.column, message, remedy });
  }
}

const HABITS: [RegExp, string, string][] = [
  [/^(&&|\|\|)/, 'Agent Script has no `&&` or `||`.', 'Write `and` or `or`.'],
  [/^<>/, 'Agent Script has no `<>`.', 'Write `!=`.'],
  [/^!/, 'Agent Script has no `!`.', 'Write `not`.'],
  [/^%/, 'Agent Script has no `%`.', 'Compute the remainder in an action.'],
  [/^[-+*/]=/, 'Agent Script has no compound assignment.', 'Write `set @variables.n = @variables.n + 1`.'],
  [/^=/, '`=` assigns, and cannot stand here.', 'Write `==` to compare.'],
  [/^\?/, 'Agent Script has no `? :`.', 'Write `a if condition else b`.'],
  [
    /^(not in|in|contains|startswith|endswith)\b/,
    'Agent Script cannot search a text or a list.',
    'Compare with `==`, or do the search in an action.',
  ],
];
