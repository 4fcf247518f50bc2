import { SCALAR_STYLE, type ScalarEvent } from 'js-yaml';

const ESCAPE_WIDTHS: Record<string, number> = { x: 4, u: 6, U: 10 };
const isSpace = (character: string | undefined): boolean =>
  character === ' ' || character === '\n' || character === '\t';

/**
 * Where each character of a scalar's value stands in the file.
 * Indents and folding only ever remove or replace white space, so all else lines up in order.
 */
export function scalarOffsets(file: string, scalar: ScalarEvent, value: string): Uint32Array {
  const offsets = new Uint32Array(value.length + 1);
  const escapes = scalar.style === SCALAR_STYLE.DOUBLE_QUOTED;
  let at = scalar.valueStart;
  for (let index = 0; index < value.length; index++) {
    const character = value[index];
    while (at < scalar.valueEnd) {
      if (escapes && file.startsWith('\\\n', at)) at += 2;
      else if (isSpace(file[at]) && !isSpace(character)) at++;
      else break;
    }
    offsets[index] = at;
    if (escapes && file[at] === '\\') {
      const kind = file[at + 1] ?? '';
      if (kind === 'U' && (value.codePointAt(index) ?? 0) > 0xffff) offsets[++index] = at;
      at += ESCAPE_WIDTHS[kind] ?? 2;
    } else if (scalar.style === SCALAR_STYLE.SINGLE_QUOTED && character === "'") at += 2;
    else if (!isSpace(character) || isSpace(file[at])) at++;
  }
  offsets[value.length] = Math.min(at, scalar.valueEnd);
  return offsets;
}
