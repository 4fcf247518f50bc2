/**
 * What is false. Null, unset and `false` always are.
 * - `scalar`: also 0, NaN and empty text.
 * - `empty`: also 0, empty text, an empty list and an empty record.
 * - `absent`: nothing else.
 */
export type TruthRule = 'scalar' | 'empty' | 'absent';

/**
 * - `coerce`: ECMAScript's rules. `+` joins if either side is not a number, boolean or null; the rest convert to numbers.
 * - `strict`: numbers (booleans count as 0 and 1); `+` also joins two texts or two lists. All else fails, as does dividing by zero.
 * - `whole`: numbers only, and not NaN. Two whole numbers divide with flooring, and `%` takes no others.
 *   `+` also joins text with text or a number, and takes null beside text or null as empty text.
 */
export type ArithmeticRule = 'coerce' | 'strict' | 'whole';

/**
 * - `coerce`: ECMAScript's rules: two texts compare as text, all else as numbers, with null as 0.
 * - `strict`: two numbers (or booleans), two texts or two lists. All else fails.
 * - `lenient`: false if either side is null or unset; two numbers or two texts; all else fails.
 */
export type OrderRule = 'coerce' | 'strict' | 'lenient';

/**
 * - `coerce`: ECMAScript's `==`; two lists or records are never equal.
 * - `identical`: ECMAScript's `===`, so null is not unset; two lists or records are never equal.
 * - `deep`: by content; null is unset; `true` is 1 and `false` is 0.
 * - `near`: by content; null is unset; numbers within `Number.EPSILON` are equal; no other conversion.
 */
export type EqualityRule = 'coerce' | 'identical' | 'deep' | 'near';

/**
 * - `open`: a member of null fails; a missing key or index is unset.
 * - `optional`: never fails; whatever is missing is unset. Inside a place, missing parents are created.
 * - `strict`: a member of null, a missing key and an index out of range all fail; a negative index counts from the end, and text is indexed by code point.
 * - `caseless`: like `optional`, but keys ignore case, and a key that is not text fails unless it is an index within a list.
 */
export type MemberRule = 'open' | 'optional' | 'strict' | 'caseless';

/** How a value becomes text. Numbers always print in their shortest form. */
export interface PrintRule {
  null: string;
  unset: string;
  true: string;
  false: string;
  /** Lists and records: as JSON, as ECMAScript's `String` gives them, or as Python's `str` does. */
  structure: 'json' | 'ecmascript' | 'python';
}
