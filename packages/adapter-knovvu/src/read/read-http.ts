import { assign, type CallAction, type DocumentNode, type Expression, type NamedValue } from '@botferry/core';
import { type Reader, readTarget, readText } from './reader.ts';

function readFields(reader: Reader, node: DocumentNode): Expression {
  if (node.kind === 'scalar') return readText(reader, node);
  return {
    kind: 'record',
    fields: [...node.entries].map(([name, value]) => ({ name, value: readText(reader, value) })),
  };
}

export const REQUEST_PARTS = ['url', 'headers', 'body'];

/** A body's fields are inputs of their own, which is what a service on any other platform takes. */
function spreadBody(part: NamedValue): NamedValue[] {
  const fields = part.name === 'body' && part.value.kind === 'record' ? part.value.fields : [];
  return fields.length > 0 && !fields.some(({ name }) => REQUEST_PARTS.includes(name)) ? fields : [part];
}

/** The request's parts are the action's inputs. Nothing says what the service answers, so it declares no outputs. */
export function readHttp(reader: Reader, node: DocumentNode): CallAction {
  const action = node.get('action').text ?? node.get('name').text ?? node.get('output').text ?? 'HTTP';
  const parts: NamedValue[] = REQUEST_PARTS.filter((name) => node.get(name).exists).map((name) => ({
    name,
    value: readFields(reader, node.get(name)),
  }));
  const inputs = parts.flatMap(spreadBody);
  const method = node.get('method').text ?? 'GET';
  const url = node.get('url').text ?? '';
  const declared = reader.actions.get(action) ?? {
    name: action,
    at: node.at,
    description: `${method} ${url}`,
    inputs: [],
    outputs: [],
  };
  reader.actions.set(action, declared);
  for (const { name, value } of inputs) {
    if (declared.inputs.some((input) => input.name === name)) continue;
    declared.inputs.push({ name, type: { kind: value.kind === 'record' ? 'record' : 'text' } });
  }
  const output = readTarget(reader, node.get('output'));
  const then = output
    ? [assign(output, { kind: 'given', name: 'result' }, { at: node.get('output').at })]
    : [];
  return { kind: 'call', action, inputs, then, at: node.at, own: { method }, assumes: ['knovvu-http'] };
}
