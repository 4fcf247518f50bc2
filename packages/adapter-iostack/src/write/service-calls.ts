import {
  type Action,
  assign,
  type Bot,
  type CallAction,
  declare,
  type Expression,
  type If,
  mapBlocks,
  mapBodies,
  mapOperands,
  mapOwnExpressions,
  mapStatements,
  member,
  type RewriteContext,
  type Statement,
  type Type,
  type Variable,
  variable,
} from '@botferry/core';

/** The output that an expression reads, if it does nothing else. */
export function outputOf(value: Expression): string | undefined {
  const isNull = value.kind === 'coalesce' && value.right.kind === 'literal' && value.right.value === null;
  const read = isNull ? value.left : value;
  const isResult = read.kind === 'member' && read.object.kind === 'given' && read.object.name === 'result';
  return isResult && read.key.kind === 'literal' ? String(read.key.value) : undefined;
}

/** The call under a guard, if the statement is that and nothing more. */
export function guardedCall(node: Statement): CallAction | undefined {
  const [only] = (node.kind === 'if' && node.branches[0]?.then) || [];
  return only?.kind === 'call' ? only : undefined;
}

/** An integration maps variables to inputs and outputs to variables. All else moves into code before or after it. */
export function mapServiceCalls(bot: Bot, context: RewriteContext): Bot {
  const actions = new Map(bot.actions.map((action) => [action.name, action]));
  const types = new Map(bot.variables.map(({ name, type }) => [name, type]));
  const holders = new Map<string, Variable>();

  function holder(action: Action, side: 'inputs' | 'outputs', name: string): Expression {
    const key = `${action.name}\n${side}\n${name}`;
    const type: Type = action[side].find((field) => field.name === name)?.type ?? { kind: 'text' };
    const description = `Holds the ${side.slice(0, -1)} ${name} of ${action.name}.`;
    const known =
      holders.get(key) ??
      declare(context.freshVariable(`${action.name}_${name}`), type, { implied: true, description });
    holders.set(key, known);
    return variable(known.name);
  }

  function storesDirectly(action: Action, block: Statement[]): boolean {
    const kinds = new Map(action.outputs.map(({ name, type }) => [name, type.kind]));
    // Taking each out also shows that no output is stored twice.
    return block.every((node) => {
      if (node.kind !== 'set' || node.target.kind !== 'variable') return false;
      const output = outputOf(node.value) ?? '';
      return kinds.get(output) === types.get(node.target.name)?.kind && kinds.delete(output);
    });
  }

  /** Gives the code before, the bare call, and the code after. */
  function split(call: CallAction, guarded: boolean): [Statement[], CallAction, Statement[]] {
    const action = actions.get(call.action) ?? { name: call.action, inputs: [], outputs: [] };
    const before: Statement[] = [];
    const inputs = call.inputs.map(({ name, value }) => {
      if (value.kind === 'variable') return { name, value };
      before.push(assign(holder(action, 'inputs', name), value, { implied: true }));
      return { name, value: holder(action, 'inputs', name) };
    });
    // A function that its guard stops still stores its empty outputs.
    if (!guarded && storesDirectly(action, call.then)) return [before, { ...call, inputs }, []];
    const used = new Set<string>();
    const change = (node: Expression): Expression => {
      const output = node.kind === 'member' ? outputOf(node) : undefined;
      if (output === undefined) return mapOperands(node, change);
      used.add(output);
      return holder(action, 'outputs', output);
    };
    const after = mapStatements(call.then, (node) => mapOwnExpressions(node, change));
    const then = [...used].map((name) =>
      assign(holder(action, 'outputs', name), member({ kind: 'given', name: 'result' }, name, 'optional'), {
        implied: true,
      }),
    );
    return [before, { ...call, inputs, then }, after];
  }

  function under(guard: If, then: Statement[], original: boolean): Statement[] {
    const [branch] = guard.branches;
    if (!branch || then.length === 0) return [];
    if (original) return [{ ...guard, branches: [{ ...branch, then }] }];
    return [
      { kind: 'if', branches: [{ when: structuredClone(branch.when), then, implied: true }], implied: true },
    ];
  }

  function lower(node: Statement): Statement[] {
    if (node.kind === 'call') return split(node, false).flat();
    const guarded = guardedCall(node);
    if (!guarded || node.kind !== 'if') return [mapBlocks(node, (block) => block.flatMap(lower))];
    const [before, call, after] = split(guarded, true);
    return [...under(node, before, false), ...under(node, [call], true), ...under(node, after, false)];
  }

  const lowered = mapBodies(bot, (block) => block.flatMap(lower));
  return { ...lowered, variables: [...bot.variables, ...holders.values()] };
}
