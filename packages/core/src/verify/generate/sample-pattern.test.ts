import { expect, it } from 'vitest';
import { samplePattern } from './sample-pattern.ts';

it.each([
  /^[A-Z]{2}\d{4}$/,
  /^[^@\s]+@[^@\s]+\.\w{2,}$/,
  /\b(yes|sure)\b/i,
  /^\+?(\d[ -]?){7,12}$/,
  /^(a+)+$/,
])('makes texts that match %s', (pattern) => {
  expect(samplePattern(pattern.source, pattern.flags).map((text) => pattern.test(text))).toEqual([
    true,
    true,
  ]);
});
