export { agentscript, agentscript as default } from './adapter.ts';
export * from './one-call.ts';
export { readAgent } from './read/read-agent.ts';
export { parseScript } from './syntax/parse-script.ts';
export type * from './syntax/tree.ts';
