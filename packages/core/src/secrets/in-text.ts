/** Finds credentials in a text of any syntax: an address, a connection string, code, a comment, a line of a file. */

import { hasStandIn } from '../model/stand-in.ts';
import {
  type Certainty,
  certaintyOf,
  isCredential,
  isCredentialName,
  isDistinctive,
  withoutScheme,
} from './names.ts';

export interface Sighting {
  /** What it is called there. */
  name: string;
  value: string;
  start: number;
}

/** The marks with which the platforms refer to a variable. */
const REFERENCE = /^[=%@#$<([{]|\$\{|\{\{|\[\[|\{!|^settings\./;

/** Most texts have none of these, which spares them the other patterns. */
const ANY_SIGN =
  /key|pass|pw|cred|ifre|senha|contrase|parola|kennwort|wachtwoord|btoa|base64|secret|token|auth|sig|credential|cookie|jwt|bearer|basic|hmac|pat\b|sas\b|dsn|conn|:\/\/|[?&]\w+=|(?<![\w-])[\w-]{20}|Q~|==|00D\w/i;
const USER_PART = /:\/\/([^\s/:@'"`?#]*)(?::([^\s/'"`?#]*))?@/dg;
const PARAMETER = /[?&](?:amp;)?([\w.-]{1,60})=([^\s&#'"`\\<>]+)/dg;
const SETTING = /(?:^|[;\s'"])((?:Shared Access |Account )?\w{1,60})=([^\s;'"`\\&]+)/dg;
const SCHEME = /\b(?:Bearer|Basic|EndpointKey) +([\w+/=.~-]+)/dg;
/** The quotes may be escaped, as in JSON inside JSON. */
const QUOTED =
  /(?<![\w-])([A-Za-z_][\w-]{0,60})(?:\\*['"]\]?)?\s{0,9}(?:[:=]|(?<=['"]),)\s{0,9}(\\*['"`])((?:(?!\2)(?:\\.|[^\\\n])){1,8000})\2/dg;
const UNQUOTED =
  /(?<![\w:=-])([A-Za-z_][\w-]{0,60})['"]? {0,9}[:=] {0,9}(?=((?:[A-Za-z]+ )?(?:(?!&[\w.-]{1,60}=)[^\s,;'"`(){}[\]]){1,2000}))/dg;
/** In a connection string, a password goes on to the next semicolon. */
const SPACED_PASSWORD = /;\s?(password|pwd) ?= ?([^\s;'"`\\][^;'"`\\\n]{1,200})(?=;)/dgi;
const ELEMENT =
  /<(?:[\w.-]{1,60}:)?([\w.-]{1,60})(?:\s[^<>]{0,300})?>(?:<!\[CDATA\[)?([^<>\n]{1,2000}?)(?:\]\]>)?<\//dg;
/** The name is itself a value, as in `<add key="Password" value="…"/>` or `{ name: 'apiKey', type: 'text', value: '…' }`. */
const PAIR =
  /\b(?:(?:property)?name|key)\\*['"]? ?[:=] ?\\*['"]([\w.:-]{1,60})\\*['"](?:,?\s{0,80}\\*['"]?(?:type|kind|scope)\\*['"]? ?[:=] ?\\*['"]\w{1,40}\\*['"])?,?\s{0,80}\\*['"]?(?:default)?value\\*['"]? ?[:=] ?\\*['"]([^'"\\\n]{1,2000})/dgi;
const REVERSED_PAIR = /"value" ?: ?"([^"\\\n]{1,2000})",\s{0,80}"(?:name|key)" ?: ?"([\w.:-]{1,60})"/dg;
/** The same as lines of YAML, where a value needs no quotes. */
const PAIRED_LINES =
  /\b(?:(?:property)?name|key|variable): ['"]?([\w.:-]{1,60})['"]?\r?\n(?: {0,80}(?!name|key|variable)\w{1,40}:[^\n]{0,300}\n){0,4}? {0,80}(?:(?:default)?value|default): ['"]?([^\s'"|>][^\s'"]{0,2000})['"]?\r?$/dgim;
/** In code, such a line may end an object and name a variable. In a vendor's file, it is a value. */
const WHOLE_LINE = /^[ -]{0,80}([A-Za-z_][\w./-]{0,60}): (?![\w.]+[.:][A-Za-z])([^\s'",]{6,2000})\r?$/dgm;
const IN_PROSE = /\b(password|passcode|api key|secret) is (?!\d+-[a-z]+\b)([^\s'"`]{5,200}[^\s'"`.,;)])/dgi;
/** A list of names has this form too, but only a call that sets something makes the second a value. */
const SETTER = /(?:set|add|append|put)\w*\(\s?\\*['"]$/i;
/** A user and a password on their way into a Basic header. */
const ENCODED_LOGIN =
  /\b(?:btoa|base64|Buffer\.from)\(\s?\\*['"`][^\s:'"`]{1,100}:(?!\/\/)([^\s'"`\\]{3,200})\\*['"`]/dg;
/** A named text of one line, as files of templates have them. */
const HEADED = /^# ?(\w{1,60})(?:\(\))?\r?\n- ?(\S+)\r?$/dgm;
/** Keys that their issuers made recognisable, and webhooks whose address is their key. */
const SHAPES = {
  jwt: /eyJ[\w-]{8,}\.eyJ[\w.-]{8,}/,
  openAiAnthropicStripe: /(?:[sr]k[-_]|whsec_)(?=[\w-]{0,60}\d)[\w-]{20,}/,
  aws: /A[KS]IA[A-Z0-9]{16}/,
  google: /AIza[\w-]{35}|GOCSPX-[\w-]{20,}|ya29\.[\w.-]{30,}/,
  azure: /[\w~.]{3}\dQ~[\w~.-]{30,}|(?<![+/])[A-Za-z0-9+/]{86}==|[A-Za-z0-9]{52}JQQJ99[A-Za-z0-9]{18,}/,
  crmSession: /00D\w{12,15}![\w.]{40,}/,
  gitHubGitLab: /(?:gh[pousr]|github_pat)_\w{30,}|glpat-[\w-]{20,}/,
  slack: /(?:xox[a-z]|xapp)-[\w-]{10,}/,
  sendGridMailgun: /SG\.[\w-]{20,}\.[\w-]{20,}|key-[\da-f]{32}/,
  telegramMeta: /\d{8,10}:AA[\w-]{33}|EAA[A-Za-z0-9]{90,}(?![+/=A-Za-z0-9])(?<![+/]\w+)/,
  atlassianHubSpot: /ATATT3[\w=-]{40,}|pat-(?:na|eu)\d-[\da-f-]{36}/,
  npmHuggingFaceShopifyGroq: /(?:npm|hf|shpat|gsk)_[A-Za-z0-9]{30,}/,
};
const KNOWN_SHAPE = new RegExp(
  `(?<![\\w-])(${Object.values(SHAPES)
    .map(({ source }) => source)
    .join('|')})`,
  'dg',
);
/** Each shape has such a run. */
const SHAPE_SIGN = /(?<![\w~.+/-])[\w~.+/-]{15}/;
const WEBHOOK =
  /(?:hooks\.slack\.com\/services|hooks\.zapier\.com\/hooks\/catch|discord(?:app)?\.com\/api\/webhooks|webhook\.office\.com\/webhookb2|api\.telegram\.org(?=\/bot)|\.make\.com)\/(?:bot)?([\w:@/-]{16,}?)(?:\/send\w+|(?![\w:@/-]))/dg;
const PRIVATE_KEY = /PRIVATE KEY-----(?:\s|\\[nr])*([\w+/=](?:[\w+/=\s]|\\[nr])*[\w+/=])/dg;

/** In an address or a header, these names too carry keys. */
export function certaintyInAddress(name: string): Certainty | undefined {
  return (
    certaintyOf(name) ?? (/^(?:code|k|appid|(?:x-|j)?session[-_]?id)$/i.test(name) ? 'doubtful' : undefined)
  );
}

export function credentialsInFile(text: string): Sighting[] {
  if (!ANY_SIGN.test(text)) return [];
  const lines = text.includes(': ') ? [...text.matchAll(WHOLE_LINE)] : [];
  const found = lines.flatMap(({ 1: name = '', 2: value = '', indices }) =>
    isCredentialName(name) &&
    isCredential('doubtful', value) &&
    !REFERENCE.test(value) &&
    !hasStandIn(value) &&
    !value.includes('://')
      ? { name, value, start: indices?.[2]?.[0] ?? 0 }
      : [],
  );
  return withoutOverlaps([...credentialsIn(text), ...found]);
}

/** With `loosely`, any value after a credential's name counts, for a text that no reader could make sense of. */
export function credentialsIn(text: string, loosely = false): Sighting[] {
  if (text.length < 8 || !ANY_SIGN.test(text)) return [];
  const found: Sighting[] = [];
  const scan = (
    pattern: RegExp,
    group: number,
    nameIf: (match: RegExpExecArray, value: string) => unknown,
  ): void => {
    // Most patterns are not there, which this sees without copying the pattern as `matchAll` does.
    if (text.search(pattern) < 0) return;
    for (const match of text.matchAll(pattern)) {
      const whole = match[group] ?? '';
      const value = withoutScheme(whole);
      if (value === '' || hasStandIn(value) || (!loosely && REFERENCE.test(value))) continue;
      const name = nameIf(match, value);
      const start = (match.indices?.[group]?.[0] ?? 0) + whole.lastIndexOf(value);
      if (typeof name === 'string') found.push({ name, value, start });
    }
  };
  const byName =
    (certainty: (name: string) => Certainty | undefined) =>
    ([, name = '']: RegExpExecArray, value: string): unknown =>
      isCredential(certainty(name), value) && name;

  if (text.includes('://')) {
    scan(USER_PART, 2, () => 'password');
    scan(USER_PART, 1, (match, value) => (match[2] === undefined || isDistinctive(value)) && 'user');
    scan(WEBHOOK, 1, () => 'webhook');
  }
  if (text.includes('=')) {
    scan(PARAMETER, 2, byName(certaintyInAddress));
    scan(
      SPACED_PASSWORD,
      2,
      (match, value) => /\w=/.test(match[0]) && !/[.(]/.test(value) && byName(certaintyOf)(match, value),
    );
    scan(
      SETTING,
      2,
      (match, value) =>
        (text.includes(';') || isDistinctive(value)) &&
        !/^\w+[.(]/.test(value) &&
        byName(certaintyOf)(match, value),
    );
  }
  if (/['"`]/.test(text)) {
    scanQuoted(text, 0, loosely, found);
    scan(PAIR, 2, byName(certaintyOf));
    scan(REVERSED_PAIR, 1, ([, , name = ''], value) => isCredential(certaintyOf(name), value) && name);
    scan(ENCODED_LOGIN, 1, () => 'password');
  }
  if (text.includes('</')) scan(ELEMENT, 2, byName(certaintyOf));
  if (text.includes('\n')) {
    scan(PAIRED_LINES, 2, (match, value) => !/^\w+[.(]/.test(value) && byName(certaintyOf)(match, value));
    scan(HEADED, 2, (match, value) => looksGenerated(value) && byName(certaintyOf)(match, value));
  }
  scan(SCHEME, 1, (_, value) => isDistinctive(value.replace(/\.$/, '')) && 'Authorization');
  if (/[:=]/.test(text))
    scan(
      UNQUOTED,
      2,
      (match, value) => (loosely || looksGenerated(value)) && byName(certaintyOf)(match, value),
    );
  scan(IN_PROSE, 2, ([, name], value) => looksGenerated(value) && name);
  if (SHAPE_SIGN.test(text)) scan(KNOWN_SHAPE, 1, () => 'key');
  scan(PRIVATE_KEY, 1, () => 'private_key');
  return withoutOverlaps(found);
}

/** Unlike a name in code, which may also stand after `token:`. */
const looksGenerated = (value: string): boolean =>
  isDistinctive(value) && /\d\D*\d|[A-Z]-|[!#$%*]\w/.test(value) && !/^[A-Za-z_]\w*\.[A-Za-z_]/.test(value);

function quotedCredential(match: RegExpExecArray, loosely: boolean): string | undefined {
  const { 0: all, 1: name = '', 3: whole = '', index, input } = match;
  const value = withoutScheme(whole);
  const isOwn = !hasStandIn(value) && (loosely || !REFERENCE.test(value));
  const isListed = /^[^:=]*,/.test(all) && !SETTER.test(input.slice(Math.max(0, index - 40), index));
  return isOwn && isCredential(isListed ? 'doubtful' : certaintyOf(name), value) ? value : undefined;
}

/** A quoted value that is no credential may be a document that holds one. */
function scanQuoted(text: string, offset: number, loosely: boolean, found: Sighting[]): void {
  for (const match of text.matchAll(QUOTED)) {
    const [, name = '', , whole = ''] = match;
    const start = offset + (match.indices?.[3]?.[0] ?? 0);
    const value = certaintyOf(name) && quotedCredential(match, loosely);
    if (value) found.push({ name, value, start: start + whole.lastIndexOf(value) });
    else if (/['"`]/.test(whole)) scanQuoted(whole, start, loosely, found);
  }
}

/** Of two that overlap, the one that starts first is kept, or else the longer. */
function withoutOverlaps(found: Sighting[]): Sighting[] {
  let end = 0;
  return found
    .sort((a, b) => a.start - b.start || b.value.length - a.value.length)
    .filter(({ start, value }) => {
      if (start < end) return false;
      end = start + value.length;
      return true;
    });
}

export function replaceSightings(
  text: string,
  found: Sighting[],
  by: (sighting: Sighting) => string,
): string {
  let end = 0;
  const parts = found.map((sighting) => {
    const before = text.slice(end, sighting.start);
    end = sighting.start + sighting.value.length;
    return before + by(sighting);
  });
  return parts.join('') + text.slice(end);
}
