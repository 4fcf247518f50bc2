export interface RuleBreach {
  code: 'dynamic-key' | 'dynamic-value';
  message: string;
  remedy: string;
  /** Within the Key or the Value. */
  offset: number;
}

const FORBIDDEN: Record<string, [name: string, remedy: string]> = {
  '"': ['a double quote', 'Use single quotes.'],
  '`': ['a backtick', 'Join the parts with + and single quotes.'],
  ';': ['a semicolon', 'Keep the Value to one expression, or set it to null and assign it in a Code node.'],
};

/** What the Create dynamic context window would refuse. */
export function checkDynamicVariable(key: string, value: string): RuleBreach[] {
  const breaches: RuleBreach[] = [];
  const space = key.search(/\s|^$/);
  if (space >= 0) {
    const message = key ? `The Key \`${key}\` has a space in it.` : 'A dynamic variable needs a Key.';
    breaches.push({
      code: 'dynamic-key',
      message,
      remedy: 'Use one word, such as CustomerTier.',
      offset: space,
    });
  }
  const offset = value.search(/["`;]/);
  const forbidden = FORBIDDEN[value[offset] ?? ''];
  if (forbidden) {
    const message = `The Value of ${key} holds ${forbidden[0]}, which Knovvu does not accept.`;
    breaches.push({ code: 'dynamic-value', message, remedy: forbidden[1], offset });
  } else if (value.trim() === '') {
    const remedy = 'Use null for a variable that nodes assign.';
    breaches.push({ code: 'dynamic-value', message: `${key} needs a Value.`, remedy, offset: 0 });
  }
  return breaches;
}
