/** Generative orchestration: instructions and tools. A message that starts no topic goes to the language model. */
import {
  type Converse,
  type DocumentNode,
  type Expression,
  given,
  literal,
  member,
  type NamedValue,
  namer,
  own,
  type Parameter,
  type Statement,
  type Tool,
} from '@botferry/core/adapter';
import { ANY, isStructure, modelType, TEXT } from '../powerfx/types.ts';
import { addField, declareAction, KNOWLEDGE, type Outside, outsideOf } from './actions.ts';
import type { Component } from './agent.ts';
import { titleOf } from './catalog.ts';
import { readEntity } from './entities.ts';
import { say } from './messages.ts';
import { originOf, type Scope } from './reading.ts';
import { readText, readValue } from './values.ts';
import { flagOf, isGiven, kindOf, textOf } from './yaml.ts';

export function toolAction(scope: Scope, tool: Component, node: DocumentNode): Outside {
  return {
    ...outsideOf(scope, node.get('action')),
    name: titleOf(tool),
    description: textOf(node, 'modelDescription'),
  };
}

const argument = (name: string): Expression => member(given('arguments'), name, 'optional');

function readTool(scope: Scope, component: Component, node: DocumentNode): Tool {
  const outside = toolAction(scope, component, node);
  const action = declareAction(scope, outside, node.at);
  const parameters: Parameter[] = [];
  const inputs = node.get('inputs').items.map((input): NamedValue => {
    const name = textOf(input, 'propertyName') ?? '';
    if (kindOf(input) === 'ManualTaskInput') {
      const { value, type } = readValue(scope, input.get('value'));
      addField(action.inputs, name, type);
      return { name, value };
    }
    const stated = isGiven(input.get('entity')) ? undefined : outside.inputs?.[name];
    const type = stated ?? readEntity(scope, input.get('entity'), '').type;
    const required = flagOf(input, 'shouldPromptUser', true);
    addField(action.inputs, name, type);
    parameters.push({
      name,
      type: modelType(type),
      description: textOf(input, 'description'),
      required,
      at: input.at,
    });
    const fallback = input.get('defaultValue');
    if (!isGiven(fallback)) return { name, value: argument(name) };
    return {
      name,
      value: { kind: 'coalesce', left: argument(name), right: readValue(scope, fallback, type).value },
    };
  });
  // An agent, or a server of tools, takes a task in words.
  if (inputs.length === 0 && kindOf(node.get('action')).includes('Agent')) {
    addField(action.inputs, 'task', TEXT);
    parameters.push({ name: 'task', type: { kind: 'text' }, required: true });
    inputs.push({ name: 'task', value: argument('task') });
  }
  const stated = outside.outputs && isStructure(outside.outputs) ? outside.outputs.fields : {};
  const outputs = node.get('outputs').items.flatMap((output) => textOf(output, 'propertyName') ?? []);
  const toolOutputs = Object.fromEntries(
    (outputs.length > 0 ? outputs : ['response']).map((name) => [name, own(stated, name) ?? ANY]),
  );
  for (const [name, type] of Object.entries(toolOutputs)) addField(action.outputs, name, type);
  const [condition, response] = [node.get('triggerCondition'), node.get('response')];
  const guard =
    isGiven(condition) && condition.data !== true ? readValue(scope, condition, 'condition') : undefined;
  const then =
    textOf(response, 'mode') === 'Generated'
      ? []
      : say({ ...scope, toolOutputs }, response, response.get('activity'));
  return {
    at: node.at,
    name: action.name,
    description: outside.description === undefined ? undefined : literal(outside.description),
    guard: guard && { ...originOf(condition, guard), when: guard.value },
    confirm: isGiven(node.get('confirmation')) || undefined,
    parameters,
    body: [{ at: node.get('action').at, kind: 'call', action: action.name, inputs, then }],
  };
}

function knowledgeTool(scope: Scope, { at }: Component): Tool {
  const action = declareAction(scope, KNOWLEDGE, at);
  addField(action.inputs, 'question', TEXT);
  addField(action.outputs, 'answer', TEXT);
  const inputs = [{ name: 'question', value: argument('question') }];
  return {
    at,
    name: action.name,
    description: literal(KNOWLEDGE.description),
    parameters: [{ name: 'question', type: { kind: 'text' }, required: true }],
    body: [{ at, kind: 'call', action: action.name, inputs, then: [] }],
  };
}

/** The tools of the agent, or of one of its child agents. */
export function toolsOf(scope: Scope, parent: string | undefined): Tool[] {
  const parts = scope.reading.agent.components.filter((one) => one.parent === parent && !one.turnedOff);
  const knowledge = parts.find(({ kind }) => kind === 'KnowledgeSourceConfiguration');
  const tools = parts.flatMap((one) =>
    one.kind === 'TaskDialog' && one.node ? readTool(scope, one, one.node) : [],
  );
  const nameTool = namer([]);
  return [...tools, ...(knowledge ? [knowledgeTool(scope, knowledge)] : [])].map((tool) => ({
    ...tool,
    name: nameTool(tool.name),
  }));
}

export function instructionsOf(scope: Scope, node: DocumentNode | undefined): Statement[] {
  if (!node || !isGiven(node) || node.text === '') return [];
  const text = readText(scope, node);
  return [{ ...originOf(node, text), kind: 'prompt', text: text.value }];
}

export function converse(node: DocumentNode | Component, prepare: Statement[], tools: Tool[]): Converse {
  return { kind: 'converse', at: node.at, assumes: ['orchestration'], prepare, tools };
}
