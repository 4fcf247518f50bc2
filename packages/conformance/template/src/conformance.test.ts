import { testConformance } from '@botferry/conformance';
import { test } from 'vitest';
import { adapter } from './index.ts';

const files = import.meta.glob('../bots/**/*', { query: '?raw', import: 'default', eager: true });

testConformance(test, { adapter, files });
