import {
  type Action,
  actionLink,
  assign,
  BLANK_PRINT,
  type Bot,
  builtIn,
  type CallAction,
  declare,
  derivedFrom,
  type Expression,
  type Literal,
  literal,
  mapBodies,
  mapOperands,
  mapOwnExpressions,
  mapStatements,
  member,
  moveActionFields,
  type RewriteContext,
  type Statement,
  template,
  variable,
} from '@botferry/core';

/** `.invalid` never resolves, so a request that nobody has connected fails loudly. */
const UNCONNECTED = 'https://connect.invalid/';

export function isUnconnected(url: string): boolean {
  return url.startsWith(UNCONNECTED);
}

function addressOf(action: Action): string {
  const name = action.name.replace(/[^\w.-]+/g, '-');
  return action.target !== undefined && /^https?:\/\//.test(action.target)
    ? action.target
    : UNCONNECTED + name;
}

/** Reads the answer from a variable. A declared output that the service leaves out is null. */
function readingFrom(response: () => string, outputs: string[], block: Statement[]): Statement[] {
  const isResult = (node: Expression): boolean => node.kind === 'given' && node.name === 'result';
  const output = (name: string): Expression => ({
    kind: 'coalesce',
    left: member(variable(response()), name, 'optional'),
    right: literal(null),
  });
  const declared = new Set<unknown>(outputs);
  const change = (node: Expression): Expression => {
    if (isResult(node)) {
      return outputs.length === 0
        ? variable(response())
        : { kind: 'record', fields: outputs.map((name) => ({ name, value: output(name) })) };
    }
    if (node.kind === 'member' && isResult(node.object)) {
      const isDeclared = node.key.kind === 'literal' && declared.has(node.key.value);
      return isDeclared
        ? output(String((node.key as Literal).value))
        : { ...node, object: variable(response()), key: change(node.key) };
    }
    const changed = mapOperands(node, change);
    if (changed.kind !== 'coalesce' || changed.left.kind !== 'coalesce' || changed === node) return changed;
    const { left, right } = changed.left;
    return right.kind === 'literal' && right.value === null ? { ...changed, left } : changed;
  };
  return mapStatements(block, (node) => mapOwnExpressions(node, change));
}

/**
 * Turns each call of an action into a POST of its inputs as JSON.
 * Code builds the body, since nothing says that a mention inside JSON is escaped.
 */
export function asRequests(bot: Bot, context: RewriteContext): Bot {
  const actions = new Map(bot.actions.map((action) => [action.name, action]));
  const names = new Map<string, string>();
  const nameOf = (wish: string) => (): string => {
    if (!names.has(wish)) names.set(wish, context.freshVariable(wish));
    return names.get(wish) ?? wish;
  };
  const [request, response] = [nameOf('requestBody'), nameOf('responseBody')];
  const linked = new Set<string>();

  function link(name: string): void {
    if (linked.has(name)) return;
    linked.add(name);
    moveActionFields(context.correspondence, name, 'inputs', [
      { source: [], target: ['body'], encoding: 'json' },
    ]);
    const made = actionLink(context.correspondence, name);
    made.addedInputs = [...(made.addedInputs ?? []), 'url'];
  }

  function lower(call: CallAction): Statement[] {
    const action = actions.get(call.action) ?? { name: call.action, inputs: [], outputs: [] };
    link(call.action);
    context.assume('knovvu-http', call);
    const body = builtIn('toJson', { kind: 'record', fields: call.inputs });
    const sends = call.inputs.length > 0;
    const inputs = [
      { name: 'url', value: literal(addressOf(action)) },
      { name: 'body', value: sends ? template([variable(request())], BLANK_PRINT) : literal('{}') },
    ];
    const after = readingFrom(
      response,
      action.outputs.map(({ name }) => name),
      call.then,
    );
    const then =
      after === call.then
        ? []
        : [assign(variable(response()), { kind: 'given', name: 'result' }, { implied: true })];
    const before = sends ? [assign(variable(request()), body, { ...derivedFrom(call), implied: true })] : [];
    return [...before, { ...call, inputs, then, own: { method: 'POST' } }, ...after];
  }

  const lowered = mapBodies(bot, (block) =>
    mapStatements(block, (node) => (node.kind === 'call' ? lower(node) : node)),
  );
  const temporaries = [...names.values()].map((name) =>
    declare(name, { kind: 'unknown' }, { implied: true, own: { kind: 'custom' } }),
  );
  const inputs = ['url', 'body'].map((name) => ({ name, type: { kind: 'text' as const } }));
  return {
    ...lowered,
    variables: [...bot.variables, ...temporaries],
    actions: bot.actions.map((action) => ({
      ...action,
      inputs,
      outputs: [],
      own: { contract: describeContract(action) },
    })),
  };
}

/** What whoever connects the service needs to know, a line each. */
function describeContract({ description, target, inputs, outputs }: Action): string[] {
  const list = (fields: Action['inputs']): string =>
    fields.map(({ name, type }) => `${name} (${type.kind})`).join(', ');
  return [
    ...(description ? [description] : []),
    ...(target ? [`Stands for ${target}.`] : []),
    ...(inputs.length > 0 ? [`Takes ${list(inputs)}.`] : []),
    ...(outputs.length > 0 ? [`Answers with ${list(outputs)}.`] : []),
  ];
}
