import {
  concealSettings,
  type Expression,
  holdsSecret,
  isCredentialName,
  type Json,
  literal,
  member,
  type Position,
  type Role,
  recordOf,
  type Statement,
  type Variable,
} from '@botferry/core/adapter';
import { field, plain } from '../syntax/json.ts';
import { entityVariable, hasPlainEntities } from './entities.ts';
import { any, choose, constant, equal, orElse } from './forms.ts';
import { callHelper } from './functions.ts';

import { hasKnowledge, knowledgeAnswer, QNA_MATCH } from './knowledge.ts';
import { warnOfBareName } from './mistakes.ts';
import {
  type Dialog,
  type Namespace,
  type Reading,
  remember,
  type Scope,
  unsupported,
  use,
} from './reading.ts';

import { recognized } from './recognizers.ts';
import { ancestorsOf } from './stack.ts';
import { markNumber } from './swallow.ts';

export type Reached = Expression | Namespace;

const SCOPES = new Set([
  'user',
  'conversation',
  'dialog',
  'turn',
  'settings',
  'this',
  'class',
  'dialogclass',
  'dialogcontext',
]);
/** Parts of a scope whose keys are variables too. */
const NESTED = new Set([
  'dialog.foreach',
  'turn.activity',
  'turn.recognized',
  'turn.recognized.entities',
  'turn.recognized.intents',
  'turn.dialogevent',
]);
const ROLES = new Map<string, [string, Role]>([
  ['turn.activity.text', ['turn.activity.text', 'lastMessage']],
  ['turn.activity.channelid', ['turn.activity.channelId', 'channel']],
  ['turn.activity.locale', ['turn.locale', 'language']],
  ['turn.locale', ['turn.locale', 'language']],
]);
/** What the runtime keeps about its own work. */
const BOOKKEEPING =
  /^(?:dialog\.(?:eventcounter|lastintent|lastevent|_adaptive|_tracker|retries)|turn\.repeatedids)$/;
const ACTIVITY_KEYS = [
  'membersAdded',
  'membersRemoved',
  'channelData',
  'localTimestamp',
  'localTimezone',
  'replyToId',
  'serviceUrl',
];
/** What a greeting carries unless the host says otherwise. */
const ACTIVITY_DEFAULTS = new Map<string, Json>([
  ['membersadded', [{ id: 'user1', name: 'User1' }]],
  ['from', { id: 'user1', name: 'User1' }],
  ['recipient', { id: 'bot', name: 'Bot' }],
]);

export const namespace = (path: string): Namespace => ({ kind: 'namespace', path });

export function roleVariable(reading: Reading, name: string, role: Role): Expression {
  const kind = role === 'confidence' ? 'number' : role === 'entities' ? 'record' : 'text';
  return use(reading, name, { role, builtIn: true, lifetime: 'turn', type: { kind } });
}

export const lastMessage = (reading: Reading): Expression =>
  roleVariable(reading, 'turn.activity.text', 'lastMessage');

/** A variable of the runtime's own, which the lowering has to keep up. */
export function turnVariable(reading: Reading, key: string): Expression {
  return use(reading, `turn.${key}`, { lifetime: 'turn', implied: true });
}

/** Whether the dialog ends whenever it runs out of actions. */
export const alwaysEnds = ({ node }: Dialog): boolean =>
  /^=?true$/.test(String(field(node, 'autoEndDialog')?.value ?? true));

/** The root's flow ends with each turn that leaves it idle, so a root that stays keeps its memory until that is cleared. */
export function dialogVariable(
  reading: Reading,
  dialog: Dialog,
  key: string,
  more: Partial<Variable> = {},
): Expression {
  const prefix = prefixOf(dialog);
  const spelt = noteKey(reading, prefix, key);
  return use(
    reading,
    `${prefix}.${spelt}`,
    dialog.isRoot
      ? { ...more, lifetime: alwaysEnds(dialog) ? 'pass' : 'conversation' }
      : { ...more, lifetime: 'call', flow: dialog.name },
  );
}

/** `this.turnCount` of the dialog's running input. */
export const turnCount = (reading: Reading, dialog: Dialog): Expression =>
  dialogVariable(reading, dialog, '_turnCount', { implied: true });

/** A part of memory in which the bot writes to computed keys is one record, since its keys cannot be listed. */
export function asOneRecord(path: string, scope: Scope): Expression | undefined {
  const { reading, dialog } = scope;
  if (!reading.facts.used.has(`computed ${path === 'dialog' ? dialog.name : path}`)) return undefined;
  if (path === 'dialog') return dialogVariable(reading, dialog, '_all');
  return path === 'user' || path === 'conversation'
    ? use(reading, path, { lifetime: path, at: dialog.node.at })
    : undefined;
}

