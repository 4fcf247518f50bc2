import type { BotFunction } from '../../model/bot.ts';
import { assign, local, variable } from '../../model/build.ts';
import type { BuiltIn, Expression } from '../../model/expression.ts';
import { mapExpression } from '../../model/walk-expression.ts';
import { compileExpression } from '../evaluate.ts';
import { BotError, type Value, type ValueRecord } from '../value.ts';
import { answerDefinitions } from './answers.ts';
import type { Definition } from './definition.ts';
import { booleanFormat, dateFormat, numberFormat } from './formats.ts';
import { type BuiltInFunction, type Library, remembering } from './function.ts';

const MAX_PATTERN = 200;

const formats = (): Record<string, (pattern: string) => Definition | undefined> => ({
  formatNumber: numberFormat,
  formatDate: dateFormat,
  formatBoolean: booleanFormat,
});

function define(name: string, pattern: Value): Definition | undefined {
  if (name.startsWith('read')) return answerDefinitions()[name]?.();
  const fixed = name.startsWith('format') && typeof pattern === 'string' && pattern.length <= MAX_PATTERN;
  return fixed ? formats()[name]?.(pattern) : undefined;
}

/**
 * The function of the model that a call of a formatter or a recogniser comes to, with what to pass to it.
 * Equal keys mean equal functions. Gives nothing for other built-ins, and for a pattern that is computed or not supported.
 */
export function definitionOf({
  name,
  args,
}: BuiltIn): { key: string; function: BotFunction; args: Expression[] } | undefined {
  const pattern = name.startsWith('format') && args[1]?.kind === 'literal' ? args[1].value : '';
  const definition = define(name, pattern || undefined);
  if (!definition) return undefined;
  const { parameters, steps, result } = definition;
  return {
    key: `${name} ${pattern}`,
    args: args.slice(0, parameters.length),
    function: {
      name,
      parameters: parameters.map((parameter) => ({ name: parameter, type: { kind: 'unknown' } })),
      body: [
        ...Object.entries(steps).map(([step, value]) => assign(local(step), value)),
        { kind: 'return', value: result },
      ],
    },
  };
}

function compileDefinition({ parameters, steps, result }: Definition): (args: Value[]) => Value {
  const names = [...parameters, ...Object.keys(steps)];
  const compiled = [...Object.values(steps), result].map((step) =>
    compileExpression(
      mapExpression(step, (node) =>
        node.kind === 'local' && names.includes(node.name) ? variable(node.name) : node,
      ),
    ),
  );
  return (args) => {
    const values: ValueRecord = { result: undefined };
    for (const [index, name] of parameters.entries()) values[name] = args[index];
    for (const [index, step] of compiled.entries())
      values[names[parameters.length + index] ?? 'result'] = step(values);
    return values.result;
  };
}

function runner(name: string): (pattern: string) => (args: Value[]) => Value {
  return remembering((pattern) => {
    const definition = define(name, pattern);
    if (!definition) throw new BotError(`${name} does not support the pattern ${pattern}.`, 'unsupported');
    return compileDefinition(definition);
  });
}

function formatter(name: string): BuiltInFunction {
  const runWith = runner(name);
  return {
    parameters: ['unknown', 'text'],
    returns: 'text',
    run: (args) => runWith(args[1] as string)(args),
  };
}

function recogniser(
  name: string,
  returns: BuiltInFunction['returns'],
  ...more: BuiltInFunction['parameters']
): BuiltInFunction {
  const runWith = runner(name);
  return { parameters: ['text', ...more], returns, nullable: true, run: (args) => runWith('')(args) };
}

export const derivedFunctions = (): Library => ({
  formatNumber: formatter('formatNumber'),
  formatDate: formatter('formatDate'),
  formatBoolean: formatter('formatBoolean'),
  readNumber: recogniser('readNumber', 'number'),
  readInteger: recogniser('readInteger', 'integer'),
  readBoolean: recogniser('readBoolean', 'boolean'),
  readDate: recogniser('readDate', 'date'),
  readChoice: recogniser('readChoice', 'unknown', 'list'),
});
