import type { Term } from './tree.ts';

const ESCAPED: Record<string, string> = { '\n': 'n', '\t': 't', '\r': 'r', '\0': '0' };

export function quote(text: string): string {
  return `"${text.replace(/["\\\n\t\r\0]/g, (character) => `\\${ESCAPED[character] ?? character}`)}"`;
}

/** Agent Script has no exponents, so very large and very small numbers are spelt out. */
function printNumber(value: number): string {
  const [mantissa = '', exponent] = String(Math.abs(value)).split('e');
  const sign = value < 0 ? '-' : '';
  if (exponent === undefined) return sign + mantissa;
  const digits = mantissa.replace('.', '');
  const power = Number(exponent);
  return sign + (power < 0 ? `0.${'0'.repeat(-power - 1)}${digits}` : digits.padEnd(power + 1, '0'));
}

/** Prints a term as it stands: the only parentheses are its `group` nodes. */
export function printTerm(term: Term): string {
  switch (term.kind) {
    case 'literal':
      if (typeof term.value === 'string') return quote(term.value);
      if (typeof term.value === 'number') return printNumber(term.value);
      return term.value === null ? 'None' : term.value ? 'True' : 'False';
    case 'word':
      return term.name;
    case 'reference':
      return /^\w+$/.test(term.name)
        ? `@${term.namespace}.${term.name}`
        : `@${term.namespace}[${quote(term.name)}]`;
    case 'member':
      return `${printTerm(term.object)}.${term.name}`;
    case 'index':
      return `${printTerm(term.object)}[${printTerm(term.index)}]`;
    case 'slice':
      return `${printTerm(term.object)}[${term.from ? printTerm(term.from) : ''}:${term.to ? printTerm(term.to) : ''}]`;
    case 'call':
      return `${printTerm(term.callee)}(${term.args.map(printTerm).join(', ')})`;
    case 'unary':
      return `${term.operator === 'not' ? 'not ' : term.operator}${printTerm(term.operand)}`;
    case 'binary':
      return `${printTerm(term.left)} ${term.operator} ${printTerm(term.right)}`;
    case 'conditional':
      return `${printTerm(term.then)} if ${printTerm(term.test)} else ${printTerm(term.otherwise)}`;
    case 'group':
      return `(${printTerm(term.inner)})`;
    case 'list':
      return `[${term.items.map(printTerm).join(', ')}]`;
    case 'dict':
      return `{${term.entries.map(([key, value]) => `${quote(key)}: ${printTerm(value)}`).join(', ')}}`;
    case 'ellipsis':
    case 'invalid':
      return '...';
  }
}
