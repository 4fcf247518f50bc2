import { BotError, type Value } from '../value.ts';
import { asNumber, asText, type BuiltInFunction, type Library } from './function.ts';

function unary(returns: BuiltInFunction['returns'], run: (value: Value) => Value): BuiltInFunction {
  return { parameters: ['unknown'], returns, run: (args) => run(args[0]) };
}

const numeric = (run: (value: number) => number): BuiltInFunction =>
  unary('number', (value) => run(asNumber(value)));

const pair = (run: (left: number, right: number) => number): BuiltInFunction => ({
  parameters: ['unknown', 'unknown'],
  returns: 'number',
  run: ([left, right]) => run(asNumber(left), asNumber(right)),
});

function toFixed([value, digits]: Value[]): string {
  const count = Math.trunc(asNumber(digits));
  if (count < 0 || count > 100) throw new BotError('toFixed needs from 0 to 100 digits.');
  return (value as number).toFixed(count);
}

export const numberFunctions = (): Library => ({
  toNumber: numeric((value) => value),
  round: numeric(Math.round),
  floor: numeric(Math.floor),
  ceil: numeric(Math.ceil),
  trunc: numeric(Math.trunc),
  abs: numeric(Math.abs),
  sqrt: numeric(Math.sqrt),
  smaller: pair(Math.min),
  larger: pair(Math.max),
  parseFloat: unary('number', (value) => Number.parseFloat(asText(value))),
  parseInt: {
    parameters: ['unknown', 'unknown'],
    returns: 'number',
    run: ([value, radix]) => Number.parseInt(asText(value), asNumber(radix)),
  },
  isInteger: unary('boolean', Number.isInteger),
  isFinite: unary('boolean', Number.isFinite),
  isNaN: unary('boolean', Number.isNaN),
  toFixed: { parameters: ['number', 'unknown'], returns: 'text', mayFail: true, run: toFixed },
  random: { parameters: [], returns: 'number', impure: true, run: (_, world) => world.random() },
});
