import { testConformance } from '@botferry/conformance';
import { test } from 'vitest';
import { composer } from './index.ts';

const files = import.meta.glob('./__fixtures__/bots/**/*', { query: '?raw', import: 'default', eager: true });

testConformance(test, { adapter: composer, files });
