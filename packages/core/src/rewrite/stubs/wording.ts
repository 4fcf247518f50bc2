/** The words by which a person, a writer and a later conversion all know a stub. */
import type { Field, Type } from '../../model/node.ts';
import type { Stub } from '../../model/stub.ts';

export const stubPlea = (name: string): string => `Finish the stub ${name}.`;

/** The message that an open stub fails with. It counts as finished once that is gone. */
export const stubFailure = ({ name, reason }: Stub): string => `TODO: ${reason} ${stubPlea(name)}`;

const stubHeading = (name: string): string => `Stub ${name}: yours to finish.`;

/** The comment below a stub that shares its file with generated code. */
export const stubEnd = ({ name }: Pick<Stub, 'name'>): string => `End of the stub ${name}.`;

function typeText({ kind, of, record }: Type): string {
  if (kind === 'unknown') return 'any value';
  return of ? `list of ${typeText(of)}` : (record ?? kind);
}

const listed = (fields: Field[]): string =>
  fields.map(({ name, type, description }) => `${name} (${description ?? typeText(type)})`).join(', ') ||
  'nothing';

/** The lines of the comment above a stub, which hold no line break. Give it the fields under the names that you print. */
export function stubComment(stub: Stub, inputs: Field[], outputs = stub.outputs): string[] {
  const { name, at, reason, original } = stub;
  return [
    `${stubHeading(name)} Converting again leaves it alone.`,
    ...(at ? [`From ${at.file}, line ${at.line}.`] : []),
    reason,
    `Takes: ${listed(inputs)}.`,
    `Gives: ${listed(outputs)}.`,
    ...(original.length > 0 ? ['The original:', ...original.map((line) => `  ${line}`)] : []),
  ].map((line) => line.replace(/[\p{Cc}\u2028\u2029]/gu, ' ').trimEnd());
}

export interface StubLines {
  name: string;
  /** Indexes of the first line of its comment, and of the line after its end. */
  start: number;
  end: number;
}

/** The stubs that stand among the lines of generated code. */
export function stubsAmong(lines: string[]): StubLines[] {
  const found: StubLines[] = [];
  let open: Omit<StubLines, 'end'> | undefined;
  for (const [index, line] of lines.entries()) {
    const name = /^\W*Stub (\w+): yours to finish\./.exec(line)?.[1];
    if (name !== undefined) open ??= { name, start: index };
    else if (open && line.trimEnd().endsWith(stubEnd(open))) {
      found.push({ ...open, end: index + 1 });
      open = undefined;
    }
  }
  return found;
}
