import { testConformance } from '@botferry/conformance';
import { test } from 'vitest';
import { knovvu } from './index.ts';

const files = import.meta.glob(
  ['../../../examples/{parcel-desk,library-helper,mobile-care}.*', './__fixtures__/*'],
  {
    query: '?raw',
    import: 'default',
    eager: true,
  },
);

testConformance(test, { adapter: knovvu, files });
