/** What can reach a bot at a point of a conversation. A turn that is repeated or varied may have come from another point. */
import type { Bot, Role } from '../../model/bot.ts';
import type { Turn } from '../../scenario/scenario.ts';

/** A conversation has these from its start, and no platform lets them change within it. */
export const FIXED_ROLES: Role[] = ['channel', 'conversationId', 'userId'];

/** Gives a function that takes out of a turn what the host can say only when a conversation starts. */
export function withoutFixedRoles({ variables }: Bot): (turn: Turn) => Turn {
  const fixed = new Set<string>(
    variables.flatMap(({ role, bound }) => (role && !bound && FIXED_ROLES.includes(role) ? role : [])),
  );
  return (turn) => {
    const { host = {}, ...rest } = turn;
    const kept = Object.entries(host).filter(([key]) => !fixed.has(key));
    if (kept.length === Object.keys(host).length) return turn;
    return kept.length > 0 ? { ...rest, host: Object.fromEntries(kept) } : rest;
  };
}
