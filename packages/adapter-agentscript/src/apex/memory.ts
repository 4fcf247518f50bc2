/** The place where a user's values outlast a conversation: a custom object with one record for each, and the class that reads and writes it. */
import {
  type Action,
  type Bot,
  declare,
  finding,
  mapBodies,
  mapStatements,
  type OutputFile,
  variable,
  type WriterContext,
} from '@botferry/core/adapter';
import { kindToWrite } from '../write/settle-kind.ts';
import { printClass } from './action-classes.ts';
import { prefixOf } from './class-names.ts';
import { type Elements, metadata } from './metadata.ts';
import type { Signatures } from './parameters.ts';
import { samplesOfType } from './samples.ts';
import { block, quote, spaced } from './syntax.ts';
import { printCheck, printValue, test } from './test-classes.ts';

const USER = 'end_user_id';

export const MEMORY_FIELDS: Record<string, Elements> = {
  Key__c: { externalId: true, label: 'Key', length: 255, type: 'Text', unique: true },
  User__c: { externalId: true, label: 'User', length: 255, type: 'Text' },
  Value__c: { label: 'Value', length: 131_072, type: 'LongTextArea', visibleLines: 3 },
};

/** The name of the object, if the agent has one. */
export const memoryOf = ({ name, actions }: Bot): string | undefined =>
  actions.some(({ remembers }) => remembers) ? `${prefixOf(name)}Memory__c` : undefined;

/** A service agent runs as one user for all, so it has to say whom it is talking to. */
export function withEndUser(bot: Bot, context: WriterContext): Bot {
  const action = bot.actions.find(({ remembers }) => remembers);
  if (!action) return bot;
  context.assume('same-user');
  if (kindToWrite(bot, context).type === 'employee') return bot;
  for (const { name, at, id = '' } of bot.variables.filter(({ remembered }) => remembered)) {
    const message = `Salesforce tells a service agent who the user is only in a messaging session. In a preview, a call or the Agent API, ${name} starts afresh each time.`;
    const remedy = `Use a messaging channel, or give ${USER} another source in the script.`;
    context.note(
      finding('warning', 'needs-messaging-session', context.sourceNode(id)?.at ?? at, message, remedy),
    );
  }
  const name = context.freshVariable(USER);
  const type = { kind: 'text' } as const;
  const bound = { path: 'MessagingSession.MessagingEndUserId', read: 'start' } as const;
  const calling = mapBodies(bot, (body) =>
    mapStatements(body, (node) =>
      node.kind === 'call' && node.action === action.name
        ? { ...node, inputs: [...node.inputs, { name: USER, value: variable(name) }] }
        : node,
    ),
  );
  return {
    ...calling,
    variables: [...bot.variables, declare(name, type, { bound, writers: [], implied: true })],
    actions: bot.actions.map((one) =>
      one === action ? { ...one, inputs: [...one.inputs, { name: USER, type }] } : one,
    ),
  };
}

export function memoryFiles(object: string): OutputFile[] {
  const text = metadata('CustomObject', {
    deploymentStatus: 'Deployed',
    label: 'Remembered value',
    nameField: { label: 'Variable', type: 'Text' },
    pluralLabel: 'Remembered values',
    sharingModel: 'Private',
  });
  return [
    { path: `objects/${object}/${object}.object-meta.xml`, text },
    ...Object.entries(MEMORY_FIELDS).map(([fullName, field]) => ({
      path: `objects/${object}/fields/${fullName}.field-meta.xml`,
      text: metadata('CustomField', { fullName, ...field }),
    })),
  ];
}

/** Each value with the name that it is stored under, which no rule for Apex's names has changed. */
function valuesOf(bot: Bot, signatures: Signatures, { function: played, inputs, outputs }: Action) {
  const { parameters = [] } = bot.functions.find(({ name }) => name === played) ?? {};
  return outputs.map(({ name, type }, index) => ({
    key: parameters[index + 1]?.name ?? name,
    input: inputs[index + 1]?.name,
    output: name,
    type: signatures.typeOf(type) ?? 'String',
    sample: samplesOfType(type, [], bot.records)[0],
  }));
}

export function printMemory(bot: Bot, signatures: Signatures, name: string, action: Action): string[] {
  const [object, values] = [memoryOf(bot), valuesOf(bot, signatures, action)];
  const saved = `request.${action.inputs[0]?.name}`;
  const user = action.inputs[values.length + 1];
  const compute = block('private static Result compute(Request request)', [
    'Map<String, String> held = new Map<String, String>();',
    ...values.map(({ key, input }) => `held.put(${quote(key)}, JSON.serialize(request.${input}));`),
    ...(user ? ['// Without a messaging session, as in a preview, nothing is kept.'] : []),
    `String userId = ${user ? `request.${user.name}` : 'UserInfo.getUserId()'};`,
    `if (userId != null && ${saved} == null) load(userId, held);`,
    `if (userId != null && ${saved} != null) save(userId, ${saved}.split(','), held);`,
    'Result result = new Result();',
    ...values.map(
      ({ key, output, type }) =>
        `result.${output} = (${type}) JSON.deserialize(held.get(${quote(key)}), ${type}.class);`,
    ),
    'return result;',
  ]);
  const load = block('private static void load(String userId, Map<String, String> held)', [
    `List<${object}> rows = [`,
    `    SELECT Name, Value__c FROM ${object} WHERE User__c = :userId`,
    '];',
    ...block(`for (${object} row : rows)`, ['held.put(row.Name, row.Value__c);']),
  ]);
  const save = block(
    'private static void save(String userId, List<String> names, Map<String, String> held)',
    [
      `List<${object}> rows = new List<${object}>();`,
      ...block('for (String name : names)', [
        `${object} row = new ${object}();`,
        "row.Key__c = userId + ' ' + name;",
        'row.User__c = userId;',
        'row.Name = name;',
        'row.Value__c = held.get(name);',
        'rows.add(row);',
      ]),
      'upsert rows Key__c;',
    ],
  );
  return printClass(signatures, name, action, ['request'], [compute, load, save]);
}

export function printMemoryTest(bot: Bot, signatures: Signatures, name: string, action: Action): string[] {
  const values = valuesOf(bot, signatures, action);
  const user = action.inputs[values.length + 1]?.name;
  const running = (request: string): string => `${name}.run(new List<${name}.Request>{ ${request} })`;
  const requestOf = (request: string): string[] => [
    `${name}.Request ${request} = new ${name}.Request();`,
    ...(user ? [`${request}.${user} = 'one';`] : []),
  ];
  const lines = [
    ...requestOf('saving'),
    `saving.${action.inputs[0]?.name} = ${quote(values.map(({ key }) => key).join(','))};`,
    ...values.map(({ input, type, sample }) => `saving.${input} = ${printValue(type, sample)};`),
    `${running('saving')};`,
    ...requestOf('loading'),
    `${name}.Result result = ${running('loading')}[0];`,
    ...values.map(({ output, type, sample }) => printCheck(type, sample, `result.${output}`)),
    ...(user
      ? [`loading.${user} = 'another';`, `Assert.isNull(${running('loading')}[0].${values[0]?.output});`]
      : []),
  ];
  return ['@IsTest', ...block(`private class ${name}Test`, spaced([test('loadsWhatThatUserSaved', lines)]))];
}
