import { expect, it } from 'vitest';
import { detectAgents } from './detect.ts';

it('finds each agent of a project and pasted text, and skips published copies', () => {
  const found = detectAgents([
    { path: 'aiAuthoringBundles/A/A.agent', text: '' },
    { path: 'genAiPlannerBundles/A_v1/agentScript/A.agent', text: 'Y29uZmlnOg==' },
    { path: 'pasted.txt', text: 'variables:\n  a: mutable string' },
    { path: 'LICENSE.txt', text: 'Permission is granted: free of charge' },
  ]);
  expect(found.map(({ path, skipped }) => [path, skipped !== undefined])).toEqual([
    ['aiAuthoringBundles/A/A.agent', false],
    ['genAiPlannerBundles/A_v1/agentScript/A.agent', true],
    ['pasted.txt', false],
  ]);
});
