export { identityCorrespondence } from '../convert/correspondence.ts';
export {
  actionLink,
  moveActionFields,
  moveVariables,
  renameInResult,
  renameToolParameters,
  toolLink,
} from '../convert/relink.ts';
