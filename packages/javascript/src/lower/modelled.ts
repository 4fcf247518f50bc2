import {
  type Bot,
  type BotFunction,
  type Expression,
  mapExpression,
  mapOwnExpressions,
  mapStatements,
} from '@botferry/core';
import { createLifter } from '../lift/lifter.ts';
import { sourceAt } from '../source.ts';
import { createLowering } from './lower.ts';

/** For printers of other languages, which then need to know only ECMAScript's rules and the primitive built-ins. */
export interface ModelLowering {
  /** One step, at the root. Gives the same node if there is nothing to restate. */
  lower(node: Expression): Expression;
  /** What an `apply` calls. The names of the helpers that lowering brings in start with `$`. */
  find(name: string): BotFunction | undefined;
}

export function createModelLowering(bot: Pick<Bot, 'functions' | 'records'>): ModelLowering {
  // Constants stay unfolded, so that generated tests can put an operator to work on them.
  const { lower, find } = createLowering(bot, false);
  const lifted = new Map<string, BotFunction>();
  const lifter = createLifter({
    resolve: () => undefined,
    call: ([name = ''], args) => (name.startsWith('$') ? { kind: 'apply', name, args } : undefined),
  });
  const marked = (name: string): string => (name.startsWith('$') ? name : `$${name}`);
  const markCall = (node: Expression): Expression =>
    node.kind === 'apply' ? { ...node, name: marked(node.name) } : node;

  const lift = (name: string, text: string): void => {
    lifter.expression(sourceAt(`(${text.replace(name, '')})()`), name);
    for (const one of lifter.functions.splice(0)) {
      const body = mapStatements(one.body, (node) =>
        mapOwnExpressions(node, (value) => mapExpression(value, markCall)),
      );
      lifted.set(marked(one.name), { ...one, name: marked(one.name), body });
    }
  };
  return {
    lower,
    find(name) {
      const found = lifted.get(name) ?? find(name);
      if (typeof found !== 'string') return found;
      lift(name, found);
      return lifted.get(name);
    },
  };
}
