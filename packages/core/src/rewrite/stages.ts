import type { Rewrite, Stage } from '../convert/context.ts';

const unchanged: Rewrite = (bot) => bot;

export const coreRewrites: Record<Stage, Rewrite> = {
  masking: unchanged,
  lifetimes: unchanged,
  records: unchanged,
  coercions: unchanged,
  helpers: unchanged,
  control: unchanged,
  names: unchanged,
};
