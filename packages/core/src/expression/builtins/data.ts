import { assertWalkable } from '../size.ts';
import { BotError, isAbsent, type Value } from '../value.ts';
import { asText, type Library } from './function.ts';

function toJson(value: Value): Value {
  assertWalkable(value);
  return JSON.stringify(value);
}

function fromJson(value: Value): Value {
  try {
    return JSON.parse(asText(value));
  } catch {
    throw new BotError('That text is not JSON.');
  }
}

export const dataFunctions = (): Library => ({
  typeOf: { parameters: ['unknown'], returns: 'text', run: ([value]) => typeof value },
  toJson: { parameters: ['unknown'], returns: 'text', nullable: true, run: ([value]) => toJson(value) },
  fromJson: {
    parameters: ['unknown'],
    returns: 'unknown',
    mayFail: true,
    nullable: true,
    run: ([value]) => fromJson(value),
  },
  required: {
    parameters: ['unknown'],
    returns: 'unknown',
    mayFail: true,
    run([value]) {
      if (isAbsent(value)) throw new BotError('A value is missing.');
      return value;
    },
  },
  fail: {
    parameters: ['unknown'],
    returns: 'unknown',
    mayFail: true,
    run([message]) {
      throw new BotError(asText(message));
    },
  },
});
