/** What a page does with a message that it cannot match, and with an empty one. */
import {
  conditional,
  type DocumentNode,
  type Expression,
  literal,
  type Statement,
  set,
  someStatement,
  term,
  when,
} from '@botferry/core/adapter';
import { textOf } from '../agent.ts';
import { handlerFor, neverGoesOn, readHandler } from './handlers.ts';
import { utterance } from './parameters.ts';
import { builtInVariable, type Reading } from './reading.ts';
import { eventHandlersOf } from './scope.ts';
import type { FlowPlace } from './targets.ts';

const MISSES = ['no-match', 'no-input'] as const;
type Miss = (typeof MISSES)[number];

/** How many handlers for a miss can have a number. */
export const MOST_MISSES = 6;

export const counterName = (miss: string): string => `page.${miss.replace('-', '_')}_count`;

const counter = (reading: Reading, miss: Miss): Expression =>
  builtInVariable(reading, counterName(miss), { kind: 'integer' });

const isNumbered = (handler: DocumentNode, miss: Miss): boolean =>
  new RegExp(`^sys\\.${miss}-\\d$`).test(textOf(handler, 'event'));

/** Misses are counted only in a flow that has numbered handlers for them. */
export function countedMisses({ flow }: FlowPlace): Miss[] {
  const handlers = eventHandlersOf(flow);
  return MISSES.filter((miss) => handlers.some((handler) => isNumbered(handler, miss)));
}

export const resetCounts = (reading: Reading, counted: Miss[]): Statement[] =>
  counted.map((miss) => set(counter(reading, miss), literal(0)));

/** What runs on a miss, and the text that is then said in place of the prompt. */
export interface Reaction {
  statements: Statement[];
  reprompt?: Expression;
}

export interface Waiting {
  place: FlowPlace;
  /** In scope, from the innermost. */
  handlers: DocumentNode[];
  /** Those of the form's parameter, whose last text is the reprompt. */
  reprompts: readonly DocumentNode[];
  prompt(): Expression | undefined;
  /** Set if the prompt is more than one text. It leads to where all of that runs again. */
  promptAnew?(): Statement;
}

function reactTo({ place, reprompts, promptAnew }: Waiting, handler: DocumentNode | undefined): Reaction {
  const statements = handler ? readHandler(place, handler) : [];
  const last = statements.at(-1);
  if (neverGoesOn(statements)) return { statements };
  if (!handler || !reprompts.includes(handler) || !someStatement(statements, ({ kind }) => kind === 'say'))
    return { statements: promptAnew ? [...statements, promptAnew()] : statements };
  return last?.kind === 'say'
    ? { statements: statements.slice(0, -1), reprompt: last.text }
    : { statements, reprompt: literal('') };
}

function either(waiting: Waiting, test: () => Expression, yes: Reaction, no: Reaction): Reaction {
  const [first, second] = [yes, no].map(({ reprompt }) => reprompt ?? waiting.prompt() ?? literal('')) as [
    Expression,
    Expression,
  ];
  const reprompt = neverGoesOn(yes.statements)
    ? no.reprompt
    : yes.reprompt || no.reprompt
      ? conditional(test(), first, second)
      : undefined;
  const isSilent = yes.statements.length + no.statements.length === 0;
  return { statements: isSilent ? [] : [when(test(), yes.statements, no.statements)], reprompt };
}

/** The numbered handlers take the first misses in a row, and the default one the rest. */
export function reactToMiss(waiting: Waiting, miss: Miss): Reaction {
  const { place, handlers } = waiting;
  const count = (): Expression => counter(place.reading, miss);
  const numbered = [1, 2, 3, 4, 5, 6].flatMap((nth) => {
    const handler = handlerFor(handlers, `sys.${miss}-${nth}`);
    return handler ? [{ nth, reaction: reactTo(waiting, handler) }] : [];
  });
  const { statements, reprompt } = numbered.reduceRight(
    (others, { nth, reaction }) => either(waiting, () => term`${count()} === ${nth}`, reaction, others),
    reactTo(waiting, handlerFor(handlers, `sys.${miss}-default`)),
  );
  const counting = numbered.length > 0 ? [set(count(), term`(${count()} ?? 0) + 1`)] : [];
  return { statements: [...counting, ...statements], reprompt };
}

/** Whether an empty message needs telling from one that is not understood. */
function heedsSilence({ handlers }: Waiting): boolean {
  const [unmatched, silent] = MISSES.map((miss) =>
    ['1', '2', '3', '4', '5', '6', 'default'].map((nth) => {
      const {
        name: _,
        event: __,
        ...rest
      } = (handlerFor(handlers, `sys.${miss}-${nth}`)?.data ?? {}) as Record<string, unknown>;
      return rest;
    }),
  );
  return JSON.stringify(unmatched) !== JSON.stringify(silent);
}

export const isSilence = (reading: Reading): Expression => term`${utterance(reading)} === ''`;

export function reactToAnyMiss(waiting: Waiting): Reaction {
  const unmatched = reactToMiss(waiting, 'no-match');
  if (!heedsSilence(waiting)) return unmatched;
  return either(waiting, () => isSilence(waiting.place.reading), reactToMiss(waiting, 'no-input'), unmatched);
}
