import { BLANK_PRINT, builtIn, type Expression, literal, local, member, type Position } from '@botferry/core';
import { field, listField, textField } from '../syntax/json.ts';
import type { LgBody, LgTemplate } from '../syntax/lg.ts';
import type { LgText } from '../syntax/lg-text.ts';
import { reach, readExpression, readTest } from './expressions.ts';
import { calculate, choose, equal, isConstant, list, markWritten, orElse, record, text } from './forms.ts';
import { callLibrary, callRoutine, defineRoutine } from './functions.ts';
import type { Reached } from './memory.ts';
import { type Generator, splitLgName } from './project.ts';
import { leaveBehind, type Reading, remember, type Scope, unsupported } from './reading.ts';

/** As a `message`, a structure is only its text; as a `value`, it is a record. */
export type Mode = 'value' | 'message';

const MAX_INLINE_SIZE = 40;
const MAX_CALL_DEPTH = 100;

/** `en-us`, then `en`. */
function ancestry(locale: string): string[] {
  const parts = locale.toLowerCase().split('-');
  return parts.map((_, dropped) => parts.slice(0, parts.length - dropped).join('-'));
}

function filesFor(reading: Reading, name: string, locales: string[]): Generator[] {
  const order = new Set([...locales, '', ...ancestry(reading.bot.languages[0] ?? '')]);
  return [...order].flatMap((locale) => reading.project.generator(name, locale) ?? []);
}

/** Builds the expression for each of the bot's languages, and keeps them apart only where they differ. */
export function perLanguage(scope: Scope, build: (scope: Scope) => Expression): Expression {
  if (scope.language) return build(scope);
  const { generator } = scope.dialog;
  const id =
    typeof generator?.value === 'string'
      ? generator.value
      : (textField(generator, 'resourceId') ?? 'main.lg');
  const options = scope.reading.bot.languages.map((language) => {
    const policy = listField(field(generator, 'languagePolicy'), language).map((node) => String(node.value));
    const generators = filesFor(
      scope.reading,
      splitLgName(id).name,
      policy.length > 0 ? policy : ancestry(language),
    );
    return { language, value: build({ ...scope, language, generators }) };
  });
  const [first] = options;
  const same = options.length === 1 || new Set(options.map(({ value }) => JSON.stringify(value))).size === 1;
  return first && same ? first.value : { kind: 'localized', options };
}

function imported(reading: Reading, from: Generator, path: string): Generator | undefined {
  return remember(reading, `import ${from.locale} ${path}`, () => {
    const { name, locale } = splitLgName(path);
    return filesFor(reading, name, ancestry(from.locale))[0] ?? reading.project.generator(name, locale);
  });
}

type Found = { template: LgTemplate; file: Generator; home: Generator };

/** `home` is the file whose view the template has: an import without an alias merges into its importer. */
function findIn(
  reading: Reading,
  file: Generator,
  name: string,
  home = file,
  seen = new Set<Generator>(),
): Found | undefined {
  const template = file.byName.get(name);
  if (template) return { template, file, home };
  seen.add(file);
  for (const { path, alias } of file.imports) {
    const next = imported(reading, file, path);
    if (!next || seen.has(next) || (alias && !name.startsWith(`${alias}.`))) continue;
    const found = alias
      ? findIn(reading, next, name.slice(alias.length + 1))
      : findIn(reading, next, name, home, seen);
    if (found) return found;
  }
  return undefined;
}

function findTemplate(call: string, { reading, generators = [], language }: Scope): Found | undefined {
  const name = call.replace(/^lg\.|!$/g, '');
  for (const file of generators) {
    const found = findIn(reading, file, name);
    if (found) return found;
  }
  for (const file of reading.project.exporters()) {
    const prefix = `${file.options.get('namespace') ?? file.name}.`;
    const bare = name.slice(prefix.length);
    if (
      !name.toLowerCase().startsWith(prefix.toLowerCase()) ||
      !file.options
        .get('exports')
        ?.split(/\s*,\s*/)
        .includes(bare)
    )
      continue;
    const [best = file] = filesFor(reading, file.name, ancestry(language ?? ''));
    return findIn(reading, best, bare);
  }
  return undefined;
}

/** A call of a template, or nothing if there is none of that name. */
export function callTemplate(
  name: string,
  args: Reached[],
  scope: Scope,
  mode: Mode = 'value',
): Expression | undefined {
  const found = scope.trusted ? undefined : findTemplate(name, scope);
  if (!found) return undefined;
  const { template, file, home } = found;
  const { reading, dialog, language, activityType } = scope;
  const at = file.locate(template.offset);
  // Called without arguments, a template sees those of its caller.
  const given: [string, Reached][] =
    args.length > 0
      ? template.parameters.map((parameter, index) => [parameter, args[index] ?? literal()])
      : [...scope.locals];
  if (scope.candidate) given.push(['candidate', scope.candidate]);
  const values = given.filter((entry): entry is [string, Expression] => entry[1].kind !== 'namespace');
  const locals = new Map(
    given.map(([parameter, value]) => [
      parameter.toLowerCase(),
      value.kind === 'namespace' ? value : local(parameter),
    ]),
  );
  const candidate = scope.candidate && local('candidate');
  if (scope.candidate) locals.delete('candidate');
  const depth = (scope.depth ?? 0) + 1;
  if (depth > MAX_CALL_DEPTH)
    return unsupported(reading, at, `Templates call each other more than ${MAX_CALL_DEPTH} deep.`);
  const key = JSON.stringify([
    at,
    home.name,
    home.locale,
    dialog.name,
    mode,
    activityType,
    [...locals],
    Boolean(candidate),
  ]);
  const inner = {
    reading,
    dialog,
    language,
    activityType,
    locals,
    candidate,
    depth,
    generators: [home],
    locate: file.locate,
  };
  const routine = {
    wish: template.name,
    parameters: values.map(([parameter]) => parameter),
    at,
    comments: template.comments.length > 0 ? template.comments : undefined,
  };
  const defined = defineRoutine(reading, key, routine, () => readBody(template.body, inner, mode, at));
  return callRoutine(
    reading,
    defined,
    values.map(([, value]) => value),
    MAX_INLINE_SIZE,
  );
}

