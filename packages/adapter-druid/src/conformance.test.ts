import { testConformance } from '@botferry/conformance';
import { test } from 'vitest';
import { druid } from './index.ts';

const files = import.meta.glob(
  ['./__fixtures__/*', '../../../examples/{car-hire,room-booking,power-desk}.*'],
  {
    query: '?raw',
    import: 'default',
    eager: true,
  },
);

testConformance(test, { adapter: druid, files });
