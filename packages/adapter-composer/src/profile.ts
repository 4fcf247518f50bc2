import { BLANK_PRINT, type NamingRule, type Profile } from '@botferry/core';

const word = (style: NamingRule['style']): NamingRule => ({
  pattern: '[A-Za-z_][A-Za-z0-9_]*',
  caseless: true,
  style,
});

export const profile: Profile = {
  names: {
    variable: word('camel'),
    field: word('camel'),
    record: word('pascal'),
    flow: word('pascal'),
    step: word('pascal'),
    action: word('pascal'),
    tool: word('camel'),
  },
  rules: {
    truth: ['absent'],
    arithmetic: ['whole'],
    order: ['lenient'],
    equality: ['near'],
    member: ['caseless'],
    print: BLANK_PRINT,
    join: BLANK_PRINT,
    booleanLogic: true,
    absentIsNull: false,
  },
  variables: {
    types: ['unknown'],
    records: 'fields',
    sources: [],
    lifetimes: ['turn', 'conversation', 'user'],
    builtIns: {},
    privacy: [],
  },
  compute: {
    expressions: [],
    operators: [],
    builtIns: [],
    statements: [],
    functions: 'inline',
    catches: 'nothing',
    inputs: 'expression',
  },
  text: { embeds: 'expression' },
  control: { style: 'structured' },
};
