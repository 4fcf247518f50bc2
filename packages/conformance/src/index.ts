export { botOf, type Case, scenarioOf } from './case.ts';
export { CASES } from './cases/index.ts';
export { checkCase, lossesOf } from './check-case.ts';
export { type Claim, claimsOf } from './claims.ts';
export * as notation from './notation.ts';
export { type Check, conformanceChecks, type SuiteOptions, testConformance } from './suite.ts';
