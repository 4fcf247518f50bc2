export { agentscript, agentscript as default } from './adapter.ts';
export { readAgent } from './read/read-agent.ts';
export * from './standalone.ts';
export { parseScript } from './syntax/parse-script.ts';
export type * from './syntax/tree.ts';
