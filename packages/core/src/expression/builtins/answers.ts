import { local } from '../../model/build.ts';
import type { Expression } from '../../model/expression.ts';
import {
  at,
  both,
  call,
  choose,
  compute,
  type Definition,
  holds,
  join,
  orElse,
  overEach,
} from './definition.ts';

/*
 * How an answer is recognised in a message, with no trained recogniser. Each gives null rather than guess:
 * two numbers, a comma that could be a decimal one, and 3/4/2031 are no answers.
 */

const NUMBER = String.raw`^(?:\D*[^\d.,-]|)(-?(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?)\D*$`;
const YES = 'y|yes|yeah|yep|sure|ok|okay|true|da|ja|oui|si|sí|evet';
const NO = 'n|no|nope|false|nu|nein|non|hayır|hayir';

const opensWith = (words: string): string => String.raw`^(?:${words})(?:[,.!]|$|\s+(?:please|thank))`;

function number(whole: boolean): Definition {
  const [found, value] = [local('found'), local('number')];
  const digits = call('replacePattern', orElse(at(found, 1), 'none'), ',', 'g', '');
  return {
    parameters: ['text'],
    steps: { found: call('match', local('text'), NUMBER, ''), number: call('toNumber', digits) },
    result: choose(call(whole ? 'isInteger' : 'isFinite', value), value, null),
  };
}

function boolean(): Definition {
  const says = (words: string): Expression => call('matches', local('answer'), opensWith(words), 'i');
  return {
    parameters: ['text'],
    steps: { answer: call('trim', local('text')) },
    result: choose(says(YES), true, choose(says(NO), false, null)),
  };
}

function date(): Definition {
  const [found, day, time] = [local('found'), local('day'), local('time')];
  const dotted = String.raw`\b(\d\d?)\.(\d\d?)\.(\d{4})\b`;
  const part = (index: number): Expression => call('padStart', at(found, index), 2, '0');
  const exists = both(call('isFinite', time), call('startsWith', call('isoDate', time), day));
  return {
    parameters: ['text'],
    steps: {
      found: call(
        'match',
        call('replacePattern', local('text'), dotted, '', '$3-$2-$1'),
        String.raw`\b(\d{4})-(\d\d?)-(\d\d?)(?!\d)`,
        '',
      ),
      day: choose(holds(found, '==', null), 'none', join(at(found, 1), '-', part(2), '-', part(3))),
      time: call('parseDate', day),
    },
    result: choose(exists, day, null),
  };
}

/** A caption in any case, or else its number in the list. */
function choice(): Definition {
  const [answer, captions] = [local('answer'), local('captions')];
  const plain = (text: Expression): Expression => call('lower', call('trim', text));
  const numbered = choose(
    call('matches', answer, String.raw`^\d+$`, ''),
    at(captions, compute(answer, '-', 1)),
    null,
  );
  return {
    parameters: ['text', 'captions'],
    steps: {
      answer: plain(local('text')),
      named: overEach('find', captions, 'caption', (caption) => holds(plain(join(caption)), '==', answer)),
    },
    result: orElse(orElse(local('named'), numbered), null),
  };
}

export const answerDefinitions = (): Record<string, () => Definition> => ({
  readNumber: () => number(false),
  readInteger: () => number(true),
  readBoolean: boolean,
  readDate: date,
  readChoice: choice,
});
