export type {
  AskFeature,
  AskProfile,
  ControlProfile,
  ModelProfile,
} from '../rewrite/control/control-profile.ts';
export { prepareControl, rewriteControl } from '../rewrite/control/rewrite-control.ts';