const prefixOf = (dialog: Dialog): string => (dialog.isRoot ? 'dialog' : dialog.name);

export function dialogKeys(reading: Reading, dialog: Dialog): string[] {
  const keys = [...(reading.facts.keys.get(prefixOf(dialog))?.values() ?? [])];
  return reading.facts.used.has(`computed ${dialog.name}`) ? keys.filter((key) => /^_|\./.test(key)) : keys;
}

export function clearDialog(reading: Reading, dialog: Dialog, at: Position): Statement[] {
  return dialogKeys(reading, dialog).map((key) => ({
    kind: 'clear',
    target: dialogVariable(reading, dialog, key),
    at,
    implied: true,
  }));
}

function noteKey(reading: Reading, path: string, key: string): string {
  const keys = reading.facts.keys.get(path) ?? new Map<string, string>();
  reading.facts.keys.set(path, keys);
  if (!keys.has(key.toLowerCase())) keys.set(key.toLowerCase(), key);
  return keys.get(key.toLowerCase()) ?? key;
}

/** A bare name: a parameter, a scope or a shorthand. Any other holds nothing. */
export function reachName(name: string, scope: Scope, at: Position): Reached {
  const lower = name.toLowerCase();
  const found = scope.locals.get(lower);
  if (found) return found;
  if (SCOPES.has(lower)) return namespace(lower);
  if (name.startsWith('$')) return reachKey(namespace('dialog'), name.slice(1), scope, at);
  if (name.startsWith('%')) return reachKey(namespace('class'), name.slice(1), scope, at);
  if (name.startsWith('#')) return namespace(name);
  if (name.startsWith('@@')) return reachKey(namespace('turn.recognized.entities'), name.slice(2), scope, at);
  if (name.startsWith('@')) return firstEntity(name.slice(1), scope);
  scope.reading.facts.used.add('unknown name');
  if (!scope.isGuess) warnOfBareName(name, scope, at);
  return literal();
}

function entity(name: string, { reading }: Scope): Expression {
  reading.facts.used.add(`@${name.toLowerCase()}`);
  return member(recognized(reading, 'entities'), name, 'caseless');
}

function firstEntity(name: string, scope: Scope): Expression {
  const { reading, dialog, inTrigger } = scope;
  const own = (): Expression => {
    if (!hasPlainEntities(reading)) return callHelper('firstEntity', [entity(name, scope)], scope);
    reading.facts.used.add(`@${name.toLowerCase()}`).add('recognized entities').add('reads recognition');
    return entityVariable(reading, noteKey(reading, '@', name));
  };
  if (name.toLowerCase() !== 'answer' || inTrigger) return own();
  if (dialog.triggers.has(QNA_MATCH)) return knowledgeAnswer(reading);
  return hasKnowledge(reading) ? orElse(knowledgeAnswer(reading), own()) : own();
}

const score = ({ reading }: Scope): Expression =>
  markNumber(orElse(recognized(reading, 'score'), literal(1)));

/** A cross-trained recogniser gives `_Interruption` for an intent that belongs to a dialog below. */
function namesFor(intent: string, dialog: Dialog): string[] {
  if (intent !== '_Interruption') return [intent];
  const events = [...ancestorsOf(dialog)].flatMap(({ triggers }) => [...triggers.keys()]);
  const names = events
    .filter((event) => !dialog.triggers.has(event))
    .flatMap((event) => /^intent:(?!None$)(.*)/.exec(event)?.[1] ?? []);
  return names.length > 0 ? [...new Set(names)] : [intent];
}

const ifIntent = (path: string, value: Expression, scope: Scope): Expression =>
  scope.intent === path.slice(1)
    ? value
    : choose(
        any(
          ...namesFor(path.slice(1), scope.dialog).map((name) =>
            equal(recognized(scope.reading, 'intent'), literal(name)),
          ),
        ),
        value,
        literal(),
      );

