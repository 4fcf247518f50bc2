export type { Dialect, Print, PrintDialect } from './dialect.ts';
export { createLifter, type Lifter, type Signature } from './lift/lifter.ts';
export { createPrinter, type Printer, type PrintOptions } from './print/printer.ts';
export { JAVASCRIPT_EXPRESSIONS, JAVASCRIPT_RULES, JAVASCRIPT_STATEMENTS } from './profile.ts';
export { loadSandbox, scriptEngines } from './sandbox/engines.ts';
export { type Source, sourceAt } from './source.ts';
export { isIdentifier, JAVASCRIPT_RESERVED } from './syntax/names.ts';
