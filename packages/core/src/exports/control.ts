export { checkControl } from '../rewrite/control/check-control.ts';
export type {
  AskFeature,
  AskProfile,
  ControlProfile,
  ModelProfile,
} from '../rewrite/control/control-profile.ts';
export { authoredView, obedientDecision, type Situation } from '../rewrite/control/obedient-model.ts';
export { prepareControl, rewriteControl } from '../rewrite/control/rewrite-control.ts';
export { isCode } from '../rewrite/control/statements.ts';
