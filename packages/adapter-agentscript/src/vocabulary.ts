import type { Role, Type, TypeKind } from '@botferry/core/adapter';

export const PLATFORM = 'agentscript';

/** The most characters in any name. */
export const MAX_NAME = 80;

/** The objects that a linked variable may read. */
export const LINKED_SOURCES = ['MessagingSession', 'MessagingEndUser', 'VoiceCall'];

/** Each comes from the host's data under its own name, except the one that holds the user's message. */
export const SYSTEM_VARIABLES = new Map<string, { type: Type; role?: Role }>([
  ['user_input', { type: { kind: 'text' }, role: 'lastMessage' }],
  ['current_modality', { type: { kind: 'text' }, role: 'modality' }],
  ['current_connection', { type: { kind: 'text' }, role: 'channel' }],
  ['last_reply', { type: { kind: 'record' } }],
  ['uploaded_files', { type: { kind: 'list', of: { kind: 'record' } } }],
]);

export const KIND_OF_TYPE = new Map<string, TypeKind>([
  ['string', 'text'],
  ['id', 'text'],
  ['number', 'number'],
  ['currency', 'number'],
  ['integer', 'integer'],
  ['long', 'integer'],
  ['boolean', 'boolean'],
  ['date', 'date'],
  ['time', 'time'],
  ['datetime', 'datetime'],
  ['timestamp', 'datetime'],
  ['object', 'record'],
]);

const TYPE_OF_KIND: Record<TypeKind, string> = {
  text: 'string',
  number: 'number',
  integer: 'number',
  boolean: 'boolean',
  date: 'date',
  time: 'string',
  datetime: 'datetime',
  record: 'object',
  list: 'object',
  unknown: 'object',
};

/** Salesforce's guides report that publishing can refuse a parameter of these kinds, unless it is an `object` of this type. */
export function lightningTypeOf({ kind }: Type, target = ''): string | undefined {
  if (kind === 'integer' && !target.startsWith('flow://')) return 'lightning__integerType';
  if (kind === 'integer' || kind === 'number') return 'lightning__numberType';
  return kind === 'date'
    ? 'lightning__dateType'
    : kind === 'datetime'
      ? 'lightning__dateTimeStringType'
      : undefined;
}

/** Publishing is reported to take a parameter of one of these names for the property. */
export const REFUSED_PARAMETERS = ['model', 'label', 'description'];

/** Only an action's parameters may be `integer`. Lists do not nest. */
export function typeName(type: Type, place: 'variable' | 'parameter'): string {
  const name = (kind: TypeKind): string =>
    kind === 'integer' && place === 'parameter' ? 'integer' : TYPE_OF_KIND[kind];
  return type.kind === 'list' ? `list[${name(type.of?.kind ?? 'unknown')}]` : name(type.kind);
}

/** Words that Salesforce's parser refuses as a key. */
export const STATEMENT_WORDS = ['if', 'else', 'for', 'set', 'run', 'transition', 'collect'];
export const TYPE_WORDS = ['mutable', 'linked', 'list', ...KIND_OF_TYPE.keys()];

/** Steps compile to Python such as `state.name`, which cannot have one of these after the dot. */
export const PYTHON_WORDS =
  `False None True and as assert async await break class continue def del elif else except
finally for from global if import in is lambda nonlocal not or pass raise return try while with yield`.split(
    /\s/,
  );

/** The compiler takes these as variables, but orgs are reported to refuse them. */
export const REFUSED_BY_ORGS = ['Locale', 'Channel', 'Status', 'Origin'];

/** The compiler puts a default between single quotes and escapes nothing. */
export const CORRUPTED_IN_DEFAULT = /['\\\n\r]/;

/** What Salesforce's template engine would take for its own syntax. */
export const ENGINE_SYNTAX = /\{[{%#]/;
