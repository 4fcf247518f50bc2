import {
  type Action,
  isContentType,
  JSON_TYPE,
  namesInRequest,
  type Rename,
  type RequestJson,
  type RequestText,
  type ResultLayout,
} from '@botferry/core/adapter';
import { printClass, writeOutput } from '../action-classes.ts';
import { plain } from '../operators.ts';
import type { Signatures } from '../parameters.ts';
import { inAddress } from '../support/http.ts';
import { block, indent, numeral, quote } from '../syntax.ts';
import { convert } from '../types.ts';
import { callSupport, createMethod, createUnit, type Method, type Project, useSupport } from '../unit.ts';
import { decodedLogin } from './credential-files.ts';
import { type Credentials, credentialField, type Route } from './credentials.ts';

/** An action that makes a request, with all that its class and its test are printed from. */
export interface Callout extends Route, Partial<ResultLayout> {
  name: string;
  action: Action;
  credentials: Credentials;
  /** The action's name in the source, which a failure's message has. */
  sourceName: string;
  /** The keys that the agent spells differently from the service. */
  keys: readonly Rename[];
}

interface Printer {
  callout: Callout;
  signatures: Signatures;
  method: Method;
}

/** In milliseconds. Apex would give up after ten seconds. */
const TIMEOUT = 60_000;

export const mergeField = (credentials: Credentials, secret: string): string =>
  `{!${credentialField(credentials, secret)}}`;

/** The secrets that the class reads from the custom setting. */
export function storedSecrets({ credential, request, login = [] }: Route): string[] {
  const url = [...login, ...request.url];
  return namesInRequest(credential ? { ...request, url, headers: [], body: undefined } : { ...request, url })
    .secrets;
}

const support = ({ method }: Printer, name: string, ...args: string[]): string =>
  `${useSupport(method, name)}(${args.join(', ')})`;

function inputType({ callout, signatures }: Printer, input: string): string {
  const field = callout.action.inputs.find(({ name }) => name === input);
  return (field && signatures.typeOf(field.type)) ?? 'String';
}

const plainInput = (printer: Printer, input: string): string =>
  convert(printer.method, plain(`request.${input}`, inputType(printer, input)), 'Object').text;

function printText(printer: Printer, parts: RequestText, merges: boolean): string {
  const { credentials } = printer.callout;
  const terms: (string | { code: string })[] = [];
  for (const part of parts) {
    const last = terms.at(-1);
    if (typeof part === 'string' || ('secret' in part && merges)) {
      const text = typeof part === 'string' ? part : mergeField(credentials, part.secret);
      if (typeof last === 'string') terms[terms.length - 1] = last + text;
      else terms.push(text);
    } else {
      const place =
        'input' in part ? `request.${part.input}` : `secrets.${credentials.stored.get(part.secret)}`;
      const isText = !('input' in part) || inputType(printer, part.input) === 'String';
      terms.push({
        code: isText ? `(${place} ?? '')` : support(printer, 'orBlank', plainInput(printer, part.input)),
      });
    }
  }
  return terms.map((term) => (typeof term === 'string' ? quote(term) : term.code)).join(' + ') || "''";
}

function renamed(printer: Printer, code: string, from: keyof Rename, to: keyof Rename): string {
  const pairs = printer.callout.keys.map((key) => `${quote(key[from])} => ${quote(key[to])}`);
  return pairs.length > 0
    ? support(printer, 'renameKeys', code, `new Map<String, String>{ ${pairs.join(', ')} }`)
    : code;
}

/** A field that holds nothing is left out. */
function printJson(printer: Printer, node: RequestJson, isField = false): string {
  const collection = (type: string, items: string[]): string =>
    `new ${type}${items.length > 0 ? `{ ${items.join(', ')} }` : '()'}`;
  if ('text' in node) return printText(printer, node.text, !!printer.callout.credential);
  if ('value' in node) return typeof node.value === 'number' ? numeral(node.value) : String(node.value);
  if ('items' in node)
    return collection(
      'List<Object>',
      node.items.map((item) => printJson(printer, item)),
    );
  if ('fields' in node)
    return collection(
      'Map<String, Object>',
      node.fields.map(({ name, value }) => `${quote(name)} => ${printJson(printer, value, true)}`),
    );
  const { type = { kind: 'text' } } =
    printer.callout.action.inputs.find(({ name }) => name === node.input) ?? {};
  const isJson = node.json || !printer.signatures.typeOf(type);
  const text = isJson
    ? support(printer, 'parseJson', `request.${node.input}`)
    : plainInput(printer, node.input);
  const hasKeys = node.json || type.kind === 'record' || type.kind === 'list';
  const value = hasKeys ? renamed(printer, text, 'target', 'source') : text;
  return isField ? support(printer, 'orUnset', value) : value;
}

/** Where Salesforce fills in merge fields, no input may add one. */
function guarded(printer: Printer, code: string, merges: boolean | undefined): string {
  const bare = code.replace(/'(?:\\.|[^'\\])*'/g, '');
  if (!merges || !bare.includes('request.')) return code;
  return support(printer, 'withMergeFields', code, String(code.split('{!').length - 1));
}

