/**
 * Compares generated conversations turn by turn, each from the saved state of the turn before, and looks only at the
 * variables that changed. Whatever seems amiss goes to the judge, who plays the whole conversation afresh.
 */
import { BotError } from '../expression/value.ts';
import type { Entrance } from '../journeys/journey.ts';
import { addTo } from '../model/maps.ts';
import type { ScenarioConversation, Turn } from '../scenario/scenario.ts';
import { otherWordings, understood } from './answers.ts';
import { nested } from './carry.ts';
import type { PlayedTurn } from './compare.ts';
import type { Unfinished } from './generate/finish-journeys.ts';
import { type Step, stepsTo } from './generate/step.ts';
import { type Subject, seenThrough } from './generate/subject.ts';
import type { Judge } from './judge.ts';
import type { Mark, Play } from './player.ts';
import { createLeakWatch } from './secrets.ts';
import { outlasts, withoutNewId } from './unheard.ts';
import type { Progress } from './watch-journeys.ts';
import { widthsByKey } from './width.ts';

interface Followed extends Pick<PlayedTurn, 'answer'> {
  /** As it was played, which may be without its `manual`. */
  turn: Turn;
  /** As the result was given it. */
  heard?: Turn;
  /** One for each play. */
  marks: Mark[];
  secrets: string[];
  progress: Progress;
  /** The source and the patched source have differed. */
  parted?: boolean;
  /** The result has done as the source does, where a finding feared otherwise. */
  faithful?: boolean;
  /** Every variable has been compared since the result began to run. */
  swept?: boolean;
  /** The source has ended the conversation, and the others go on with it. */
  outlasting?: boolean;
  /** It has failed at a manual item that it was made to step over, so it may go on where it was to end. */
  stumbled?: boolean;
  /** Nothing after it can be compared. */
  over?: boolean;
}

export interface Follower {
  follow(last: Step): Promise<void>;
  unfinished(): Unfinished[];
  /** It knows the steps that were followed. */
  result: Subject;
}

const COST = { turn: 60, value: 1.5, slot: 1 / 50, field: 1 / 3 };

