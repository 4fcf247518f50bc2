import { LIMITS } from '../limits.ts';
import type { Scope } from './scope.ts';
import { BotError } from './value.ts';

export function countSteps(scope: Scope, steps: number): void {
  scope.steps += steps;
  if (scope.steps > LIMITS.stepsPerTurn) {
    throw new BotError(
      `The turn took more than ${LIMITS.stepsPerTurn} steps, so a loop probably never ends.`,
      'limit',
    );
  }
}
