/** Tells a credential by its name and its value. Only a name's last word counts: `maxTokens` and `passwordMinLength` are harmless. */

import { oncePerText } from '../model/maps.ts';

const setOf = (words: string): Set<string> => new Set(words.split(' '));

const CERTAIN = setOf(
  'passwords pw passphrase passcode sifre sifresi senha contrasena motdepasse depasse secret secrets token credential credentials authorization authorisation bearer apikey apikeys apitoken accesstoken authtoken clientsecret secretkey accesskey privatekey connectionstring connectionstrings connstr jwt pfx',
);
/** These are known at the end of a longer word too, as in `DBPASSWORD`. */
const CERTAIN_END = /(?:password|passwd|pwd|passwort|kennwort|wachtwoord|apikey|apisecret|appsecret)$/;
/** What may follow a credential's name to say which of several it is. */
const QUALIFIERS = setOf(
  'value prod production live test dev staging uat qa sandbox old new default primary secondary backup plain encoded base b v',
);
/** These also name harmless things, so the value decides. */
const DOUBTFUL = setOf('key keys auth pass sig signature hmac pat sas dsn cookie creds parola');
const KEY_OWNERS = setOf(
  'api access secret private subscription authoring endpoint instrumentation auth account app application client license licence master signing encryption function functions host storage shared consumer service admin developer',
);
/** What makes a `key`, a `token` or a `credential` a piece of data, or the name of one. */
const DATA_OWNERS = setOf(
  'sort partition cache row primary foreign lookup menu hot short dtmf digit message text translation resource group filter search field map item product project issue idempotency correlation page continuation cancellation sync start end stop public named external',
);
const TICKETS = setOf('boarding bus rail day week season ski gym parking');
/** What a credential's variable holds while it has none. */
const NO_VALUE =
  /^\W*(?:|none|null|nil|undefined|unknown|unset|empty|n\/?a|true|false|yes|no|on|off|ok|valid|invalid|expired|pending|missing|not(?: \w+){1,3}|required|bearer|basic|token|x{3,}|todo|tbd|<.*>)\W*$/i;

export function wordsOf(name: string): string[] {
  const plain = name.normalize('NFD').replace(/\p{M}/gu, '');
  return plain.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+/g)?.map((word) => word.toLowerCase()) ?? [];
}

export type Certainty = 'certain' | 'doubtful';

export const certaintyOf = oncePerText((name): Certainty | undefined => {
  const words = wordsOf(name);
  const certainty = certaintyOfWords(words);
  // `passwordForCrm` may be one, or a label like `tokenForDisplay`.
  const isFor = !certainty && words.includes('for') && certaintyOfWords(words.slice(0, words.indexOf('for')));
  return isFor === 'certain' ? 'doubtful' : certainty;
});

function certaintyOfWords(words: string[]): Certainty | undefined {
  const end = words.findLastIndex((word) => !QUALIFIERS.has(word));
  const [last = '', owner = ''] = [words[end], words[end - 1]];
  if (DATA_OWNERS.has(owner) && /^(?:keys?|token|credential)$/.test(last)) return undefined;
  if (words.slice(0, end).join('').endsWith('publickey')) return undefined;
  if (TICKETS.has(owner) && last === 'pass') return undefined;
  if (CERTAIN.has(last) || CERTAIN.has(owner + last) || CERTAIN_END.test(owner + last)) return 'certain';
  if (/^keys?$/.test(last) && KEY_OWNERS.has(owner)) return 'certain';
  return DOUBTFUL.has(last) ? 'doubtful' : undefined;
}

/** Words as a programmer joins them: `order_status`, `mainMenu`, `NEXT_STEP`, `option2`, `Phone_Code_ID`, `Parking:Region`. */
const IDENTIFIER =
  /^(?:\p{L}\p{Ll}*(?:[-_./:]?\p{Lu}\p{Ll}+|[-_./]\p{Ll}+)*(?:_?(?:ID|URL))?|\p{Lu}{1,11}(?:_\p{Lu}+)*)(?:[-_]?\d{1,2})?[.,:;?!]?$/u;

export const isWord = (value: string): boolean => IDENTIFIER.test(value);

/** No one would write the value for another purpose, so it is the secret wherever it stands. */
export function isDistinctive(value: string): boolean {
  return value.length >= 6 && !/\s/.test(value) && !isWord(value);
}

const COOKIES = /^[\w.-]+=\S+; /;

const isSentence = (value: string): boolean =>
  /\s/.test(value.trim()) &&
  (/[.?!:]\s*$|^\p{Lu}\p{Ll}*,? \p{Ll}+ /u.test(value) || /password|token|secret/i.test(value)) &&
  !value.includes('=');

export function isCredential(certainty: Certainty | undefined, value: string, shortest = 3): boolean {
  if (certainty === undefined || value.length < shortest || isFiller(value) || isSentence(value))
    return false;
  return certainty === 'certain' || isDistinctive(value) || COOKIES.test(value);
}

export const isFiller = (value: string): boolean => value.length < 80 && NO_VALUE.test(value);

/** The scheme of an authorisation header is no secret, and a platform may need to see it. */
export const withoutScheme = (value: string): string =>
  value.replace(/^\s*(?:Bearer|Basic|Token|ApiKey|EndpointKey|Digest|OAuth|SSWS)\s+/i, '').trim();

export const isCredentialName = (name: string): boolean => certaintyOf(name) === 'certain';

/** What a user proves something with. The bot needs the value, but a page does not. */
export const isSensitiveName = oncePerText(
  (name): boolean => isCredentialName(name) || /^(?:pin|otp|cvv|cvc)$/.test(wordsOf(name).at(-1) ?? ''),
);