export function createFollower(judge: Judge, isReal: (secret: string) => boolean): Follower {
  const { pair, sides, trackers, counts } = judge;
  const { perLanguage } = pair.correspondence;
  const options = { traceVariables: false };
  const source = sides.source.open({ name: '' }, { ...options, observer: trackers.source.observer });
  const result = sides.result.open({ name: '' }, { ...options, observer: trackers.result.observer });
  const patched =
    sides.patched === sides.source
      ? source
      : sides.patched.open({ name: '' }, { ...options, observer: judge.counter });
  const plays = [...new Set([source, patched, result])];
  const start: Followed = { turn: {}, marks: plays.map((play) => play.mark()), secrets: [], progress: {} };
  const followed = new WeakMap<Step, Followed>();
  const stateAfter = (step: Step | undefined): Followed => (step && followed.get(step)) ?? start;
  const keyOf = (name: string): string => nested([name])[0] as string;
  const everything = [...new Set(pair.source.variables.map(({ name }) => keyOf(name)))];
  const widths = widthsByKey(pair.source);
  const leaks = pair.correspondence.obedient ? createLeakWatch(pair.source) : undefined;
  const perTurn =
    plays.length * COST.turn + (2 * pair.source.variables.length + pair.result.variables.length) * COST.slot;
  // A record that a turn writes to is copied once, and then compared with what it was.
  const perWrite = Math.max(0, ...pair.result.records.map(({ fields }) => fields.length)) * COST.field;
  const underWay = new Map<Entrance, Step[]>();
  let count = 0;

  /** Steps of the follower's own making. The explorer does not know them, so they leave no trail. */
  const asides = new WeakSet<Step>();
  const reworded = new Set<unknown>();
  const heardAt = ({ parent }: Step, turn: Turn, played: Map<Play, PlayedTurn>): Turn =>
    understood(turn, played.get(stateAfter(parent).faithful ? source : patched), pair.correspondence);

  const send = async (step: Step, turn: Turn): Promise<Map<Play, PlayedTurn>> => {
    const played = new Map<Play, PlayedTurn>();
    counts.work += perTurn + perWrite;
    for (const [index, play] of plays.entries()) {
      stateAfter(step.parent).marks[index]?.restore();
      trackers.result.playing =
        play === result && !asides.has(step) ? { step, read: result.read } : undefined;
      const sent = play.send(play === result ? heardAt(step, turn, played) : turn);
      played.set(play, sent instanceof Promise ? await sent : sent);
      if (played.get(source)?.limit) break;
    }
    trackers.result.playing = undefined;
    return played;
  };
  const scriptTo = (last: Step): ScenarioConversation => ({
    name: `generated ${count}`,
    turns: stepsTo(last).map((step) => stateAfter(step).turn),
  });

  /** Whether the judge has anything to hear. */
  const isAmiss = (step: Step, state: Followed, played: Map<Play, PlayedTurn>): boolean => {
    const { marks, swept } = stateAfter(step.parent);
    const changed = new Set(
      plays.flatMap((play, index) => play.changed(marks[index] as Mark, state.marks[index] as Mark)),
    );
    const respelt =
      perLanguage && (state.turn.language !== undefined || changed.has(keyOf(perLanguage.current ?? '')));
    const keys = !swept || respelt ? everything : [...changed];
    for (const key of keys) counts.work += (widths.get(key) ?? 0) * plays.length * COST.value;
    const turnOf = (play: Play): PlayedTurn => played.get(play) as PlayedTurn;
    for (const play of plays) turnOf(play).variables = play.variables(keys);
    const [original, expected, actual] = [
      turnOf(source),
      turnOf(state.faithful ? source : patched),
      turnOf(result),
    ];
    state.progress = judge.journeys.advance(state.progress, { turn: state.turn, original, expected, actual });
    state.swept = !actual.dormant;
    state.outlasting = state.stumbled ? expected.status !== 'ended' : outlasts(original, expected);
    state.over = actual.trespass !== undefined;
    state.secrets = leaks?.held(state.secrets, state.turn, expected) ?? [];
    const excused =
      !state.parted && patched !== source && judge.compareSources([original], [turnOf(patched)]);
    state.parted ||= Boolean(excused);
    return Boolean(
      (excused && !judge.noteReported(excused)) ||
        leaks?.shows(state.secrets, actual) ||
        judge.compare([expected], [actual]),
    );
  };
  /** Each question is answered once more, in words that do not spell the answer. */
  const reword = async (step: Step): Promise<void> => {
    const [before, { turn, answer, over }] = [stateAfter(step.parent), stateAfter(step)];
    const place = before.progress.waiting;
    if (over || before.parted || !place || reworded.has(place)) return;
    for (const other of otherWordings(turn, { answer }, pair.correspondence)) {
      const aside = { ...step, turn: other };
      reworded.add(place);
      asides.add(aside);
      await followStep(aside);
    }
  };
  const followStep = async (step: Step): Promise<void> => {
    const before = stateAfter(step.parent);
    if (before.over) return void followed.set(step, before);
    let turn = before.outlasting ? withoutNewId(step.turn) : step.turn;
    let played = await send(step, turn);
    if (turn.manual && !judge.stepAlike(played.get(patched), played.get(result))) {
      turn = { ...turn, manual: undefined };
      played = await send(step, turn);
    }
    const state: Followed = {
      ...before,
      turn,
      heard: heardAt(step, turn, played),
      marks: plays.map((play) => play.mark()),
      stumbled: before.stumbled || turn.manual !== step.turn.manual,
    };
    state.answer = played.get(source)?.answer;
    followed.set(step, state);
    const limit = played.get(source)?.limit;
    if (limit) {
      judge.limits.set(JSON.stringify(limit.at), limit);
      state.over = true;
      return;
    }
    try {
      if (!isAmiss(step, state, played)) return;
    } catch (thrown) {
      // A value that is too large to show is an error of the whole turn, which the judge will see.
      if (!(thrown instanceof BotError)) throw thrown;
    }
    const verdict = await judge.hear({ script: scriptTo(step), isReal });
    state.faithful = verdict === 'faithful';
    state.over ||= verdict === 'over';
  };

  return {
    follow: async (last) => {
      const steps: Step[] = [];
      for (let step = last; step.parent && !followed.has(step); step = step.parent) steps.push(step);
      count++;
      for (const step of steps.reverse()) {
        trackers.source.compared = true;
        await followStep(step);
        trackers.source.compared = false;
        const { progress, over } = stateAfter(step);
        if (progress.trip && !progress.trip.strayed && !over) addTo(underWay, progress.trip.entrance, step);
        await reword(step);
      }
    },
    unfinished: () =>
      judge.journeys.open().map((entrance) => ({ entrance, steps: underWay.get(entrance) ?? [] })),
    result: {
      tracker: trackers.result,
      ...seenThrough(pair.correspondence),
      snapshotAfter: (step) => (stateAfter(step).marks.at(-1) as Mark).snapshot,
      record: (step) =>
        trackers.result.record(step, () => {
          counts.work += COST.turn + perWrite;
          stateAfter(step.parent).marks.at(-1)?.restore();
          return result.send(stateAfter(step).heard ?? step.turn);
        }),
    },
  };
}
