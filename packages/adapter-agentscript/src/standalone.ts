import {
  BotError,
  type Expression,
  emptyBot,
  evaluate,
  type Finding,
  finding,
  hasErrors,
  type Value,
} from '@botferry/core/adapter';
import { readExpression, readText } from './read/read-expression.ts';
import { type Scope, startReading } from './read/reading.ts';
import { parseTerm } from './syntax/parse-term.ts';
import { parseBareText } from './syntax/parse-text.ts';
import { Scanner } from './syntax/scanner.ts';
import { printExpression as print } from './write/print-expression.ts';
import { startPrinting } from './write/printing.ts';

export interface Parsed {
  expression: Expression;
  findings: Finding[];
}

/** Variables by name. System variables, such as `user_input`, go among them. */
export type Values = Record<string, Value>;

function parseAlone<Tree>(
  text: string,
  parse: (scanner: Scanner) => Tree,
  read: (scope: Scope, tree: Tree, owner: object) => Expression,
): Parsed {
  const scanner = new Scanner(text);
  const tree = parse(scanner);
  const reading = startReading('', scanner, true);
  const expression = read({ reading, flow: '', actions: new Map(), tools: new Set() }, tree, {});
  // With no script around it, nothing is declared.
  const findings = reading.findings.filter(({ code }) => code !== 'undeclared-reference');
  return { expression, findings };
}

/** Reads one expression, such as `@variables.days <= 14`, into the model. */
export function parseExpression(text: string): Parsed {
  return parseAlone(
    text.trimEnd(),
    (scanner) => {
      const term = parseTerm(scanner);
      if (scanner.peek() !== '' || scanner.lineEnd < scanner.source.length) {
        return scanner.unexpected('the end of the expression', 'Give one expression, on one line.');
      }
      return term;
    },
    readExpression,
  );
}

/** Reads the text of a prompt, such as `Call them {!@variables.name}.`, into the model. */
export function parseTemplate(text: string): Parsed {
  return parseAlone(text, parseBareText, readText);
}

/**
 * Prints an expression that follows Agent Script's own rules, in a form that Salesforce's compiler gets right.
 * What has no such form is printed as an expression that fails when it runs.
 */
export function printExpression(expression: Expression): string {
  return print(startPrinting(emptyBot(''), { samePlatform: false, lose: () => {} }), expression, {});
}

function run({ expression, findings }: Parsed, values: Values): { value?: Value; findings: Finding[] } {
  if (hasErrors(findings)) return { findings };
  try {
    return { value: evaluate(expression, values, { absentIsNull: true }), findings };
  } catch (error) {
    if (!(error instanceof BotError)) throw error;
    return { findings: [...findings, finding('error', 'evaluation-failed', error.at, error.message)] };
  }
}

/** Evaluates an expression with Python's meaning. There is no `value` if a finding is an error. */
export function evaluateExpression(
  text: string,
  values: Values = {},
): { value?: Value; findings: Finding[] } {
  return run(parseExpression(text), values);
}

/** Fills in each `{!…}` of a prompt's text. There is no `text` if a finding is an error. */
export function renderTemplate(text: string, values: Values = {}): { text?: string; findings: Finding[] } {
  const { value, findings } = run(parseTemplate(text), values);
  return typeof value === 'string' ? { text: value, findings } : { findings };
}
