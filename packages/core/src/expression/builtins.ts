import { dataFunctions } from './builtins/data.ts';
import { dateFunctions } from './builtins/dates.ts';
import { derivedFunctions } from './builtins/derived.ts';
import type { BuiltInFunction } from './builtins/function.ts';
import { listFunctions } from './builtins/lists.ts';
import { numberFunctions } from './builtins/numbers.ts';
import { patternFunctions } from './builtins/patterns.ts';
import { textFunctions } from './builtins/text.ts';

export type { BuiltInFunction };

let library: Map<string, BuiltInFunction> | undefined;

export function builtInFunctions(): ReadonlyMap<string, BuiltInFunction> {
  library ??= new Map(
    [
      textFunctions,
      listFunctions,
      numberFunctions,
      patternFunctions,
      dateFunctions,
      dataFunctions,
      derivedFunctions,
    ].flatMap((group) => Object.entries(group())),
  );
  return library;
}

export function findBuiltIn(name: string): BuiltInFunction | undefined {
  return builtInFunctions().get(name);
}
