import {
  type Action,
  type Bot,
  type CallAction,
  inlineRequest,
  literal,
  mapBodies,
  mapStatements,
  requestDeclarer,
  standInFor,
  visitBotStatements,
  visitExpression,
  type WrittenRequest,
} from '@botferry/core/adapter';

const placeOf = ({ at }: CallAction): string => `${at?.file}:${at?.line}:${at?.column}`;

/** The stored call's own inputs, which a person may have edited, take the place of the parts that vary. */
function merged(written: WrittenRequest, { inputs }: CallAction): WrittenRequest {
  const { seenAs = {}, body } = written;
  const given = new Map(inputs.map(({ name, value }) => [name, value]));
  const [url, headers] = [seenAs.url && given.get('url'), seenAs.headers && given.get('headers')];
  const varying = new Map(
    headers?.kind === 'record' ? headers.fields.map(({ name, value }) => [name, value]) : [],
  );
  const fields = inputs.filter(({ value }) => value !== url && value !== headers);
  const content = seenAs.fields ? { kind: 'record' as const, fields } : (given.get('body') ?? literal(''));
  return {
    ...written,
    url: url || written.url,
    headers: written.headers.map(({ name, value }) => ({ name, value: varying.get(name) ?? value })),
    body: body && ('text' in body ? { text: content } : { json: content }),
    // The stored call handles its own failure.
    gives: 'body',
    noResponse: undefined,
  };
}

/** A model of version 1 lacks the method and the fixed parts of each request. `again` is its files, as they are read today. */
export function upgradeRequests(bot: Bot, again: () => Bot | undefined): Bot {
  const isBare = new Set(bot.actions.filter(({ request }) => !request).map(({ name }) => name));
  const isOld = (node: CallAction): boolean =>
    isBare.has(node.action) && !!node.assumes?.includes('http-outcome');
  let hasOld = false;
  visitBotStatements(bot, (node) => {
    hasOld ||= node.kind === 'call' && isOld(node);
  });
  const fresh = hasOld ? again() : undefined;
  if (!fresh) return bot;
  const requests = new Map(fresh.actions.map(({ name, request }) => [name, request]));
  const written = new Map<string, WrittenRequest>();
  visitBotStatements(fresh, (node) => {
    const request = node.kind === 'call' && requests.get(node.action);
    if (node.kind === 'call' && request)
      written.set(
        placeOf(node),
        inlineRequest(request, node.inputs, (name) => literal(standInFor(name))),
      );
  });
  const actions: Action[] = [];
  const declare = requestDeclarer(actions, (name) => isBare.has(name));
  const read = new Set<string>();
  const upgraded = mapBodies(bot, (block) =>
    mapStatements(block, (node) => {
      const found = node.kind === 'call' && isOld(node) && written.get(placeOf(node));
      if (node.kind !== 'call' || !found) return node;
      const call = declare(node.action, merged(found, node), { at: node.at });
      for (const { value } of call.inputs)
        visitExpression(value, (part) => part.kind === 'variable' && read.add(part.name));
      return { ...node, ...call };
    }),
  );
  for (const { name } of bot.variables) read.delete(name);
  const made = new Set(actions.map(({ name }) => name));
  return {
    ...upgraded,
    variables: [...bot.variables, ...fresh.variables.filter(({ name }) => read.has(name))],
    actions: [...bot.actions.filter(({ name }) => !made.has(name)), ...actions],
  };
}
