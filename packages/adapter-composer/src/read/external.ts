import {
  type Action,
  builtIn,
  type Expression,
  literal,
  member,
  type NamedValue,
  type Statement,
} from '@botferry/core';
import { field, type JsonNode, kindOf, membersOf, textField } from '../syntax/json.ts';
import { manual } from './actions.ts';
import { record } from './forms.ts';
import { onPlace, placeField, valueProperty } from './properties.ts';
import { type ActionReader, type Block, claim, remember } from './reading.ts';

const RESULT: Expression = { kind: 'given', name: 'result' };

/** Calls with one name and target share an action, which has all of their inputs. */
function declareAction(
  wish: string,
  target: string | undefined,
  inputs: NamedValue[],
  node: JsonNode,
  { reading }: Block,
): string {
  const action = remember(reading, `action ${wish} ${target}`, (): Action => {
    const names = remember(reading, 'action names', () => new Set<string>());
    const made = { name: claim(names, wish), target, inputs: [], outputs: [], at: node.at };
    reading.bot.actions.push(made);
    return made;
  });
  const known = new Set(action.inputs.map(({ name }) => name));
  for (const { name } of inputs)
    if (!known.has(name)) action.inputs.push({ name, type: { kind: 'unknown' } });
  return action.name;
}

const storeResult = (target: Expression | undefined, value: Expression, node: JsonNode): Statement[] =>
  target ? [onPlace({ kind: 'set', target, value, at: node.at, implied: true })] : [];

/** A value that reads nothing but settings belongs to the connection, not to one call. */
const isFixed = (node: JsonNode | undefined): boolean =>
  !/^=|\$\{/.test(
    String(node?.value).replace(/\$\{\s*settings(?:\.\w+)+\s*\}|^=\s*settings(?:\.\w+)+\s*$/g, ''),
  );

/** The action's result is the response's content. A failure is no error in Composer, only another status. */
export const httpRequest: ActionReader = (node, block) => {
  if (/^activit/i.test(textField(node, 'responseType') ?? ''))
    return manual(node, block, 'A request whose response is sent on as activities is not modelled.');
  const url = field(node, 'url');
  const body = field(node, 'body');
  const headers = membersOf(field(node, 'headers')).filter(([, value]) => !isFixed(value));
  const fields =
    body?.value instanceof Map ? membersOf(body) : body && body.value !== '' ? [['body', body] as const] : [];
  const inputs = [
    ...(isFixed(url) ? [] : [{ name: 'url', value: valueProperty(url, block) }]),
    ...(headers.length > 0
      ? [
          {
            name: 'headers',
            value: record(headers.map(([key, value]) => [key, valueProperty(value, block)])),
          },
        ]
      : []),
    ...fields.map(([name, value]) => ({ name, value: valueProperty(value, block) })),
  ];
  const address = String(url?.value ?? '');
  const lastWord = address
    .replace(/\$\{[^}]*\}|\?.*/g, '')
    .match(/[a-z]\w*/gi)
    ?.at(-1);
  const title = textField(field(node, '$designer'), 'name');
  const wish = (title && /^[\w-]+$/.test(title) ? title : lastWord) ?? 'request';
  const action = declareAction(wish, address || undefined, inputs, node, block);
  const place = placeField(node, 'resultProperty', block, 'turn.results');
  const response = (status: number, reason: string, content: Expression): Statement[] =>
    storeResult(
      place,
      record([
        ['headers', record([])],
        ['statusCode', literal(status)],
        ['reasonPhrase', literal(reason)],
        ['content', content],
      ]),
      node,
    );
  const call: Statement = {
    kind: 'call',
    action,
    inputs,
    then: response(200, 'OK', RESULT),
    at: node.at,
    assumes: ['http-outcome'],
  };
  const message = member({ kind: 'given', name: 'error' }, 'message', 'optional');
  // The content is the failure's own text, without the words that the runtime puts before it.
  const handler = response(
    500,
    'Internal Server Error',
    builtIn('slice', message, literal(`${action} failed: `.length)),
  );
  const known = inputs.every(({ value }) => ['literal', 'variable'].includes(value.kind));
  if (known) return [{ kind: 'try', body: [call], handler, at: node.at }];
  // An input that cannot be computed is an error, unlike a request that fails.
  const cause = member({ kind: 'given', name: 'error' }, 'cause', 'optional');
  const failed: Expression = {
    kind: 'equality',
    operator: '==',
    left: cause,
    right: literal('action'),
    rule: 'near',
  };
  const again: Statement = {
    kind: 'fail',
    message,
    at: node.at,
    implied: true,
  };
  return [
    {
      kind: 'try',
      body: [call],
      handler: [
        {
          kind: 'if',
          branches: [{ when: failed, then: handler, at: node.at, implied: true }],
          otherwise: [again],
          at: node.at,
        },
      ],
      at: node.at,
    },
  ];
};

/** A component's own action, or one that asks the channel: its properties are the inputs. */
export const externalAction: ActionReader = (node, block) => {
  const kind = kindOf(node);
  const resultKey = /^Get(?:Activity|Conversation)/.test(kind) ? 'property' : 'resultProperty';
  const inputs = membersOf(node)
    .filter(([key]) => !/^(?:\$|id$|disabled$)/.test(key) && key !== resultKey)
    .map(([name, value]) => ({ name, value: valueProperty(value, block) }));
  const action = declareAction(kind, `composer://${textField(node, '$kind')}`, inputs, node, block);
  return [
    {
      kind: 'call',
      action,
      inputs,
      then: storeResult(placeField(node, resultKey, block), RESULT, node),
      at: node.at,
      assumes: ['custom-action'],
    },
  ];
};
