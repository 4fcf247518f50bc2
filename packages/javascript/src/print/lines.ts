import type { Path } from '../aliasing/shares.ts';
import type { Output } from './code.ts';

/** A line, which is an object so that a `const` can still become a `let`. */
export interface Line {
  text: string;
  depth: number;
}

export interface Writer {
  output: Output;
  lines: Line[];
  depth: number;
  /** The locals in scope, each with the line that declares it. */
  declared: Map<string, Line | undefined>;
  /** Places that are known to hold a list or a record here. */
  present: Map<string, Path>;
}

export function write(writer: Writer, text: string): Line {
  const line = { text, depth: writer.depth };
  writer.lines.push(line);
  return line;
}

export function writeSimple(writer: Writer, text: string): Line {
  if (!writer.output.restricted) return write(writer, `${text};`);
  // With no semicolon before it, such a line would continue the one above.
  if (/^[([/+-]/.test(text)) write(writer, '{}');
  return write(writer, text);
}

export function writeComments(writer: Writer, comments: string[] | undefined): void {
  for (const comment of writer.output.restricted ? [] : (comments ?? []))
    for (const line of comment.split(/[\r\n\u2028\u2029\0]+/)) write(writer, `// ${line}`.trimEnd());
}

/** Ends the scope of the locals that `work` declares. */
export function scoped(writer: Writer, work: () => void): void {
  const count = writer.declared.size;
  work();
  if (writer.declared.size > count)
    for (const name of [...writer.declared.keys()].slice(count)) writer.declared.delete(name);
}

export function noteAssigned(writer: Writer, name: string): void {
  const line = writer.declared.get(name);
  if (line) line.text = line.text.replace(/^(for \()?const /, '$1let ');
}
