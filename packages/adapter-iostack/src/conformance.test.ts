import { testConformance } from '@botferry/conformance';
import { test } from 'vitest';
import { iostack } from './index.ts';

const files = import.meta.glob(['../../../examples/table-booking.*', './__fixtures__/*'], {
  query: '?raw',
  import: 'default',
  eager: true,
});

testConformance(test, { adapter: iostack, files });
