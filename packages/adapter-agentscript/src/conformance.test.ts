import { testConformance } from '@botferry/conformance';
import { test } from 'vitest';
import { agentscript } from './index.ts';

const files = import.meta.glob(['./__fixtures__/plant-shop.*', '../../../examples/returns-desk.*'], {
  query: '?raw',
  import: 'default',
  eager: true,
});

testConformance(test, { adapter: agentscript, files });
