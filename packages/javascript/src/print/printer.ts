import {
  accessOf,
  assign,
  type Bot,
  type BotFunction,
  type Expression,
  evidentKind,
  inferTypes,
  isPrimitive,
  Kind,
  lazy,
  linked,
  literal,
  local,
  mapBlocks,
  mapStatements,
  mayBe,
  member,
  type Shape,
  type Statement,
  type Type,
} from '@botferry/core/adapter';
import { findAliasing } from '../aliasing/depends-on-aliasing.ts';
import type { PrintDialect } from '../dialect.ts';
import { isUnset } from '../forms.ts';
import { HELPERS } from '../lower/library.ts';
import { javaScriptLowering } from '../lower/lower.ts';
import { JAVASCRIPT_STATEMENTS } from '../profile.ts';
import { createNamer, JAVASCRIPT_RESERVED, toIdentifier } from '../syntax/names.ts';
import { type Body, KEPT_BREAK, type Output, typeOf } from './code.ts';
import { changesIn, changesInBot } from './copies.ts';
import { dateLocals } from './dates.ts';
import { print, printTest } from './expression.ts';
import { indent } from './literals.ts';
import { localsRead } from './locals.ts';
import { rewriteScript } from './script.ts';
import { printBlock } from './statements.ts';
import { withStubComments } from './stubs.ts';

export interface PrintOptions {
  /** Uses no double quote, backtick or semicolon. */
  restricted?: boolean;
  /** The platform tests the value, so it need not be made a boolean. */
  test?: boolean;
}

/** Each result stands alone: it declares the functions that it calls. */
export interface Printer {
  expression(value: Expression, options?: PrintOptions): string;
  /** The body of a function. */
  statements(block: Statement[]): string;
  /** The block as an inline function that is called at once. */
  inline(block: Statement[]): string;
  /** A body that reads its parameters as free names, and assigns the fields of its result to the names in `outputs`. */
  function(printed: BotFunction, outputs: string[]): string;
  /** Declarations of these functions of the bot, and the name that each has in them. */
  declarations(names: string[]): { code: string; names: string[] };
  canPrint(statement: Statement): boolean;
}

/** `kept` are locals that exist already, under names that are not ours to choose. */
type PrintBody = (block: Statement[], parameters?: string[], kept?: string[]) => string;

const callAtOnce = (body: string): string => `(function () {\n${indent(body)}\n})()`;

/** Turns each `return` of a record into assignments of its fields. */
function assigningOutputs(body: Statement[], outputs: string[]): Statement[] {
  const assigned = mapStatements(body, (node) => {
    if (node.kind !== 'return' || !node.value) return node;
    const { value } = node;
    const fields = new Map(
      value.kind === 'record' ? value.fields.map((field) => [field.name, field.value]) : [],
    );
    const pairs = outputs.map((name) => assign(local(name), fields.get(name) ?? literal()));
    const changed = pairs.filter(
      (pair, index) => pair.value.kind !== 'local' || pair.value.name !== outputs[index],
    );
    const written = new Set<string>();
    const interferes = changed.some((pair) => {
      const reads = [...localsRead(pair.value)].some((name) => written.has(name));
      written.add((pair.target as { name: string }).name);
      return reads;
    });
    const whole = local('the result');
    const statements: Statement[] =
      value.kind === 'record' && !interferes
        ? changed
        : [assign(whole, value), ...outputs.map((name) => assign(local(name), member(whole, name, 'open')))];
    if (statements[0] && node.comments) statements[0].comments = node.comments;
    return [...statements, { kind: 'return' }];
  });
  const withoutLastReturn = (block: Statement[]): Statement[] => {
    const last = block.at(-1);
    if (last?.kind === 'if') return [...block.slice(0, -1), mapBlocks(last, withoutLastReturn)];
    return last?.kind === 'return' ? block.slice(0, -1) : block;
  };
  return withoutLastReturn(assigned);
}

