export interface ControlProfile {
  /**
   * - `structured`: nested blocks that can wait anywhere.
   * - `steps`: a flat graph of steps with conditional links.
   * - `turns`: every message starts afresh, and only the language model speaks.
   * - `stages`: the conversation stays in a stage, and the language model speaks and routes.
   */
  style: 'structured' | 'steps' | 'turns' | 'stages';
}
