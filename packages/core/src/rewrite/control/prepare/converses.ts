import type { Bot } from '../../../model/bot.ts';
import { literal } from '../../../model/build.ts';
import { IMPLIED, setTo, unfinished } from '../../../model/build-statement.ts';
import { treeKey } from '../../../model/same-tree.ts';
import type { Converse, Statement, Tool } from '../../../model/statement.ts';
import { mapShared } from '../../../model/walk-expression.ts';
import { readsGiven } from '../../given.ts';
import { originsWithin, UNKNOWN, type Workshop } from '../../workshop.ts';
import { fixedText, promptLine, relyOnObedience } from '../introduced.ts';
import { hoistPrepare, needsHoisting } from '../prompts.ts';
import { botHasKind, mapFlowStatements } from '../statements.ts';
import { sensitiveOrMaskedNames } from './sensitive-names.ts';
import {
  addsResults,
  confirmByAsking,
  type Equipped,
  findTakers,
  forgettingArguments,
  showingOutputs,
  storeArguments,
  type Toolbox,
  testGuard,
  toolResults,
} from './tools.ts';

function leaveToAPerson(node: Converse, { context }: Workshop): Statement {
  const reason = `${context.title} has no step that hands the turn to a language model.`;
  context.lose(node, {
    status: 'manual',
    code: 'no-language-model',
    message: reason,
    remedy:
      "Add an action that sends this step's prompt and tools to a model of your own, or script the exchange.",
    patch: { kind: 'fail' },
  });
  return unfinished(node, reason);
}

function dropInstructions(block: Statement[], { context }: Workshop): void {
  for (const node of block) {
    context.lose(node, {
      status: 'dropped',
      code: 'no-language-model',
      message: `${context.title} has no step that gives these instructions to a language model.`,
      remedy: 'Put them at the head of the prompt, if you add a model of your own.',
      patch: { kind: 'drop' },
    });
  }
}

/** One tool that stores what the model would have set without any. A null argument clears. */
function withUpdateTool(node: Converse, { shop, variables }: Toolbox): Converse {
  const { updates = [], ...rest } = node;
  if (updates.length === 0) return rest;
  const parameters = updates.map((name) => {
    const { type = UNKNOWN, description } = variables.get(name) ?? {};
    return { name, type, into: name, ...(description !== undefined && { description }) };
  });
  const description = literal(
    'Store what you have learnt. Pass only what has changed, and null to clear a value.',
  );
  const tool: Tool = {
    ...IMPLIED,
    name: shop.toolName('update_variables'),
    description,
    parameters,
    body: [],
  };
  return { ...rest, tools: [...node.tools, tool] };
}

/** Whether the body is one that a turn's tool can hold, arguments and all. */
function takesArgumentsItself({ body: [first, ...rest], parameters }: Tool): boolean {
  if (first?.kind !== 'call' || parameters.some(({ into }) => into !== undefined)) return false;
  const isArgument = ({ value }: (typeof first.inputs)[number]): boolean =>
    value.kind === 'member' && value.object.kind === 'given' && value.object.name === 'arguments';
  const others = { ...first, inputs: first.inputs.filter((input) => !isArgument(input)) };
  const plain = [...first.then, ...rest].every(({ kind }) => kind === 'set');
  return (
    plain &&
    first.inputs.filter(isArgument).length === parameters.length &&
    !readsGiven([others, ...rest], 'arguments')
  );
}

/** A call whose failure leads to a flow needs a test after it, for which a turn's tool has no room. */
function isNative(tool: Tool, { control, context }: Workshop, hoists: boolean): boolean {
  if (control.style !== 'turns' || hoists) return false;
  return context.samePlatform || (takesArgumentsItself(tool) && context.source.failure?.flow === undefined);
}

function equip(original: Tool, box: Toolbox, hoists: boolean): Equipped {
  const { shop } = box;
  const tool = confirmByAsking(original, shop);
  if (isNative(tool, shop, hoists)) return { tool, before: [], prepare: [] };
  const stored = shop.control.model?.takesArguments
    ? { tool, before: [], prepare: [] }
    : storeArguments(tool, box);
  const equipped = testGuard(original, stored, box);
  return shop.control.style === 'stages' ? equipped : { ...equipped, tool: forgettingArguments(equipped) };
}

