/** Made-up platforms that differ in their values alone. Each can wait, speak and jump anywhere. */
import { BLANK_PRINT, ECMASCRIPT_PRINT, PYTHON_PRINT } from '../../model/build.ts';
import { ECMASCRIPT_COMPUTE, type NamingRule, type Profile } from '../../profile.ts';

const WORD: NamingRule = {
  pattern: '^[A-Za-z]\\w*$',
  reserved: ['class'],
  caseless: true,
  maxLength: 40,
  style: 'snake',
};

/** Untyped, with ECMAScript for its code and paths in its texts. */
const scripted: Profile = {
  names: { variable: WORD, field: WORD, record: WORD, flow: WORD, step: WORD, action: WORD, tool: WORD },
  rules: {
    truth: ['scalar'],
    arithmetic: ['coerce'],
    order: ['coerce'],
    equality: ['identical', 'coerce'],
    member: ['open', 'optional'],
    print: BLANK_PRINT,
    join: ECMASCRIPT_PRINT,
    absentIsNull: false,
  },
  variables: {
    types: ['text', 'number', 'integer', 'boolean', 'date', 'record', 'list', 'unknown'],
    records: 'fields',
    sources: [],
    lifetimes: ['conversation'],
    builtIns: {},
    privacy: [],
  },
  compute: ECMASCRIPT_COMPUTE,
  text: { embeds: 'path' },
  control: {
    style: 'structured',
    triggers: ['greeting', 'intent', 'event'],
    calls: 'full',
    ask: { expects: ['text', 'integer'], features: [] },
    model: { guards: true, updates: true, stays: true },
  },
};

export const PROFILES = {
  scripted,
  /** Converts whatever it stores. */
  typed: {
    ...scripted,
    rules: { ...scripted.rules, absentIsNull: true },
    variables: { ...scripted.variables, coerces: true, privacy: ['sensitive'] },
    compute: { ...ECMASCRIPT_COMPUTE, catches: 'anything' },
  },
  /** Has only scalars. */
  flat: {
    ...scripted,
    variables: {
      ...scripted.variables,
      types: ['text', 'number', 'boolean'],
      records: 'flat',
      sources: ['fallback'],
      privacy: ['substitute'],
    },
    compute: { ...ECMASCRIPT_COMPUTE, inputs: 'variable' },
    text: { embeds: 'variable' },
  },
  /** Computes little, strictly, and leaves the rest to helper actions. */
  strict: {
    ...scripted,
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
      ...scripted.variables,
      types: ['text', 'number', 'boolean', 'date', 'record', 'list'],
      records: 'whole',
      typedStructures: true,
      sources: ['initial'],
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
      builtIns: ['length'],
      statements: [],
      functions: 'helpers',
      catches: 'nothing',
      inputs: 'expression',
    },
    text: { embeds: 'expression' },
  },
  /** Has rich expressions, but no functions and no way to catch. */
  inline: {
    ...scripted,
    rules: {
      truth: ['absent'],
      arithmetic: ['whole'],
      order: ['lenient'],
      equality: ['near'],
      member: ['caseless'],
      print: BLANK_PRINT,
      join: BLANK_PRINT,
      absentIsNull: true,
    },
    compute: {
      ...ECMASCRIPT_COMPUTE,
      expressions: ECMASCRIPT_COMPUTE.expressions.filter((kind) => kind !== 'apply'),
      statements: ['clear', 'editList', 'evaluate', 'while'],
      functions: 'inline',
      catches: 'nothing',
    },
    text: { embeds: 'expression' },
  },
} satisfies Record<string, Profile>;
