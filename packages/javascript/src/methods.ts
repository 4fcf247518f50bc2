/** Built-ins that are methods of their first argument, by the method's name. */
export const METHODS: ReadonlyMap<string, string> = new Map([
  ...`trim trimStart trimEnd startsWith endsWith substring charAt split replace replaceAll padStart padEnd repeat
    slice indexOf lastIndexOf includes concat join toFixed`
    .split(/\s+/)
    .map((name) => [name, name] as const),
  ['toUpperCase', 'upper'],
  ['toLowerCase', 'lower'],
  ['charCodeAt', 'charCode'],
  ['valueOf', 'required'],
]);

/** Built-ins that are standard functions, by the function's name. */
export const FUNCTIONS: ReadonlyMap<string, string> = new Map([
  ...['round', 'floor', 'ceil', 'trunc', 'abs', 'sqrt', 'random'].map(
    (name) => [`Math.${name}`, name] as const,
  ),
  ...['isInteger', 'isFinite', 'isNaN'].map((name) => [`Number.${name}`, name] as const),
  ['Math.min', 'smaller'],
  ['Math.max', 'larger'],
  ['Number', 'toNumber'],
  ['parseInt', 'parseInt'],
  ['parseFloat', 'parseFloat'],
  ['encodeURIComponent', 'encodeUri'],
  ['Array.isArray', 'isList'],
  ['Object.keys', 'keys'],
  ['JSON.stringify', 'toJson'],
  ['JSON.parse', 'fromJson'],
  ['Date.now', 'now'],
  ['Date.UTC', 'makeDate'],
]);

/** A date's parts as its methods and the model name them, in the order of the constructor's arguments. */
export const DATE_PARTS = [
  ['FullYear', 'year'],
  ['Month', 'month'],
  ['Date', 'day'],
  ['Hours', 'hour'],
  ['Minutes', 'minute'],
  ['Seconds', 'second'],
  ['Milliseconds', 'millisecond'],
  ['Day', 'weekday'],
] as const;