/** A transition takes no arguments, so the model stores them first. */
function throughVariables(node: Converse, { context: { correspondence } }: Workshop): Converse {
  const updates = new Set(node.updates);
  const tools = node.tools.map((tool) => {
    if (tool.parameters.length === 0) return tool;
    const parameters = tool.parameters.map(({ name, into = name }) => ({ source: name, target: into }));
    for (const { target } of parameters) updates.add(target);
    correspondence.tools.push({ source: tool.name, target: tool.name, parameters, throughVariables: true });
    return { ...tool, parameters: [] };
  });
  return { ...node, tools, updates: [...updates] };
}

function withOutputsShown(node: Converse, box: Toolbox): Converse {
  const { shop } = box;
  // A turn's tool that stays a plain call shows its outputs itself.
  const shows = (tool: Tool): boolean => isNative(tool, shop, needsHoisting(node, shop));
  const tools = mapShared(node.tools, (tool) => (shows(tool) ? tool : showingOutputs(tool, box)));
  if (node.tools.some((tool) => shows(tool) && tool.body[0]?.kind === 'call'))
    shop.context.correspondence.showsOutputs = true;
  if (tools === node.tools) return node;
  if (shop.control.model?.showsOutputs && !shop.relayed) shop.context.correspondence.showsOutputs = true;
  if (!tools.some(({ body }) => addsResults(body))) return { ...node, tools };
  relyOnObedience(shop);
  return { ...node, tools, prepare: [...node.prepare, promptLine(shop, toolResults(shop))] };
}

function lowerConverse(source: Converse, flow: string, box: Toolbox): Statement[] {
  const { shop } = box;
  const { model, style } = shop.control;
  const original = withOutputsShown(source, box);
  const forgotten = original.prepare === source.prepare ? [] : [setTo(toolResults(shop), '')];
  const equipped = original.tools.map((tool) => equip(tool, box, needsHoisting(original, shop)));
  const clears = [
    ...new Map(equipped.flatMap(({ before }) => before).map((node) => [treeKey(node), node])).values(),
  ];
  // A stage is entered again after each of its tools, so one list of the arguments to forget serves them all.
  const [before, again] = style === 'stages' ? [[], clears] : [clears, []];
  let node: Converse = {
    ...original,
    prepare: [...again, ...original.prepare, ...equipped.flatMap(({ prepare }) => prepare)],
    tools: equipped.map(({ tool }) => tool),
  };
  if (!model?.updates || needsHoisting(node, shop)) node = withUpdateTool(node, box);
  if (style === 'stages') node = throughVariables(node, shop);
  return [...forgotten, ...before, ...hoistPrepare(node, flow, shop)];
}

/** Puts the instructions at the head of each prompt, where the target has none that open them all. */
function inlineInstructions(bot: Bot, { control: { style, model }, leaveUnreached }: Workshop): Bot {
  let overridden = false;
  mapFlowStatements(bot, (node) => {
    overridden ||= node.kind === 'converse' && node.instructions !== undefined;
    return node;
  });
  const { instructions: shared = [], ...rest } = bot;
  const plain = !overridden && shared.every(({ kind }) => kind === 'prompt');
  const isFixed = shared.every((node) => node.kind === 'prompt' && fixedText(node.text) !== undefined);
  if (style === 'turns' || (plain && (style === 'stages' || (model?.sharesInstructions && isFixed))))
    return bot;
  leaveUnreached(originsWithin(shared));
  return mapFlowStatements(rest, (node) => {
    if (node.kind !== 'converse') return node;
    const { instructions = shared, ...own } = node;
    return { ...own, prepare: [...instructions, ...node.prepare] };
  });
}

/** For a target that has no language model, or none that this bot could use. */
export function withoutModel(original: Bot, shop: Workshop): Bot {
  if (!original.instructions && !botHasKind(original, 'converse')) return original;
  const { instructions = [], ...bot } = original;
  dropInstructions(instructions, shop);
  return mapFlowStatements(bot, (node) => (node.kind === 'converse' ? leaveToAPerson(node, shop) : node));
}

export function lowerConverses(original: Bot, shop: Workshop): Bot {
  if (!shop.control.model) return withoutModel(original, shop);
  if (!original.instructions && !botHasKind(original, 'converse')) return original;
  const variables = new Map(original.variables.map((node) => [node.name, node]));
  const actions = new Map(original.actions.map((node) => [node.name, node]));
  const box: Toolbox = {
    shop,
    variables,
    actions,
    secrets: sensitiveOrMaskedNames(shop.context.source),
    holders: new Map(),
    takers: findTakers(original),
  };
  return mapFlowStatements(inlineInstructions(original, shop), (node, flow) =>
    node.kind === 'converse' ? lowerConverse(node, flow.name, box) : node,
  );
}
