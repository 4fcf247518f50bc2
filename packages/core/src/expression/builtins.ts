import type { Type } from '../model/node.ts';
import type { Surroundings } from '../runtime/engines.ts';
import type { Value } from './value.ts';

export interface BuiltInFunction {
  /** Any other argument, null included, makes the call fail. `unknown` takes anything. */
  parameters: Type['kind'][];
  returns: Type['kind'];
  run(args: Value[], surroundings: Surroundings): Value;
}

export function findBuiltIn(_name: string): BuiltInFunction | undefined {
  return undefined;
}
