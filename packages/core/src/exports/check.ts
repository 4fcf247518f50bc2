export { byPosition, checkBot } from '../check/check-bot.ts';
export * from '../inspect/describe-variables.ts';
export { createRedactor } from '../inspect/secrets.ts';
