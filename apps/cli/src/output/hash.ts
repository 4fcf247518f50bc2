import { createHash } from 'node:crypto';
import { hashedForm } from '@botferry/core';

export function sha256(text: string): string {
  return createHash('sha256').update(text).digest('hex');
}

export function hashText(...texts: string[]): string {
  return sha256(hashedForm(...texts));
}
