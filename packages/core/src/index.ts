export * from './exports/analysis.ts';
export * from './exports/builtins.ts';
export * from './exports/check.ts';
export * from './exports/control.ts';
export * from './exports/document.ts';
export * from './exports/migration.ts';
export * from './exports/model.ts';
export * from './exports/verify.ts';
