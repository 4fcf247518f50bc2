import { isAbsent, isRecord, sameValue, type Trace, type Value } from '@botferry/core';
import { askWorker } from './ask-worker.ts';
import { byId, element, setOptions, showWithLabel } from './dom.ts';
import type { ChatReply, ChatTurn, Workspace } from './protocol.ts';

export interface Chat {
  /** Plays the turns so far on the bot as it now is. */
  refresh(intents?: string[]): Promise<void>;
  reset(outside: string): void;
}

const MOST_VARIABLES = 500;

/** Records are spread into dotted paths, and what holds nothing is left out. */
function leavesOf(value: Value, path = ''): [string, Value][] {
  if (!isRecord(value)) return isAbsent(value) ? [] : [[path, value]];
  return Object.entries(value).flatMap(([key, inner]) => leavesOf(inner, path ? `${path}.${key}` : key));
}

const folded = (summary: string, text: string): HTMLElement =>
  element('details', 'soft', element('summary', '', summary), element('pre', '', text));

function turnLines({ said, calls, errors, prompt }: Trace, turn: ChatTurn | undefined): HTMLElement[] {
  return [
    element('p', 'user', turn?.user ?? ''),
    ...calls.map(({ action, inputs }) => folded(`Calls ${action}`, JSON.stringify(inputs))),
    ...(prompt ? [folded('Prompt', prompt)] : []),
    ...said.map((text) => element('p', 'said', text)),
    ...errors.map((text) => element('p', 'error', text)),
  ];
}

function renderSide(
  { title, turns: traces }: ChatReply['sides'][number],
  other: Record<string, Value>,
  turns: ChatTurn[],
): HTMLElement {
  const theirs = new Map(leavesOf(other));
  const log = element('div', 'log', ...traces.flatMap((trace, index) => turnLines(trace, turns[index])));
  const rows = leavesOf(traces.at(-1)?.variables)
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .slice(0, MOST_VARIABLES)
    .map(([name, value]) => {
      const differs = Object.hasOwn(other, name.split('.')[0] ?? '') && !sameValue(value, theirs.get(name));
      return element(
        'tr',
        differs ? 'differs' : '',
        element('th', '', name),
        element('td', '', JSON.stringify(value)),
      );
    });
  const values = element('div', 'values', element('table', '', ...rows));
  Object.assign(log, { role: 'log', tabIndex: 0, ariaLabel: `${title}, messages` });
  Object.assign(values, { role: 'region', tabIndex: 0, ariaLabel: `${title}, variables` });
  return element('section', '', element('h2', '', title), log, values);
}

/** No language model is called here: the user makes its decisions. */
export function createChat(workspace: () => Workspace): Chat {
  const [message, detail, outside] = ['message', 'detail', 'outside'].map(byId) as [
    HTMLInputElement,
    HTMLInputElement,
    HTMLTextAreaElement,
  ];
  const [intent, decision] = [byId<HTMLSelectElement>('intent'), byId<HTMLSelectElement>('decision')];
  let turns: ChatTurn[] = [];
  const hint = (): void => {
    detail.placeholder = decision.value === 'reply' ? 'Its words' : 'name: value, …';
  };

  const play = async (next: ChatTurn[]): Promise<void> => {
    const { sides, problem } = await askWorker('chat', workspace(), outside.value, next).catch(
      (error: Error): ChatReply => ({ problem: error.message, sides: [] }),
    );
    byId('chat-problem').textContent = problem ?? '';
    if (problem !== undefined) return;
    turns = next;
    byId('sides').replaceChildren(
      ...sides.map((side, index) => renderSide(side, sides[1 - index]?.turns.at(-1)?.variables ?? {}, turns)),
    );
    for (const log of document.querySelectorAll('.log')) log.scrollTop = log.scrollHeight;
    const last = sides[0]?.turns.at(-1);
    byId('decide').hidden = !last?.prompt && !last?.tools.length;
    setOptions(decision, [
      ['reply', 'replies'],
      ['set', 'sets variables'],
      ...(last?.tools ?? []).map((tool): [string, string] => [`tool ${tool}`, `uses ${tool}`]),
    ]);
    hint();
  };

  byId('say').addEventListener('submit', (event) => {
    event.preventDefault();
    play([...turns, { user: message.value, intent: intent.value || undefined, model: [] }]);
    message.value = intent.value = '';
  });
  byId('decide').addEventListener('submit', (event) => {
    event.preventDefault();
    const last = turns.at(-1);
    const { value } = decision;
    const made =
      value === 'reply' || value === 'set'
        ? ({ kind: value } as const)
        : ({ kind: 'tool', tool: value.slice('tool '.length) } as const);
    if (last) play(turns.with(-1, { ...last, model: [...last.model, { ...made, detail: detail.value }] }));
    detail.value = '';
  });
  byId('restart').addEventListener('click', () => play([]));
  decision.addEventListener('change', hint);
  outside.addEventListener('change', () => play(turns));
  return {
    refresh: (intents = []) => {
      setOptions(intent, [['', 'none'], ...intents.map((name): [string, string] => [name, name])]);
      showWithLabel(intent, intents.length > 0);
      return play(turns);
    },
    reset: (text) => {
      turns = [];
      outside.value = text;
    },
  };
}
