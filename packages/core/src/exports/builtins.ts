export { ISO_DATE } from '../expression/builtins/dates.ts';
export { definitionOf } from '../expression/builtins/derived.ts';
export * from '../expression/builtins/parse-pattern.ts';
export * from '../expression/builtins.ts';
