import type { RewriteContext } from '../convert/context.ts';
import type { Bot, Variable } from '../model/bot.ts';
import { declare, literal, variable } from '../model/build.ts';
import type { Expression } from '../model/expression.ts';

/** How a platform that has no escapes would misread fixed text. */
export interface TextHazards {
  /** At the start of text that follows a reference: what would be read as more of it. Not global. */
  touching: RegExp;
  /** Anywhere: what would be read as a reference, with all that would then touch it. Global. */
  lookalike: RegExp;
  /** The member that gives a variable a constant value. */
  source: 'computed' | 'fallback';
}

export interface TextSeparator {
  /** The same text, with each hazard replaced by a reference to a constant. */
  separate(text: Expression): Expression;
  /** Adds the constants that were needed. */
  declareIn(bot: Bot): Bot;
}

/** A variable's value is never scanned for references, so it can hold what the text itself cannot. */
export function textSeparator(hazards: TextHazards, context: RewriteContext): TextSeparator {
  const constants = new Map<string, Variable>();

  function constant(text: string): Expression {
    const known =
      constants.get(text) ??
      declare(
        context.freshVariable(`text_${text.replace(/[^A-Za-z0-9]/g, '').slice(0, 20) || 'part'}`),
        { kind: 'text' },
        {
          [hazards.source]: literal(text),
          implied: true,
          description: 'Fixed text that would be misread as a reference.',
        },
      );
    constants.set(text, known);
    return variable(known.name);
  }

  function separatePart(text: string, afterReference: boolean): (string | Expression)[] {
    const touching = (afterReference && hazards.touching.exec(text)?.[0]) || '';
    const parts: (string | Expression)[] = touching ? [constant(touching)] : [];
    const rest = text.slice(touching.length);
    let done = 0;
    for (const { 0: found, index } of rest.matchAll(hazards.lookalike)) {
      parts.push(rest.slice(done, index), constant(found));
      done = index + found.length;
    }
    return [...parts, rest.slice(done)].filter((part) => part !== '');
  }

  return {
    separate(text) {
      const fixed = text.kind === 'literal' && typeof text.value === 'string' ? [text.value] : [];
      const given = text.kind === 'template' ? text.parts : fixed;
      const follows = (part: string | Expression | undefined): boolean =>
        typeof part === 'object' && part.kind !== 'toolName';
      const parts = given.flatMap((part, index) =>
        typeof part === 'string' ? separatePart(part, follows(given[index - 1])) : part,
      );
      if (parts.every((part, index) => part === given[index])) return text;
      return { kind: 'template', parts, rule: context.profile.rules.print };
    },
    declareIn: (bot) =>
      constants.size === 0 ? bot : { ...bot, variables: [...bot.variables, ...constants.values()] },
  };
}
