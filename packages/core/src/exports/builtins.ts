export { ISO_DATE } from '../expression/builtins/dates.ts';
export * from '../expression/builtins/parse-pattern.ts';
export * from '../expression/builtins.ts';