export function createPrinter(bot: Bot, dialect: PrintDialect): Printer {
  const lowering = javaScriptLowering(bot);
  const authored = new Set(bot.functions);
  const isChanged = changesInBot(bot);
  const types = lazy(() => inferTypes(bot));
  const shapeOf = (value: Expression): Shape => types().of(value);
  const mayBeUnset = (value: Expression): boolean =>
    value.kind === 'literal' || evidentKind(value) ? isUnset(value) : mayBe(shapeOf(value), Kind.unset);
  const mayBeStructure = (value: Expression): boolean => {
    const shape = shapeOf(value);
    // What nothing in the bot fills may still come from outside.
    return mayBe(shape, Kind.list | Kind.record) || !mayBe(shape, ~Kind.absent);
  };
  const globals = bot.variables.map(({ name }) => /^[^.[]*/.exec(dialect.variable(name))?.[0] ?? '');
  const taken = new Set([...JAVASCRIPT_RESERVED, ...(dialect.reserved ?? []), ...globals]);

  /** `fixed` are locals whose names are not ours to choose. */
  function piece(
    work: (output: Output, printBody: PrintBody) => string,
    options: PrintOptions,
    fixed: string[] = [],
  ): [string, string] {
    const locals = new Set(fixed);
    const functions = new Map<string, string>();
    /** As at the first call. They tell which parameters hold the platform's own collections. */
    const argumentTypes = new Map<string, (Type | undefined)[]>();
    const functionNames = new Set<string>();
    const isTaken = (name: string): boolean => taken.has(name) || functionNames.has(name);
    const nameFunction = createNamer((name) => isTaken(name) || locals.has(name));

    const bodyFor = (block: Statement[], kept: string[], parameters: string[] = []): Body => {
      const names = new Map(kept.map((name) => [name, name]));
      const namer = createNamer((name) => isTaken(name) || kept.includes(name));
      const changes = changesIn(block);
      let shows: boolean | undefined;
      let made = 0;
      return {
        types: new Map(),
        dates: dateLocals(block, [...kept, ...parameters]),
        freshLocal: (wish) => `${made++}\0${wish}`,
        localName(name) {
          const printed = names.get(name) ?? namer(toIdentifier(name.replace(/^.*\0/, '')));
          names.set(name, printed);
          locals.add(printed);
          return printed;
        },
        isChanged(path) {
          if (!changes(path)) return false;
          shows ??= !!findAliasing(block, { functions: new Map() });
          return shows;
        },
      };
    };
    const output: Output = {
      dialect,
      lowering,
      isChanged,
      shapeOf,
      mayFail: (value) => inferTypes(bot).mayFail(value),
      mayBeUnset,
      mayBeBelowScalar: (place) => types().mayBeBelowScalar(place),
      mayBeStructure,
      writtenBy: (value) => accessOf(value, bot).writes,
      isTaken,
      restricted: !!options.restricted,
      wraps: false,
      escapes: [...(dialect.escapes ? [dialect.escapes] : []), ...(options.restricted ? [/["`;]/g] : [])],
      body: bodyFor([], []),
      useFunction(name, args = []) {
        if (!functions.has(name))
          argumentTypes.set(
            name,
            args.map((value) => typeOf(output, value)),
          );
        const printed = functions.get(name) ?? nameFunction(toIdentifier(name.replace(/^\$/, '')));
        functions.set(name, printed);
        functionNames.add(printed);
        return printed;
      },
    };
    function printBody(
      block: Statement[],
      parameters: string[] = [],
      kept: string[] = [],
      types: (Type | undefined)[] = [],
    ): string {
      output.body = bodyFor(block, kept, parameters);
      output.wraps = true;
      for (const [index, name] of parameters.entries()) {
        output.body.localName(name);
        output.body.types.set(name, types[index]);
      }
      return printBlock(output, block, [...parameters, ...kept]);
    }
    const declare = (name: string, printed: string): string => {
      const called = lowering.find(name);
      if (!called) {
        const text = (HELPERS.get(name) as string).replace(name, () => printed);
        return options.restricted ? text.replace(/;$/gm, '') : text;
      }
      output.terse = !authored.has(called);
      const parameters = called.parameters.map((parameter) => parameter.name);
      const body = printBody(called.body, parameters, [], output.terse ? [] : argumentTypes.get(name));
      const names = parameters.map(output.body.localName);
      const code = `function ${printed}(${names.join(', ')}) {\n${indent(body)}\n}`;
      if (options.restricted) return code;
      if (called.stub)
        return linked(called, withStubComments(code, called.stub, called.parameters, names, dialect));
      return `${(called.comments ?? []).map((line) => `// ${line.replace(/\s+/g, ' ')}\n`).join('')}${code}`;
    };

    const main = work(output, printBody);
    const declarations: string[] = [];
    // The loop also meets the functions that it adds.
    for (const [name, printed] of functions) declarations.push(`${declare(name, printed)}\n\n`);
    return [declarations.join(''), main];
  }

  const finish = (text: string): string => text.replaceAll(KEPT_BREAK, '\n');

  const statements = (block: Statement[], options: PrintOptions = {}, fixed: string[] = []): string =>
    piece(
      (output, printBody) => {
        const [only, more] = block;
        const isWhole = !more && !only?.comments && (only?.kind === 'evaluate' || only?.kind === 'return');
        if (!isWhole || only.value?.kind !== 'script' || options.restricted)
          return printBody(block, [], fixed);
        printBody([], [], fixed);
        const script = rewriteScript(output, only.value);
        return script && (only.kind === 'return' || !/\breturn\b/.test(script.body))
          ? script.body
          : printBody(block, [], fixed);
      },
      options,
      fixed,
    ).join('');

  const canPrint = (statement: Statement): boolean => {
    if (dialect.statement?.(statement, () => '')) return true;
    let printable = JAVASCRIPT_STATEMENTS.includes(statement.kind);
    mapBlocks(statement, (block) => {
      printable &&= block.every(canPrint);
      return block;
    });
    return printable;
  };

  return {
    canPrint,
    statements: (block) => finish(statements(block)),
    inline: (block) => finish(callAtOnce(statements(block))),
    expression(value, options = {}) {
      const tested = options.test && value.kind === 'truthy' && isPrimitive(value) ? value.value : value;
      const called =
        tested.kind === 'apply' && tested.args.length === 0 ? lowering.find(tested.name) : undefined;
      if (called && !called.stub) {
        const [first, ...rest] = called.body;
        const comments = [...(called.comments ?? []), ...(first?.comments ?? [])];
        return finish(
          callAtOnce(
            statements(
              first && comments.length > 0 ? [{ ...first, comments }, ...rest] : called.body,
              options,
            ),
          ),
        );
      }
      const [declarations, text] = piece(
        (output) => (options.test ? printTest : print)(output, value),
        options,
      );
      return finish(
        declarations ? callAtOnce(`${declarations}return ${text}${options.restricted ? '' : ';'}`) : text,
      );
    },
    declarations(names) {
      const [code, list] = piece((output) => names.map((name) => output.useFunction(name)).join(' '), {});
      return { code: finish(code), names: list.split(' ') };
    },
    function(printed, outputs) {
      const fixed = [...printed.parameters.map(({ name }) => name), ...outputs];
      return finish(statements(assigningOutputs(printed.body, outputs), {}, fixed));
    },
  };
}
