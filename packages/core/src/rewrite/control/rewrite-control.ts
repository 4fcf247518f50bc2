import type { Rewrite } from '../../convert/context.ts';

export const prepareControl: Rewrite = (bot) => bot;

export const rewriteControl: Rewrite = (bot) => bot;
