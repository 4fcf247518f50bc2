import { testConformance } from '@botferry/conformance';
import { test } from 'vitest';
import { druid } from './index.ts';

const files = import.meta.glob('../../../examples/{car-hire,room-booking,power-desk}.*', {
  query: '?raw',
  import: 'default',
  eager: true,
});

testConformance(test, { adapter: druid, files });
