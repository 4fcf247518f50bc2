/** Moves out of a converse's `prepare` what the target cannot do there, and has it run again after each tool. */
import { accessOf } from '../../analysis/access.ts';
import { BLANK_PRINT, literal, template } from '../../model/build.ts';
import { absorbing, bookkeeping, goToStep, IMPLIED, set, setTo, step } from '../../model/build-statement.ts';
import type { Expression, Template } from '../../model/expression.ts';
import { sameTree } from '../../model/same-tree.ts';
import type { Converse, Output, Statement, Tool } from '../../model/statement.ts';
import { mapExpression, mapShared, withChanges } from '../../model/walk-expression.ts';
import { blocksOf, mapBlocks, mapStatements } from '../../model/walk-statement.ts';
import { TEXT, type Workshop } from '../workshop.ts';
import { fixedText, promptLine, takesAnswer } from './introduced.ts';
import { hasKind, isCode, neverEnds } from './statements.ts';

function isPrompt(node: Statement | undefined): node is Output {
  return node?.kind === 'prompt';
}

/** Texts, one to a line. A text that prints its values by another rule than the first stays a template of its own. */
export function joinLines(texts: Expression[], before: Template['parts'] = [], after = ''): Expression {
  const rule = texts.find((text): text is Template => text.kind === 'template')?.rule ?? BLANK_PRINT;
  const partsOf = (text: Expression): Template['parts'] => {
    if (text.kind === 'template' && sameTree(text.rule, rule)) return text.parts;
    return [
      fixedText(text) ??
        (text.kind === 'template' || rule === BLANK_PRINT ? text : template([text], BLANK_PRINT)),
    ];
  };
  const lines = texts.flatMap((text, index) => (index > 0 ? ['\n', ...partsOf(text)] : partsOf(text)));
  const joined = template([...before, ...lines, after], rule);
  const fixed = fixedText(joined);
  return fixed === undefined ? joined : literal(fixed);
}

/** Joins neighbouring prompts, at every depth. */
export function mergePrompts(block: Statement[]): Statement[] {
  const runs: Statement[][] = [];
  for (const node of block) {
    const run = runs.at(-1);
    if (isPrompt(node) && isPrompt(run?.[0])) run.push(node);
    else runs.push([node]);
  }
  return runs.map(([first, ...rest]): Statement => {
    if (!isPrompt(first)) return mapBlocks(first as Statement, mergePrompts);
    if (rest.length === 0) return first;
    const run = [first, ...rest.filter(isPrompt)];
    const comments = run.flatMap((node) => node.comments ?? []);
    const merged = { ...first, text: joinLines(run.map(({ text }) => text)) };
    return absorbing(comments.length > 0 ? { ...merged, comments } : merged, rest);
  });
}

/** The platform masks a variable only where a prompt names it, so text that passes through another takes the substitute. */
export function masked(text: Expression, substitutes: ReadonlyMap<string, string>): Expression {
  if (substitutes.size === 0) return text;
  const wordFor = (node: Expression): string | undefined =>
    node.kind === 'variable' ? substitutes.get(node.name) : undefined;
  const word = wordFor(text);
  if (word !== undefined) return literal(word);
  return mapExpression(text, (node) =>
    node.kind === 'template'
      ? withChanges(node, {
          parts: mapShared(node.parts, (part) => (typeof part === 'string' ? part : (wordFor(part) ?? part))),
        })
      : node,
  );
}

function canPrepare(node: Statement, shop: Workshop): boolean {
  const { style, model } = shop.control;
  const all = (): boolean => blocksOf(node).every((block) => block.every((inner) => canPrepare(inner, shop)));
  if (isPrompt(node) || model?.prepares === 'anything') return true;
  if (style === 'turns') {
    if (node.kind === 'goto') return node.flow !== undefined && node.step === undefined;
    return isCode(node) || ((node.kind === 'if' || node.kind === 'call' || node.kind === 'try') && all());
  }
  return style !== 'stages' && model?.prepares === 'code' && (isCode(node) || (node.kind === 'if' && all()));
}

export function needsHoisting({ prepare }: Converse, shop: Workshop): boolean {
  return !prepare.every((node) => canPrepare(node, shop));
}

