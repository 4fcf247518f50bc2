export { ECMASCRIPT_COMPUTE } from '../profile.ts';
