import type { RewriteContext } from '../../convert/context.ts';
import type { Bot, Flow, Role, Variable } from '../../model/bot.ts';
import { declare, literal, variable } from '../../model/build.ts';
import type { VariableRead } from '../../model/expression.ts';
import type { Json, Type } from '../../model/node.ts';
import { visitStatements } from '../../model/walk-statement.ts';
import { namer } from '../draft.ts';
import { type NativeForms, nativeForms } from '../native-forms.ts';
import type { ControlProfile } from './control-profile.ts';

export const TEXT: Type = { kind: 'text' };
export const BOOLEAN: Type = { kind: 'boolean' };
export const UNKNOWN: Type = { kind: 'unknown' };

/** What the passes of one phase share: the target's forms, fresh names, and the variables that they add. */
export interface Workshop {
  context: RewriteContext;
  control: ControlProfile;
  forms: NativeForms;
  /** Only the language model speaks. */
  relayed: boolean;
  marksSensitive: boolean;
  /** The word that stands for each masked variable. */
  substitutes: ReadonlyMap<string, string>;
  /** Declares a variable of the conversion's own. `initial` only documents the idle value: no logic may rest on it. */
  declare(wish: string, type: Type, description: string, initial?: Json): VariableRead;
  /** Like `declare`, but a second wish for the same name gives the same variable. */
  shared(wish: string, type: Type, description: string, initial?: Json): VariableRead;
  /** A variable that is assigned before it is read, and that each run of the flow needs for itself. */
  temporary(wish: string, type: Type, flow: string): VariableRead;
  isTemporary(name: string): boolean;
  add(node: Variable): VariableRead;
  /** A variable that the platform fills, and that the bot never writes. */
  role(role: Role, wish: string): VariableRead;
  stepName(wish: string): string;
  flowName(wish: string): string;
  /** The name of an introduced tool. The same wish gives the same name. */
  toolName(wish: string): string;
  /** The bot with the variables that were declared since the last call. */
  settle(bot: Bot): Bot;
}

function namesIn(flows: Flow[]): { steps: string[]; tools: string[] } {
  const [steps, tools]: [string[], string[]] = [[], []];
  for (const { body } of flows) {
    visitStatements(body, (node) => {
      if (node.kind === 'step') steps.push(node.name);
      else if (node.kind === 'converse') for (const { name } of node.tools) tools.push(name);
    });
  }
  return { steps, tools };
}

export function remembered<T>(cache: Map<string, T>, key: string, make: () => T): T {
  if (!cache.has(key)) cache.set(key, make());
  return cache.get(key) as T;
}

export function createWorkshop(bot: Bot, context: RewriteContext): Workshop {
  const { profile, correspondence } = context;
  const names = namesIn(bot.flows);
  const freshTool = namer([...names.tools, ...bot.actions.map(({ name }) => name)]);
  const [variables, tools] = [new Map<string, VariableRead>(), new Map<string, string>()];
  const temporaries = new Set<string>();
  let added: Variable[] = [];

  const add = (node: Variable): VariableRead => {
    const name = context.freshVariable(node.name);
    added.push({ ...node, name, implied: true });
    return variable(name);
  };
  const declareOwn: Workshop['declare'] = (wish, type, description, initial) => {
    const keeps = initial !== undefined && profile.variables.sources.includes('initial');
    return add(declare(wish, type, keeps ? { description, initial: literal(initial) } : { description }));
  };
  return {
    context,
    control: profile.control,
    forms: nativeForms(profile),
    relayed: profile.control.style === 'turns' || profile.control.style === 'stages',
    marksSensitive: profile.variables.privacy.includes('sensitive'),
    substitutes: new Map(
      bot.variables.flatMap(({ name, substitute }) => (substitute ? [[name, substitute]] : [])),
    ),
    add,
    declare: declareOwn,
    shared: (wish, ...rest) => remembered(variables, wish, () => declareOwn(wish, ...rest)),
    temporary(wish, type, flow) {
      const read = add(declare(wish, type, { lifetime: 'call', flow }));
      temporaries.add(read.name);
      return read;
    },
    isTemporary: (name) => temporaries.has(name),
    role: (role, wish) =>
      remembered(variables, `role ${role}`, () => {
        const lifetime = role === 'intent' ? 'turn' : 'conversation';
        const known = bot.variables.find(
          (node) =>
            node.role === role && node.lifetime === lifetime && !node.bound && !node.writers.includes('bot'),
        );
        return known
          ? variable(known.name)
          : add(declare(wish, TEXT, { role, builtIn: true, writers: [], lifetime }));
      }),
    stepName: namer(names.steps),
    flowName: namer(bot.flows.map(({ name }) => name)),
    toolName: (wish) =>
      remembered(tools, wish, () => {
        const name = freshTool(wish);
        correspondence.introduced.tools.push(name);
        return name;
      }),
    settle(current) {
      const settled =
        added.length > 0 ? { ...current, variables: [...current.variables, ...added] } : current;
      added = [];
      return settled;
    },
  };
}