const appended = (node: Output, built: Expression, start: Expression[], shop: Workshop): Statement =>
  set(built, joinLines([masked(node.text, shop.substitutes)], start, '\n'), bookkeeping(node));

/** Splits `prepare` into what has to run before the converse, and what can stay in it. */
function split(prepare: Statement[], shop: Workshop): { before: Statement[]; within: Statement[] } {
  const cut = prepare.findLastIndex((node) => !canPrepare(node, shop)) + 1;
  const isFixed = (node: Statement): boolean => isPrompt(node) && accessOf(node.text).reads.size === 0;
  const heading = prepare.slice(
    0,
    prepare.findIndex((node) => !isFixed(node)),
  );
  const moved = mergePrompts(prepare.slice(heading.length, cut));
  if (!hasKind(moved, 'prompt')) return { before: moved, within: [...heading, ...prepare.slice(cut)] };

  const built = shop.shared('prompt_text', TEXT, 'The part of the prompt that logic has built');
  const opening = moved.find((node) => hasKind([node], 'prompt'));
  const before = mapStatements(moved, (node) =>
    isPrompt(node) ? appended(node, built, node === opening ? [] : [built], shop) : node,
  );
  const shown: Statement = {
    ...IMPLIED,
    kind: 'prompt',
    text: template([built], shop.context.profile.rules.print),
  };
  return {
    before: isPrompt(opening) ? before : [setTo(built, ''), ...before],
    within: [...heading, shown, ...prepare.slice(cut)],
  };
}

/**
 * The same for a prompt that can refer to any number of variables. A line stays in it unless it is under a condition,
 * or shows what later code changes.
 */
function splitAround(prepare: Statement[], shop: Workshop): { before: Statement[]; within: Statement[] } {
  const lastWrite = new Map(
    prepare.flatMap((node, index) => [...accessOf([node]).writes].map((name) => [name, index] as const)),
  );
  const [before, within]: [Statement[], Statement[]] = [[], []];
  let [built, count]: [Expression | undefined, number] = [undefined, 0];
  for (const [index, node] of prepare.entries()) {
    if (
      isPrompt(node) &&
      ![...accessOf(node.text).reads].some((name) => (lastWrite.get(name) ?? 0) > index)
    ) {
      within.push(node);
      built = undefined;
      continue;
    }
    if (!built && hasKind([node], 'prompt')) {
      const wish = ++count > 1 ? `prompt_text_${count}` : 'prompt_text';
      built = shop.shared(wish, TEXT, 'A part of the prompt that logic has built');
      before.push(setTo(built, ''));
      within.push(promptLine(shop, built));
    }
    before.push(
      ...mapStatements([node], (inner) =>
        built && isPrompt(inner) ? appended(inner, built, [built], shop) : inner,
      ),
    );
  }
  return { before, within };
}

/** A converse that the target can prepare, and that stays only if the target's can. `name` is its flow's. */
export function hoistPrepare(node: Converse, name: string, shop: Workshop): Statement[] {
  const { model, style } = shop.control;
  const merges =
    (style === 'stages' && !takesAnswer(node)) || (style === 'steps' && model?.prepares !== 'code');
  const hoists = needsHoisting(node, shop);
  const loops = node.stays && (hoists || shop.relayed || !model?.stays);
  if (!hoists && !loops) return [merges ? { ...node, prepare: mergePrompts(node.prepare) } : node];

  const { before, within } = hoists
    ? style === 'stages'
      ? splitAround(mergePrompts(node.prepare), shop)
      : split(node.prepare, shop)
    : { before: [], within: node.prepare };
  const top = shop.stepName(`${name}_${hoists ? 'prompt' : 'talk'}`);
  const comingBack = (tool: Tool): Tool =>
    neverEnds(tool.body) ? tool : { ...tool, body: [...tool.body, goToStep(top)] };
  const { stays: _, ...once } = node;
  const converse = {
    ...once,
    prepare: merges ? mergePrompts(within) : within,
    tools: hoists ? node.tools.map(comingBack) : node.tools,
  };
  const again: Statement[] = node.stays ? [{ ...IMPLIED, kind: 'wait' }, goToStep(top)] : [];
  return [step(top, before), converse, ...again];
}
