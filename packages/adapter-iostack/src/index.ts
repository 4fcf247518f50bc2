export { iostack, iostack as default } from './adapter.ts';
export type * from './document.ts';
export { readIOStack } from './read/read-agent.ts';
export {
  type Reference,
  type ReferenceScanner,
  referenceScanner,
  renderPrompt,
  restoreSubstitutes,
} from './references.ts';
export {
  type FunctionOutcome,
  runCustomFunction,
  type SessionStart,
  startSession,
  withDefaults,
} from './standalone.ts';