export function reachKey({ path }: Namespace, key: string, scope: Scope, at: Position): Reached {
  const { reading } = scope;
  const lower = key.toLowerCase();
  const full = `${path}.${lower}`;
  reading.facts.used.add(full).add(path);
  if (NESTED.has(full)) return namespace(full);
  if (path.startsWith('#'))
    return lower === 'score' ? markNumber(ifIntent(path, score(scope), scope)) : literal();
  if (BOOKKEEPING.test(full))
    return unsupported(
      reading,
      at,
      `${path}.${key} is the runtime's own bookkeeping, which is not modelled.`,
    );
  const role = ROLES.get(full);
  if (role) return roleVariable(reading, ...role);
  const whole = asOneRecord(path, scope);
  if (whole) return member(whole, key, 'caseless');
  switch (path) {
    case 'dialog':
      return dialogVariable(reading, scope.dialog, key, { at });
    case 'dialog.foreach':
      return dialogVariable(reading, scope.dialog, `foreach.${lower}`, { at });
    case 'user':
    case 'conversation':
    case 'turn':
      return use(reading, `${path}.${noteKey(reading, path, key)}`, { at, lifetime: path });
    case 'settings':
      return setting(noteKey(reading, path, key), reading, at);
    case 'turn.dialogevent':
      return turnVariable(reading, `dialogEvent.${noteKey(reading, path, lower)}`);
    case 'turn.activity':
      return activityField(noteKey(reading, path, lower), scope, at);
    case 'turn.recognized.intents':
      return namespace(`#${key}`);
    case 'turn.recognized.entities':
      reading.facts.used.add('@@').add(`@@${lower}`);
      return callHelper('allEntities', [entity(noteKey(reading, path, key), scope)], scope);
    case 'turn.recognized':
      if (lower === 'intent') return orElse(recognized(reading, 'intent'), literal('None'));
      if (lower === 'score') return score(scope);
      if (lower === 'text') return lastMessage(reading);
      return use(reading, `${path}.${noteKey(reading, path, key)}`, {
        at,
        lifetime: 'turn',
        writers: ['bot', 'host'],
      });
    default:
      if (full === 'this.value') return scope.candidate ?? literal();
      if (full === 'this.turncount') {
        reading.facts.used.add(`turn count ${scope.dialog.name}`);
        return markNumber(turnCount(reading, scope.dialog));
      }
      return unsupported(
        reading,
        at,
        `${path}.${key} describes the running action or dialog, which is not modelled.`,
      );
  }
}

function activityField(lower: string, scope: Scope, at: Position): Expression {
  if (lower === 'type') return literal(scope.activityType);

  const key = ACTIVITY_KEYS.find((known) => known.toLowerCase() === lower) ?? lower;
  const bound = { path: /^\w+$/.test(key) ? key : `\`${key}\``, read: 'message' } as const;
  const value = use(scope.reading, `turn.activity.${key}`, { at, builtIn: true, bound });
  if (lower === 'value' && scope.reading.root.triggers.has('activity:event'))
    return orElse({ kind: 'given', name: 'event' }, value);
  const usual = ACTIVITY_DEFAULTS.get(lower);
  return usual ? orElse(value, constant(usual)) : value;
}

/** A setting starts as `appsettings.json` has it, with a stand-in for each credential. */
function setting(key: string, reading: Reading, at: Position): Expression {
  const name = `settings.${key}`;
  if (reading.variables.has(name.toLowerCase())) return use(reading, name, {});
  const { settings } = reading.project;
  const values = remember(reading, 'settings', () => {
    const concealed = settings ? concealSettings(plain(settings)) : {};
    return new Map(
      Object.entries(concealed ?? {})
        .reverse()
        .map(([known, value]) => [known.toLowerCase(), value]),
    );
  });
  const value = values.get(key.toLowerCase());
  // On some platforms the host is the user's own front end, which must neither replace a credential nor send it elsewhere.
  const isFixed = holdsSecret(value) || /https?:\/\//.test(JSON.stringify(value ?? null));
  return use(reading, name, {
    at,
    ...(typeof value === 'string' && { type: { kind: 'text' } }),
    writers: isFixed ? [] : ['host'],
    initial: value === undefined ? undefined : constant(value),
    // Such a setting is filled in when the bot is deployed.
    sensitive: (!value && isCredentialName(key)) || undefined,
  });
}

/** A namespace as a value: a record of all the keys that the bot ever uses in it. */
export function asValue(reached: Reached, scope: Scope, at: Position): Expression {
  if (reached.kind !== 'namespace') return reached;
  const { reading } = scope;
  const { path } = reached;
  const whole = asOneRecord(path, scope);
  if (whole) return whole;
  if (path.startsWith('#')) return ifIntent(path, recordOf([['score', score(scope)]]), scope);
  if (path === 'turn.recognized.entities') {
    reading.facts.used.add('@*');
    return recognized(reading, 'entities');
  }
  if (/^(?:this|class|dialogclass|dialogcontext|turn\.recognized\.intents)$/.test(path)) {
    return unsupported(reading, at, `${path} as a whole is not modelled.`);
  }
  const fixed =
    path === 'turn.activity'
      ? ['type', 'text']
      : path === 'turn.recognized'
        ? ['text', 'intent', 'score', 'entities']
        : path === 'dialog.foreach'
          ? ['index', 'value']
          : [];
  const known =
    path === 'dialog'
      ? dialogKeys(reading, scope.dialog).filter((key) => !/^_|\./.test(key))
      : (reading.facts.keys.get(path)?.values() ?? []);
  return recordOf(
    [...new Set([...fixed, ...known])].map((key) => [
      key,
      asValue(reachKey(reached, key, scope, at), scope, at),
    ]),
  );
}
