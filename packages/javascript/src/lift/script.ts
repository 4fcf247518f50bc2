import {
  type Expression,
  emptyBot,
  literal,
  literalText,
  local,
  neverFails,
  rootOf,
  type Script,
  type Statement,
  type Translation,
} from '@botferry/core/adapter';
import type { AnyNode, CallExpression, Identifier, MemberExpression } from 'acorn';
import { quote } from '../print/literals.ts';
import { createPrinter } from '../print/printer.ts';
import { createRenderer } from '../syntax/edit.ts';
import {
  createNamer,
  isIdentifier,
  JAVASCRIPT_RESERVED,
  STANDARD_NAMES,
  toIdentifier,
} from '../syntax/names.ts';
import { isFunction } from '../syntax/scopes.ts';
import { holdsDate, isDateMethod } from './dates.ts';
import { holderAt, renderHolder } from './globals.ts';
import { isFree, type Piece, positionOf } from './piece.ts';
import { fixedKey, freePath, resolvePath, type Use } from './references.ts';
import { survey } from './survey.ts';

/** Keeps code as plain JavaScript whose free names are bound to the bot's variables. */
export function keepAsScript(piece: Piece, shares?: Script['bindings']): Script {
  const { dialect, root, scopes, source } = piece;
  const { written, indexed, edited, changesAnything, consumed, statements } = survey(piece);
  const bindings = new Map<string, Script['bindings'][number]>();
  const own = new Set([
    ...JAVASCRIPT_RESERVED,
    ...piece.given,
    ...scopes.declarations.map(({ name }) => name),
  ]);
  const temporaries = [...scopes.free.values()]
    .filter(
      ({ name, writes, uses }) =>
        writes.length > 0 && isFree(piece, uses[0] as Identifier) && !STANDARD_NAMES.has(name),
    )
    .filter(({ uses }) => !resolvePath(piece, uses[0] as Identifier, 'read'))
    .map(({ name }) => name);
  const namer = createNamer((name) => own.has(name) || temporaries.includes(name));

  const bind = (place: Expression, writes: boolean, escapes = true): string => {
    const value: Expression = place.kind === 'variable' ? { kind: 'variable', name: place.name } : place;
    const key = JSON.stringify(value, (name, part) =>
      name === 'at' || name === 'mustExist' ? undefined : part,
    );
    const base = rootOf(value);
    const wish = toIdentifier('name' in base ? base.name : base.kind === 'localized' ? 'language' : 'value');
    const binding = bindings.get(key) ?? {
      name: value.kind === 'local' && piece.given.has(wish) ? wish : namer(wish),
      value,
    };
    const kind = dialect.typeOf?.(value)?.kind ?? 'unknown';
    const isStructure =
      /^(record|list|unknown)$/.test(kind) && (value.kind === 'variable' || value.kind === 'local');
    if (writes || (changesAnything && escapes && isStructure)) binding.writes = true;
    bindings.set(key, binding);
    return binding.name;
  };

  const printer = (assigns: boolean): ReturnType<typeof createPrinter> =>
    createPrinter(emptyBot(''), {
      variable: (name) => bind({ kind: 'variable', name }, assigns),
      expression(node) {
        if (node.kind === 'native' && node.args.length === 0 && node.name.startsWith('\0'))
          return `(${node.name.slice(1)})`;
        return /^(local|given|translation|localized|native)$/.test(node.kind)
          ? bind(node, assigns && node.kind === 'local')
          : undefined;
      },
      statement: (node) => (node.kind === 'log' ? [] : undefined),
    });
  const printValue = (value: Expression, mayOpenBrace = false): string => {
    const text = printer(false).expression(value).replace(/\n\s*/g, ' ');
    return /^[\w$.]+$|^\[.*\]$|^\{.*\}$/.test(text) && (text[0] !== '{' || mayOpenBrace) ? text : `(${text})`;
  };
  const printCommands = (commands: Statement[]): string => {
    const text = printer(true)
      .statements(commands.map((one) => ({ ...one, comments: undefined })))
      .replace(/\n\s*/g, ' ');
    if (commands.length === 1 && commands[0]?.kind === 'set' && !/^(if|const) /.test(text))
      return `(${text.slice(0, -1)})`;
    return text ? `(function () { ${text} })()` : 'undefined';
  };

  /** The model's reading of a free name and its keys, for as long as the dialect has one. */
  const modelOf = (node: AnyNode, use: Use): Expression | undefined => {
    const resolved = resolvePath(piece, node, use);
    if (!resolved || resolved.node === node || node.type !== 'MemberExpression') return resolved?.value;
    const [object, key] = [modelOf(node.object, use), literal(fixedKey(node))];
    return object && (dialect.member?.(object, key, use) ?? { kind: 'member', object, key, rule: 'open' });
  };

  /** A place as it is read, or with `makes`, as it is written to once its parents exist. */
  const renderPlace = (place: Expression, makes: boolean): string => {
    if (place.kind !== 'member') return bind(place, makes);
    const [object, key] = [renderPlace(place.object, makes), literalText(place.key) ?? ''];
    return makes
      ? `(${object} ??= {})${isIdentifier(key) ? `.${key}` : `[${quote(key)}]`}`
      : `${object}?.${isIdentifier(key) ? key : `[${quote(key)}]`}`;
  };

  /** Plain text in a per-language place is the default language's. */
  const renderTranslation = ({ value, language }: Translation, assigns: boolean): string => {
    const { languages = [] } = dialect;
    const first = quote(languages[0] ?? '');
    const options = languages.map((one) => ({ language: one, value: literal(one) }));
    const key = language === undefined ? bind({ kind: 'localized', options }, false) : quote(language);
    const read = renderPlace(value, false);
    const parts = `typeof ${read} === 'string' ? { ${first}: ${read} } : ${read} ?? {}`;
    if (assigns) return `(${renderPlace(value, true)} = ${parts})[${key}]`;
    return `((parts) => parts[${key}] ?? ${language === undefined ? `parts[${first}] ?? ` : ''}null)(${parts})`;
  };

  const renderReference = (node: AnyNode, render: (node: AnyNode) => string): string | undefined => {
    const holder = holderAt(piece, node);
    if (holder)
      return renderHolder(
        holder,
        (place, writes) => bind(place, writes),
        written.has(node) || edited.has(node) || (changesAnything && !indexed.has(node)),
      );
    const use = written.has(node) ? 'write' : 'read';
    const writes = written.has(node) || edited.has(node);
    const value = modelOf(node, use);
    if (!value) return undefined;
    if (value.kind === 'translation' && dialect.languages) return renderTranslation(value, written.has(node));
    if (value.kind !== 'member')
      return /^(variable|local|translation)$/.test(value.kind)
        ? bind(value, writes, !consumed.has(node))
        : printValue(value);
    if (resolvePath(piece, node, use)?.node === node) {
      if (writes) bind(rootOf(value), true);
      return written.has(node) ? renderPlace(value, true) : printValue(value);
    }
    const { object } = node as MemberExpression;
    return use === 'write' && neverFails(value.rule)
      ? `(${render(object)} ??= {})${keyOf(node as MemberExpression)}`
      : undefined;
  };
  const keyOf = (node: MemberExpression): string => {
    const key = source.text.slice(node.property.start, node.property.end);
    return node.computed ? `[${key}]` : `.${key}`;
  };

  const isRevived = (place: Expression): boolean =>
    place.kind === 'variable' && piece.plan.onlyDates.has(place.name);

  const before = (node: AnyNode): string => source.text.slice(Math.max(0, node.start - 200), node.start);

  const renderCall = (node: CallExpression, render: (node: AnyNode) => string): string | undefined => {
    const path = freePath(piece, node.callee);
    if (path && dialect.call && !STANDARD_NAMES.has(path[0] as string)) {
      const args = node.arguments.map((argument): Expression => {
        const isPlain = argument.type === 'Literal' && !argument.regex && !argument.bigint;
        return isPlain
          ? literal(argument.value as string)
          : { kind: 'native', name: `\0${render(argument)}`, args: [] };
      });
      const meaning = dialect.call(path, args, positionOf(piece, node));
      if (meaning)
        return Array.isArray(meaning)
          ? printCommands(meaning)
          : printValue(meaning, /[^=!<>]=\s*$/.test(before(node)));
    }
    const { callee } = node;
    const dated =
      callee.type === 'MemberExpression' && isDateMethod(fixedKey(callee) ?? '') ? callee : undefined;
    const stored = dated && modelOf(dated.object, 'read');
    if (dated && stored && holdsDate(piece, stored) && !isRevived(stored)) {
      const [date, method] = [render(dated.object), fixedKey(dated) as string];
      const call = `.${method}(${node.arguments.map(render).join(', ')})`;
      if (!method.startsWith('set')) return `new Date(${date})${call}`;
      return `(${date} = ${date} instanceof Date ? ${date} : new Date(${date}))${call}`;
    }
    const method = dialect.collections && callee.type === 'MemberExpression' ? fixedKey(callee) : undefined;
    if (callee.type !== 'MemberExpression' || !/^(Add|Insert|RemoveAt|Clear)$/.test(method ?? ''))
      return undefined;
    const [first, second] = node.arguments.map(render);
    const calls = {
      Add: `push(${first})`,
      Insert: `splice(${first}, 0, ${second})`,
      RemoveAt: `splice(${first}, 1)`,
      Clear: 'splice(0)',
    };
    return `${render(callee.object)}${callee.optional ? '?.' : '.'}${calls[method as keyof typeof calls]}`;
  };

  const isCount = (node: MemberExpression): boolean => {
    if (!dialect.collections || fixedKey(node) !== 'Count' || written.has(node)) return false;
    const object = modelOf(node.object, 'read');
    return !object || dialect.typeOf?.(object)?.kind !== 'record';
  };

  const free = new Set<AnyNode>([...scopes.free.values()].flatMap(({ uses }) => uses));
  const render = createRenderer(source.text, (node, inner) => {
    if (node.type === 'ExpressionStatement') {
      const whole = inner(node.expression);
      const text = /^\([\w$]+ = [^()]*\)$/.test(whole) ? whole.slice(1, -1) : whole;
      // A line that now starts with a bracket would continue one that has no semicolon.
      const joins =
        text.startsWith('(') &&
        source.text[node.start] !== '(' &&
        !/;\s*$/.test(before(node).replace(/\/\/.*/g, ''));
      return joins
        ? `{ ${text}; }`
        : source.text.slice(node.start, node.expression.start) +
            text +
            source.text.slice(node.expression.end, node.end);
    }
    if (node.type === 'CallExpression') return renderCall(node, inner);
    if (node.type === 'MemberExpression') {
      if (isCount(node)) return `${inner(node.object)}${node.optional ? '?.' : '.'}length`;
      return renderReference(node, inner);
    }
    if (node.type === 'VariableDeclaration' && node.declarations.every(({ id }) => free.has(id)))
      return `${node.declarations
        .filter(({ init }) => init)
        .map(inner)
        .join(', ')}${source.text[node.end - 1] === ';' ? ';' : ''}`;
    if (node.type !== 'Identifier' || !free.has(node)) return undefined;
    const text = piece.given.has(node.name)
      ? bind(local(node.name), written.has(node) || edited.has(node), !consumed.has(node))
      : renderReference(node, inner);
    return text && text !== node.name && scopes.shorthand.has(node) ? `${node.name}: ${text}` : text;
  });

  const called = root.type === 'CallExpression' && root.arguments.length === 0 ? root.callee : undefined;
  const isPlain =
    isFunction(called) && !called.id && !called.async && !called.generator && called.params.length === 0;
  const block = isPlain && called.body.type === 'BlockStatement' ? called.body : undefined;
  let code = `return ${block ? '' : render(root)};`;
  if (block) code = render(block).slice(1, -1);
  else if (root.type === 'Program')
    code = source.text.slice(0, root.start) + render(root) + source.text.slice(root.end);
  for (const { value, writes } of shares ?? []) bind(value, !!writes, false);
  const revivals = [...bindings.values()]
    .filter(({ value }) => isRevived(value))
    .map(({ value }) => bind(value, true))
    .map((name) => `if (typeof ${name} === 'string') ${name} = new Date(${name}); `);
  return {
    kind: 'script',
    // On the first line, so that the others keep their numbers.
    code: (temporaries.length > 0 ? `var ${temporaries.join(', ')}; ` : '') + revivals.join('') + code,
    bindings: [...bindings.values()],
    ...(shares && { shares: true }),
    statements: Math.max(1, statements),
    at: source.positionAt(root.type === 'Program' ? 0 : (block ?? root).start),
  };
}
