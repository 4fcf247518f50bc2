import type { Finding, Patch, Status } from '../finding.ts';
import type { Bot } from '../model/bot.ts';
import type { VariableRead } from '../model/expression.ts';
import type { Node } from '../model/node.ts';
import type { Statement } from '../model/statement.ts';
import type { Profile } from '../profile.ts';
import type { Correspondence } from './correspondence.ts';

/** In the order in which they run. Flows are lowered within `lifetimes`, and `control` only gives them their last shape. */
export const STAGES = [
  'masking',
  'lifetimes',
  'records',
  'coercions',
  'helpers',
  'control',
  'names',
] as const;
export type Stage = (typeof STAGES)[number];

/** A way in which the result falls short of the source. */
export interface Loss {
  status: Exclude<Status, 'exact' | 'adapted'>;
  code: string;
  /** When behaviour differs, or what is missing. */
  message: string;
  remedy: string;
  patch: Patch;
}

/** A step of a flow. */
export interface Spot {
  flow: string;
  step: string;
}

/** The one flow that serves every interruption, on a target that starts afresh with each message. */
export interface Hub {
  flow: string;
  /** The hub's steps: where it tries the handlers, and where it ends if one has taken the message, if none has, and after a pause. */
  steps: { offer: string; taken: string; untaken: string; unpaused: string };
  /** Holds the name of the place that the message came to. It is empty if nothing was waiting. */
  interrupted: VariableRead;
  ways: { name: string; taken: Spot; untaken: Spot }[];
  /** The handlers that leave a flow beneath them, with what they must do first. */
  leavers: Map<string, Statement[]>;
  /** The jumps between flows that wait until calls are lowered, by the step names that stand for them. */
  pending: Map<string, Spot>;
}

export interface RewriteContext {
  /** The bot before any rewrite. Patches are stated on it. */
  source: Bot;
  /** The target's name, title and profile. */
  target: string;
  title: string;
  profile: Profile;
  /**
   * The source came from the target's own platform, so its `own` data, native calls and opaque statements stay.
   * It is false all the same if the adapter `rewritesOwn` and the bot is not kept.
   */
  samePlatform: boolean;
  /** No rewrite ran, because the target's adapter `keeps` the bot. */
  kept?: boolean;
  /** Rewrites change it in place. */
  correspondence: Correspondence;
  /**
   * With `routerStep`: each `if` on the variable `matches` calls the router's `flow` first, and that calls the flow of each
   * intent in a branch of its own. `routes` names those flows, and `intent` the variable that only the router reads.
   */
  router?: { flow: string; matches: string; intent: string; routes: ReadonlyMap<string, string> };
  hub?: Hub;
  /** On `turns`: the steps at which a late greeting starts, and at which the first message goes on if that does not wait. */
  greeting?: { start: string; after: string };
  /** The flag that is set once a greeting has run with the first message. */
  greeted?: VariableRead;
  /** The helper actions that cannot fail wherever they are called. */
  safeHelpers: Set<string>;
  /** Names that the user chose, by source path joined with dots. */
  chosenNames: ReadonlyMap<string, string>;
  /** The user's values for the settings that the target's adapter declares. */
  settings: ReadonlyMap<string, string>;
  /**
   * Reports a loss on the source items that `node` is or stands for; pass the bot for one that concerns the whole.
   * A loss on a node that stands for nothing is an internal error, and so is an item that a pass removes in silence.
   * Nothing needs reporting as `adapted`: core sees which items changed form.
   */
  lose(node: Node, loss: Loss): void;
  /** Adds a finding that changes no status. */
  note(finding: Finding): void;
  /** Records that the result rests on one of the target adapter's assumptions, or on `obedient-model`. */
  assume(name: string, node?: Node): void;
  /** The source's node with this id. */
  sourceNode(id: string): Node | undefined;
  /** A variable name that nothing has used yet, recorded as introduced. The caller declares the variable. */
  freshVariable(wish: string): string;
}

type Frozen<T> = T extends (infer Link)[] ? readonly Readonly<Link>[] : Readonly<T>;

/**
 * A writer only prints, so it cannot change how the result corresponds to the source. It runs once more where a report
 * needs positions. Its bot conforms to the profile, and:
 * - Initial values and fallbacks are constants, and the functions that helpers are played from hold no script.
 * - A text is a literal, or a template with the profile's print rule whose parts are what `text.embeds` allows.
 * - A manual item is a stub, or `unsupported`. That has been reported, and is printed as a loud failure. It stands in a
 *   text only if `text.embeds` is `expression`.
 */
export interface WriterContext extends Omit<RewriteContext, 'correspondence'> {
  readonly correspondence: { readonly [Key in keyof Correspondence]: Frozen<Correspondence[Key]> };
  /** Set when the bot is printed again, for its links alone. Findings and files without links can then be spared. */
  readonly linksOnly?: boolean;
}

/** Never changes the bot that it is given. A node that it remakes keeps its `id`, or names it in `origins`. */
export type Rewrite = (bot: Bot, context: RewriteContext) => Bot;

/** All that decides what is legal in a result. */
export type Target = Pick<RewriteContext, 'profile' | 'samePlatform'>;

/** What an author wrote for the target itself is legal there as it stands. */
export const isAtHome = ({ id }: Node, { samePlatform }: Pick<Target, 'samePlatform'>): boolean =>
  samePlatform && id !== undefined;
