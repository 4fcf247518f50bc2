export { knovvu, knovvu as default } from './adapter.ts';
export type * from './document.ts';
export { checkDynamicVariable, type RuleBreach } from './dynamic-rules.ts';
export { findReferences, type Reference } from './find-references.ts';
export { type Mention, renderMentions, scanMentions } from './mentions.ts';
export { readKnovvu } from './read/read-project.ts';
export {
  evaluateValue,
  type NodeContext,
  type NodeOutcome,
  restartMain,
  runCode,
  runOperation,
} from './standalone.ts';
