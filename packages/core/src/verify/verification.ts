import { type Printable, printDocument } from '../document/print-document.ts';
import { type Finding, finding } from '../finding.ts';
import type { Journey } from '../journeys/journey.ts';
import type { Json, Position } from '../model/node.ts';
import type { ScenarioConversation } from '../scenario/scenario.ts';
import type { Aspect } from './compare.ts';

/** A way in which the source and the result were seen to differ. */
export interface ReportedDifference {
  aspect: Aspect;
  /** The variable's path, the action and its input, or the tool, in the source's names. */
  subject: string;
  sourceAt?: Position;
}

/** A difference that no finding accounts for. */
export interface Difference extends ReportedDifference {
  resultAt?: Position;
  /** What the source gives, once the findings' patches are applied, and what the result gives. */
  expected: Json;
  actual: Json;
  /**
   * The shortest conversation that shows it. Its last turn expects what the source does.
   * It is left out if no conversation is needed, or if it cannot be told without a sensitive value.
   */
  conversation?: ScenarioConversation;
}

/** One outcome of one of the source's conditions. */
export interface BranchOutcome {
  item?: string;
  at?: Position;
  taken: boolean;
}

export interface Unchecked {
  /** A `branch` is the source's. An `edit` and a `result-branch` lie in the result. */
  kind: 'helper' | 'branch' | 'result-branch' | 'edit' | 'manual' | 'limit' | 'budget';
  what: string;
  at?: Position;
}

export interface Verification {
  /** How many were played on both the source and the result. */
  conversations: number;
  /** `total` leaves out the `dead` ones. */
  branches: { covered: number; total: number; dead: number };
  reported: number;
  unreported: number;
  unchecked: number;
  journeys: Journey[];
  differences: Difference[];
  reportedDifferences: ReportedDifference[];
  deadBranches: BranchOutcome[];
  uncheckedParts: Unchecked[];
}

const TOPICS: Record<Aspect, string> = {
  error: 'The error of the turn',
  variable: 'The variable',
  calls: 'The call of',
  said: 'What is said',
  prompt: 'The prompt',
  tools: 'The offer of the tool',
  description: 'The description of',
  output: 'The output',
  helper: 'The helper action',
  status: 'The state of the conversation',
};

const place = (at: Position | undefined): string => (at ? ` (${at.file}:${at.line}:${at.column})` : '');

function shown(value: Json): string {
  const text = value === null ? 'nothing' : JSON.stringify(value);
  return text.length > 400 ? `${text.slice(0, 400)}…` : text;
}

function summarize({
  aspect,
  subject,
  expected,
  actual,
  sourceAt,
  resultAt,
  conversation,
}: Difference): string {
  const when = conversation ? ` in turn ${conversation.turns.length}` : '';
  const topic = `${TOPICS[aspect]} ${subject}`.trim();
  return `${topic} differs${when}: the source${place(sourceAt)} has ${shown(expected)}, the result${place(resultAt)} has ${shown(actual)}.`;
}

/** With less of the source's branches taken, a conversion is not called verified. */
const LEAST_COVERED = 0.9;

export const isThorough = ({ branches: { covered, total } }: Verification): boolean =>
  covered >= LEAST_COVERED * total;

/** How every summary of a verification begins. */
export function describeCoverage(verification: Verification): string {
  const { conversations, branches } = verification;
  const played = `${conversations} conversation${conversations === 1 ? '' : 's'}`;
  const taken = `${branches.covered} of ${branches.total} branches`;
  if (isThorough(verification)) return `Verified on ${played}, ${taken}`;
  return `Only ${Math.floor((100 * branches.covered) / branches.total)}% covered, ${taken} in ${played}`;
}

/** A scenario file with the conversation of each difference, for `run` to replay on the source or the result. */
export function printDifferences(differences: Difference[]): string {
  const conversations = differences.flatMap(({ conversation }) => conversation ?? []);
  return printDocument({ conversations } as unknown as Printable);
}

/** Both positions, both values and the conversation, as text. */
export function describeDifference(difference: Difference): string {
  return difference.conversation
    ? `${summarize(difference)}\n${printDifferences([difference])}`
    : summarize(difference);
}

export const STOPPED_EARLY = 'Verification stopped early, having found differences enough.';

/** An error for each unreported difference, and a note on what was left unchecked. */
export function verificationFindings({ differences, uncheckedParts }: Verification): Finding[] {
  const remedy =
    'If the result was edited, mend the edit. If it is as it was written, this is a fault in Botferry: report it with the saved scenario.';
  const stopped = uncheckedParts.filter(({ kind }) => kind === 'budget' || kind === 'limit');
  return [
    ...differences.map((difference) =>
      finding('error', 'unreported-difference', difference.sourceAt, summarize(difference), remedy),
    ),
    ...stopped.map(({ kind, what, at }) =>
      finding(
        'warning',
        'verification-incomplete',
        at,
        what,
        kind === 'limit'
          ? 'Mend the source so that the turn ends.'
          : what === STOPPED_EARLY
            ? 'Mend those differences, and verify again.'
            : 'Verify with a greater effort, or with scenarios of your own.',
      ),
    ),
  ];
}
