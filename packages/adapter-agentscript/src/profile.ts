import { type NamingRule, type Profile, PYTHON_PRINT } from '@botferry/core/adapter';
import { APEX_WORDS } from './apex/words.ts';
import {
  LINKED_SOURCES,
  MAX_NAME,
  PYTHON_WORDS,
  REFUSED_BY_ORGS,
  REFUSED_PARAMETERS,
  STATEMENT_WORDS,
  TYPE_WORDS,
} from './vocabulary.ts';

/** A Salesforce developer name: no `__`, and no `_` at either end. The compiler owns one prefix. */
function developerName(reserved: string[]): NamingRule {
  const pattern = '^(?!AgentScriptInternal)[A-Za-z](_?[A-Za-z0-9])*$';
  return { pattern, maxLength: MAX_NAME, reserved, caseless: true, style: 'snake' };
}

const NOT_FOR_SUBAGENTS = 'mutable linked with to available and or not is True False None'.split(' ');

/** An action's parameters, and the fields of their records, become Apex variables. */
const NOT_FOR_APEX = [...PYTHON_WORDS, ...APEX_WORDS, ...REFUSED_PARAMETERS];

export const profile: Profile = {
  names: {
    variable: {
      ...developerName([...STATEMENT_WORDS, ...TYPE_WORDS, ...PYTHON_WORDS, ...REFUSED_BY_ORGS]),
      binding: true,
    },
    field: developerName(NOT_FOR_APEX),
    record: { pattern: '^[^]*$', style: 'pascal' },
    parameter: developerName([...STATEMENT_WORDS, ...TYPE_WORDS, ...NOT_FOR_APEX]),
    flow: developerName([...STATEMENT_WORDS, ...NOT_FOR_SUBAGENTS]),
    step: developerName([]),
    action: developerName(STATEMENT_WORDS),
    tool: developerName(STATEMENT_WORDS),
  },
  rules: {
    truth: ['empty'],
    arithmetic: ['strict'],
    order: ['strict'],
    equality: ['deep'],
    member: ['strict'],
    print: PYTHON_PRINT,
    absentIsNull: true,
  },
  variables: {
    types: ['text', 'number', 'boolean', 'date', 'record', 'list'],
    records: 'whole',
    typedStructures: true,
    sources: ['initial', 'bound'],
    boundPaths: `^(${LINKED_SOURCES.join('|')})\\.\\w+$`,
    initialText: "^[^'\\\\\n\r]*$",
    lifetimes: ['conversation'],
    builtIns: {
      lastMessage: { name: 'user_input', writable: false },
    },
    boundRead: 'start',
    boundRoles: { conversationId: 'MessagingSession.Id' },
    userStore: true,
    privacy: [],
  },
  requests: { sees: 'status', inCode: true },
  compute: {
    stubs: true,
    expressions: [
      'member',
      'arithmetic',
      'negate',
      'order',
      'equality',
      'truthy',
      'not',
      'logical',
      'conditional',
      'template',
      'builtIn',
    ],
    operators: ['+', '-'],
    builtIns: ['length', 'min', 'max'],
    statements: [],
    functions: 'helpers',
    catches: 'nothing',
    inputs: 'expression',
  },
  text: { embeds: 'expression', relayed: true },
  // Salesforce lists `require_user_confirmation` as having no effect, so the bot has to ask by itself.
  control: {
    style: 'turns',
    phrases: true,
    triggers: ['greeting'],
    model: { guards: true },
  },
};
