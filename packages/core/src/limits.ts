/** All well above what real bots need. `docs/limits.md` states them. */
export const LIMITS = {
  stepsPerTurn: 2_000_000,
  /** Jumps between flows in one turn, on top of ten for each flow of the bot. */
  transitionsPerTurn: 1_000,
  callDepth: 200,
  textLength: 10_000_000,
  valueNodes: 1_000_000,
  valueDepth: 200,
  jsonataMilliseconds: 10_000,
} as const;
