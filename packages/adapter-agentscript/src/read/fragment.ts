import { type Field, isField, type Line } from '../syntax/tree.ts';
import { findField } from './reading.ts';

/** Whether the text is a pasted part of a script, not a whole one. */
export function isFragment(lines: Line[]): boolean {
  return !findField(lines, 'config') && !findField(lines, 'start_agent');
}

const SUBAGENT_PARTS = new Set(['description', 'before_reasoning', 'reasoning', 'after_reasoning']);

function block(key: string, children: Line[], name?: string): Field[] {
  const [first] = children;
  if (!first) return [];
  const content = { kind: 'field', key, name, value: undefined } as const;
  return [{ ...first, content, children, comments: undefined, faulty: false }];
}

/** Puts loose declarations, tools and statements, as the vendor's pages print them, into the blocks where they belong. */
export function wrapFragment(lines: Line[]): Line[] {
  const sorted: Record<'variables' | 'tools' | 'statements' | 'parts' | 'blocks', Line[]> = {
    variables: [],
    tools: [],
    statements: [],
    parts: [],
    blocks: [],
  };
  const sortOf = (line: Line): keyof typeof sorted => {
    if (!isField(line)) return line.content.kind === 'unreadable' ? 'blocks' : 'statements';
    const { key, value } = line.content;
    if (value?.kind === 'declaration') return 'variables';
    if (value?.kind === 'reference') return 'tools';
    return SUBAGENT_PARTS.has(key) ? 'parts' : 'blocks';
  };
  for (const line of lines) sorted[sortOf(line)].push(line);
  const instructions = sorted.blocks.filter((line) => isField(line) && line.content.key === 'instructions');
  const reasoning = [
    ...instructions,
    ...block('instructions', sorted.statements),
    ...block('actions', sorted.tools),
  ];
  return [
    ...block('variables', sorted.variables),
    ...sorted.blocks.filter((line) => !isField(line) || line.content.key !== 'instructions'),
    ...block('start_agent', [...sorted.parts, ...block('reasoning', reasoning)], 'main'),
  ];
}