function printEndpoint(printer: Printer): string {
  const { credential, request } = printer.callout;
  const url = credential ? [`callout:${credential.name}`, ...request.url] : request.url;
  return url.every((part) => typeof part === 'string')
    ? quote(inAddress(url.join('')))
    : support(printer, 'inAddress', printText(printer, url, false));
}

function printBody(printer: Printer): string[] {
  const { credential, request } = printer.callout;
  const { body, headers } = request;
  // Apex leaves the length out, which some services refuse.
  if (!body) return /^P/i.test(request.method) ? ["call.setHeader('Content-Length', '0');"] : [];
  const value = printJson(printer, 'text' in body ? body : body.json);
  const text = guarded(
    printer,
    'text' in body ? value : support(printer, 'orBlank', value),
    credential?.mergesBody,
  );
  const type = headers.some(({ name }) => isContentType(name))
    ? []
    : [`call.setHeader('Content-Type', '${JSON_TYPE}');`];
  if ('json' in body && ('fields' in body.json || 'items' in body.json))
    return [...type, `call.setBody(${text});`];
  return [`String body = ${text};`, ...block('if (body.length() > 0)', [...type, 'call.setBody(body);'])];
}

function printRequest(printer: Printer): string[] {
  const { credential, request, login } = printer.callout;
  const header = (name: string, value: string): string =>
    `call.setHeader(${quote(name)}, ${guarded(printer, value, credential?.mergesHeaders)});`;
  const basic =
    login &&
    `'Basic ' + EncodingUtil.base64Encode(Blob.valueOf(${printText(printer, decodedLogin(login), false)}))`;
  return [
    'HttpRequest call = new HttpRequest();',
    `call.setMethod(${quote(request.method.toUpperCase())});`,
    `call.setEndpoint(${printEndpoint(printer)});`,
    `call.setTimeout(${TIMEOUT});`,
    ...(basic ? [`call.setHeader('Authorization', ${basic});`] : []),
    ...request.headers.map(({ name, value }) => header(name, printText(printer, value, !!credential))),
    ...printBody(printer),
    'return call;',
  ];
}

const tryCatch = (body: string[], type: string, handler: string[]): string[] => [
  'try {',
  ...indent(body),
  `} catch (${type} error) {`,
  ...indent(handler),
  '}',
];

function printSend(printer: Printer, build: string): string[] {
  const { request, sourceName } = printer.callout;
  const sent = `new Http().send(${build})`;
  const answer =
    request.gives === 'body'
      ? support(printer, 'successOf', sent, quote(sourceName))
      : support(printer, 'responseOf', sent);
  const hides = storedSecrets(printer.callout).length > 0;
  if (!hides && request.noResponse === undefined) return [`return ${answer};`];
  const cause = hides ? "'The service gave no response.'" : 'error.getMessage()';
  const missing = `new Map<String, Object>{ 'status' => ${request.noResponse}, 'reason' => null, 'headers' => new Map<String, Object>(), 'body' => ${cause} }`;
  return tryCatch([`return ${answer};`], 'CalloutException', [
    ...(hides ? ["// Salesforce's own message can quote the address, and with it a secret."] : []),
    `return ${request.noResponse === undefined ? support(printer, 'fail', cause) : missing};`,
  ]);
}

function printCompute(printer: Printer, send: string): string[] {
  const { callout, method, signatures } = printer;
  const { action, whole, failure } = callout;
  const answer = plain('answer', 'Object');
  const isDone = ({ name, implied }: Action['outputs'][number]): boolean => !!implied && name !== whole;
  const outputs = action.outputs.filter(({ name }) => name !== failure);
  const stores = outputs.map((field) => {
    const value =
      field.name === whole
        ? answer
        : callSupport(method, 'fieldOf', answer, plain(quote(field.name), 'String'));
    const type = field.name === whole ? undefined : signatures.typeOf(field.type);
    return `result.${field.name} = ${isDone(field) ? 'true' : writeOutput(method, type, value)};`;
  });
  const work = [
    outputs.every(isDone) ? `${send};` : `Object answer = ${renamed(printer, send, 'source', 'target')};`,
    ...stores,
  ];
  return [
    'Result result = new Result();',
    ...(failure ? tryCatch(work, 'Exception', [`result.${failure} = error.getMessage();`]) : work),
    'return result;',
  ];
}

export function printCallout(project: Project, callout: Callout): string[] {
  const { signatures } = project;
  const { name, action, credentials } = callout;
  const printer = { callout, signatures, method: createMethod(project, createUnit(name, [])) };
  const [parameter, argument] = action.inputs.length > 0 ? ['Request request', 'request'] : ['', ''];
  const { setting } = credentials;
  return printClass(signatures, name, action, argument ? [argument] : [], [
    storedSecrets(callout).length > 0
      ? ['@TestVisible', `private static ${setting} secrets = ${setting}.getOrgDefaults();`]
      : [],
    block(`private static Result compute(${parameter})`, printCompute(printer, `send(${argument})`)),
    block(`private static Object send(${parameter})`, printSend(printer, `build(${argument})`)),
    block(`private static HttpRequest build(${parameter})`, printRequest(printer)),
  ]);
}
