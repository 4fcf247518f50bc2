import { type NamingRule, type Profile, PYTHON_PRINT } from '@botferry/core';
import { LINKED_SOURCES, REFUSED_BY_ORGS, STATEMENT_WORDS, TYPE_WORDS } from './vocabulary.ts';

/** A Salesforce developer name: no `__`, and no `_` at either end. The compiler owns one prefix. */
function developerName(
  reserved: string[],
  pattern = '^(?!AgentScriptInternal)[A-Za-z](_?[A-Za-z0-9])*$',
): NamingRule {
  return { pattern, maxLength: 80, reserved, caseless: true, style: 'snake' };
}

const NOT_FOR_SUBAGENTS = 'mutable linked with to available and or not is True False None'.split(' ');

/** An action's parameter is also the name of an Apex variable. */
const NOT_FOR_APEX = `model label description abstract activate and any array as asc autonomous begin bigdecimal blob
break bulk by byte case cast catch char class commit const continue decimal default delete desc do double end enum
exception exit export extends false final finally float from global goto group having hint implements import in inner
insert instanceof int interface into join like limit loop map merge new not null nulls of on or outer override package
parallel pragma private protected public retrieve return rollback select short sobject sort static super switch
synchronized system testmethod then this throw transaction trigger true try undelete update upsert using virtual void
webservice when where while`;

const variableName = developerName([...STATEMENT_WORDS, ...TYPE_WORDS, ...REFUSED_BY_ORGS]);

export const profile: Profile = {
  names: {
    variable: variableName,
    // An object's keys can be anything, as in `@variables.order["ship to"]`.
    field: { pattern: '^[^]*$', style: 'snake' },
    record: { pattern: '^[^]*$', style: 'pascal' },
    parameter: developerName([...STATEMENT_WORDS, ...TYPE_WORDS, ...NOT_FOR_APEX.split(/\s/)]),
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
    types: ['text', 'number', 'boolean', 'date', 'datetime', 'record', 'list'],
    records: 'whole',
    sources: ['initial', 'bound'],
    boundPaths: `^(${LINKED_SOURCES.join('|')})\\.\\w+$`,
    initialText: "^[^'\\\\\n\r]*$",
    lifetimes: ['conversation'],
    builtIns: {
      lastMessage: { name: 'user_input', writable: false },
    },
    privacy: [],
  },
  compute: {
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
  control: { style: 'turns', triggers: ['greeting'], model: { guards: true, confirms: true } },
};
