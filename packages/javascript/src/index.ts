export type { Dialect, Print, PrintDialect } from './dialect.ts';
export { createLifter, type Lifter, type Signature } from './lift/lifter.ts';
export { createModelLowering, type ModelLowering } from './lower/modelled.ts';
export { exposedLocals, localsRead } from './print/locals.ts';
export { createPrinter, type Printer, type PrintOptions } from './print/printer.ts';
export { JAVASCRIPT_RULES, JAVASCRIPT_STATEMENTS } from './profile.ts';
export { loadSandbox, scriptEngines } from './sandbox/engines.ts';
export { type Source, sourceAt } from './source.ts';
export { createNamer, isIdentifier, JAVASCRIPT_RESERVED, toIdentifier } from './syntax/names.ts';
