import type { Bot, Node, Variable, WriterContext } from '@botferry/core/adapter';
import { type Own, ownOf } from '../own.ts';
import { SYSTEM_VARIABLES } from '../vocabulary.ts';

/** What printing one bot needs at hand. Output is a list of lines, each with its own indentation. */
export interface Printing {
  bot: Bot;
  lose: WriterContext['lose'];
  samePlatform: boolean;
  /** How the script refers to each variable that it does not declare. */
  undeclared: Map<string, string>;
  /** The present name of each variable that kept text mentions. */
  renamed: Map<string, string>;
}

export function startPrinting(
  bot: Bot,
  { lose, samePlatform }: Pick<WriterContext, 'lose' | 'samePlatform'>,
): Printing {
  const printing: Printing = { bot, lose, samePlatform, undeclared: new Map(), renamed: new Map() };
  for (const variable of bot.variables) {
    const { reference, readAs } = ownData(printing, variable);
    const system = systemNameOf(variable);
    const spelling = system === undefined ? reference : `@system_variables.${system}`;
    if (spelling !== undefined) printing.undeclared.set(variable.name, spelling);
    if (readAs !== undefined) printing.renamed.set(readAs, variable.name);
  }
  return printing;
}

export function systemNameOf({ builtIn, role, bound }: Variable): string | undefined {
  if (!builtIn) return undefined;
  if (bound) return SYSTEM_VARIABLES.has(bound.path) ? bound.path : undefined;
  return role === 'lastMessage' ? 'user_input' : undefined;
}

/** Another adapter's own data means nothing here. */
export function ownData({ samePlatform }: Pick<Printing, 'samePlatform'>, node: Node): Own {
  return samePlatform ? ownOf(node) : {};
}

export function withPresentNames({ renamed }: Printing, text: string): string {
  return text.replace(/(?<=@variables\.)\w+/g, (name) => renamed.get(name) ?? name);
}

export function keptLines(printing: Printing, kept: string[] = []): string[] {
  return kept.flatMap((text) => withPresentNames(printing, text).split('\n'));
}

export function indent(lines: string[]): string[] {
  return lines.map((line) => line && `    ${line}`);
}

/** A heading with its lines beneath, or nothing if there are none. */
export function block(heading: string, lines: string[]): string[] {
  return lines.length > 0 ? [heading].concat(indent(lines)) : [];
}

export function commentsOf(...nodes: (Pick<Node, 'comments'> | undefined)[]): string[] {
  return nodes
    .flatMap((node) => node?.comments ?? [])
    .flatMap((comment) => comment.split(/\r\n?|\n/))
    .map((line) => (line.startsWith('#') ? `#${line}` : `# ${line}`).trimEnd());
}

/** Reports that a person must finish an item, which fails where it stands until then. */
export function leaveToPerson({ lose }: Pick<Printing, 'lose'>, node: Node, reason: string): void {
  lose(node, {
    status: 'manual',
    code: 'no-agentscript-form',
    message: reason,
    remedy:
      'Write it by hand, with an Apex or Flow action if need be. Until then it fails when it is reached.',
    patch: { kind: 'fail' },
  });
}
