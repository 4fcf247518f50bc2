/** What verification can say of requests that it cannot see in the result. */
import type { Correspondence } from '../convert/correspondence.ts';
import type { Action, Bot } from '../model/bot.ts';
import { mapBodies, mapStatements } from '../model/walk-statement.ts';
import { scenarioName } from '../request/seen-inputs.ts';
import { seeingNoStatus } from '../rewrite/requests/without-status.ts';
import type { Unchecked } from './verification.ts';

/** A result of version 1 has an action's inputs, and nothing of its request. */
function unlinkedRequests({ actions }: Bot, correspondence: Correspondence): Action[] {
  const linked = new Set(correspondence.actions.filter(({ sends }) => sends).map(({ source }) => source));
  return actions.filter((action) => action.request && !linked.has(scenarioName(action)));
}

/** The source as such a result was made from it: each of those requests only succeeds or fails. */
export function asVersion1SawIt(source: Bot, correspondence: Correspondence): Bot {
  const seeing = unlinkedRequests(source, correspondence).filter(
    ({ request }) => request?.gives === 'response',
  );
  if (seeing.length === 0) return source;
  const actions = new Map(seeing.map((action) => [action.name, action]));
  return mapBodies(source, (block) =>
    mapStatements(block, (node) => {
      const action = node.kind === 'call' && actions.get(node.action);
      if (node.kind !== 'call' || !action) return node;
      return seeingNoStatus(node, scenarioName(action), action.request?.noResponse !== undefined);
    }),
  );
}

export function uncheckedRequests(source: Bot, result: Bot, correspondence: Correspondence): Unchecked[] {
  const places = new Map(result.actions.map(({ name, at }) => [name, at]));
  const played = correspondence.actions.filter(({ callout }) => callout);
  return [
    ...played.map(({ target }): Unchecked => {
      const what = `The request of ${target} was played from its model, since its code cannot run here.`;
      return { kind: 'helper', what, at: places.get(target) };
    }),
    ...unlinkedRequests(source, correspondence).map(({ name, at }): Unchecked => {
      const what = `The result was converted without the method, address and headers of ${name}. Convert it again.`;
      return { kind: 'helper', what, at };
    }),
  ];
}