/** `template(name)`: the name is one of those that the project's dialogs give as text. */
export function callComputedTemplate(name: Expression, args: Expression[], scope: Scope): Expression {
  const { reading } = scope;
  const known = remember(reading, 'words in dialogs', () => [...new Set(reading.project.wordsInDialogs())]);
  const other: Expression = {
    kind: 'unsupported',
    reason: 'template() was given a name that no dialog spells out.',
  };
  return known.reduce<Expression>((otherwise, word) => {
    const call = callTemplate(word, args, scope);
    return call ? choose(equal(name, literal(word)), call, otherwise) : otherwise;
  }, other);
}

function readBody(body: LgBody, scope: Scope, mode: Mode, at: Position): Expression {
  if (body.kind === 'structure') return readStructure(body, scope, mode, at);
  const subject = body.subject && readExpression(body.subject, scope);
  if (body.branches.length > MAX_CALL_DEPTH * 5)
    return unsupported(scope.reading, at, `The template has more than ${MAX_CALL_DEPTH * 5} branches.`);
  return body.branches.reduceRight<Expression>((otherwise, { test, variants }) => {
    const value = pick(variants.map((variant) => readText(variant, scope, mode)));
    if (!test) return value;
    const holds = subject ? equal(subject, readExpression(test, scope)) : readTest(test, scope, 'scalar');
    return choose(markWritten(holds, scope.locate(test.offset)), value, otherwise);
  }, literal());
}

function pick(variants: Expression[]): Expression {
  if (variants.length < 2) return variants[0] ?? literal();
  return member(
    list(variants),
    builtIn('floor', calculate(builtIn('random'), '*', literal(variants.length))),
    'caseless',
  );
}

function readStructure(
  body: Extract<LgBody, { kind: 'structure' }>,
  scope: Scope,
  mode: Mode,
  at: Position,
): Expression {
  const readField = (values: LgText[]): Expression => {
    const items = values.map((value) => readText(value, scope));
    return items.length === 1 && items[0] ? items[0] : list(items);
  };
  if (mode === 'value') {
    if (body.includes.length > 0)
      return unsupported(scope.reading, at, 'A structure that merges another is only read as a message.');
    return record([
      ['lgType', literal(body.type)],
      ...[...body.fields].map(([key, values]): [string, Expression] => [key, readField(values)]),
    ]);
  }
  const isActivity = body.type.toLowerCase() === 'activity';
  const rest = isActivity ? [...body.fields.keys()].filter((key) => key !== 'text') : [body.type];
  if (rest.length > 0) leaveBehind(scope.reading, `The layout of a reply (${rest.join(', ')})`, at);
  if (!isActivity) return literal();
  const own = body.fields.get('text');
  if (own) return readField(own);
  return body.includes
    .map((part) => readText({ parts: [part], offset: 0 }, scope, mode))
    .reduce(orElse, literal());
}

/** One expression alone keeps its value; anything more is text. */
export function readText({ parts }: LgText, scope: Scope, mode: Mode = 'value'): Expression {
  const meant =
    mode === 'message' ? parts.filter((part) => typeof part !== 'string' || part.trim() !== '') : parts;
  const [only, more] = meant;
  const option = (name: string): string | undefined =>
    scope.generators?.[0]?.options.get(name)?.toLowerCase();
  const odd = remember(scope.reading, `options ${scope.generators?.[0]?.name}`, () => {
    const name =
      option('strict') === 'true'
        ? '@strict'
        : option('replacenull')
          ? '@replaceNull'
          : option('linebreakstyle') === 'markdown'
            ? '@lineBreakStyle'
            : undefined;
    return name && `The LG option ${name} is not modelled.`;
  });
  if (odd) return unsupported(scope.reading, scope.locate(0), odd);
  if (typeof only === 'object' && !more) {
    if (mode !== 'message' || only.kind !== 'call' || !findTemplate(only.name, scope))
      return readExpression(only, scope);
    const args = only.args.map((arg) => reach(arg, scope));
    const builtInWins =
      args.every((arg) => arg.kind !== 'namespace') && callLibrary(only.name, args as Expression[], scope);
    return builtInWins || (callTemplate(only.name, args, scope, mode) ?? literal());
  }
  const read = parts.map((part) => (typeof part === 'string' ? part : readExpression(part, scope)));
  // LG prints a null, but memory never gives one.
  const yieldsNull = (part: string | Expression): boolean =>
    typeof part !== 'string' &&
    (part.kind === 'conditional'
      ? yieldsNull(part.then) || yieldsNull(part.otherwise)
      : isConstant(part, null));
  return text(read, read.some(yieldsNull) ? { ...BLANK_PRINT, null: 'null' } : BLANK_PRINT);
}
