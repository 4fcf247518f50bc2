import {
  assign,
  type Converse,
  type DocumentNode,
  type Expression,
  member,
  type Parameter,
  type Statement,
  type Tool,
  type TypeKind,
} from '@botferry/core';
import { assuming } from '../assumptions.ts';
import type { ParameterDocument } from '../document.ts';
import { readPlace } from './code.ts';
import { nodeOf } from './entities.ts';
import { readMessage, textNode } from './messages.ts';
import { isNull, type Reading, report, sourceOf, when } from './reading.ts';

export const PARAMETER_KINDS: Record<NonNullable<ParameterDocument['type']>, TypeKind> = {
  string: 'text',
  number: 'number',
  integer: 'integer',
  boolean: 'boolean',
  object: 'record',
  array: 'list',
};

/** Also adds to `stores` what copies the argument to an entity field. */
function readParameter(reading: Reading, node: DocumentNode, stores: Statement[]): Parameter {
  const { name, type = 'string', required, description, storeIn } = node.data as unknown as ParameterDocument;
  const parameter: Parameter = { ...nodeOf(node), name, type: { kind: PARAMETER_KINDS[type] } };
  if (required) parameter.required = true;
  if (description !== undefined) parameter.description = node.get('description').prose();
  const target =
    storeIn === undefined
      ? reading.slots.local(name, node.at)
      : readPlace(reading, sourceOf(node.get('storeIn'), storeIn));
  if (target?.kind === 'variable') parameter.into = target.name;
  else if (target) {
    const argument = (): Expression => member({ kind: 'given', name: 'arguments' }, name, 'optional');
    const { at } = node.get('storeIn');
    stores.push(when(isNull(argument(), '!='), [assign(target, argument(), { at })], at));
  }
  return parameter;
}

function readFunction(reading: Reading, node: DocumentNode, readHandler: HandlerReader): Tool {
  const stores: Statement[] = [];
  const parameters = node.get('parameters').items.map((item) => readParameter(reading, item, stores));
  const description = readMessage(reading, node.get('description'));
  return {
    ...nodeOf(node),
    name: node.get('name').text as string,
    ...(description && { description }),
    parameters,
    body: [...stores, ...readHandler(node)],
    ...(parameters.length > 0 && assuming('agent-arguments')),
  };
}

export type HandlerReader = (tool: DocumentNode) => Statement[];

/** An Agent step, with its Run agent step and its two branches. */
export function readAgent(
  reading: Reading,
  step: DocumentNode,
  instructions: Expression | undefined,
  readHandler: HandlerReader,
): Converse {
  const tools = new Map<string, Tool>();
  for (const node of step.get('functions').items) {
    const tool = readFunction(reading, node, readHandler);
    const message = `The step has two functions called \`${tool.name}\`.`;
    if (tools.has(tool.name)) report(reading, 'duplicate-name', node.at, message, 'Rename one.');
    else tools.set(tool.name, tool);
  }
  const node = step.get('instructions').exists ? step.get('instructions') : step.get('message');
  const stays = step.get('conversationalBranch').text !== 'Continue';
  return {
    kind: 'converse',
    at: step.at,
    prepare: instructions
      ? [{ kind: 'prompt', text: instructions, ...textNode(reading, node, instructions) }]
      : [],
    tools: [...tools.values()],
    ...(stays && { stays }),
    ...assuming('agent-instructions', 'agent-links'),
  };
}
