/** What a node says. */
import {
  BLANK_PRINT,
  type DocumentNode,
  type Expression,
  literal,
  member,
  type Statement,
  template,
  term,
  type Wording,
} from '@botferry/core/adapter';
import { TEXT } from '../powerfx/types.ts';
import { cardText, readCard } from './card-content.ts';
import { leaveBehind, originOf, type Scope } from './reading.ts';
import { isFormula, readText, readValue, type Value } from './values.ts';
import { isGiven, kindOf, textOf } from './yaml.ts';

export interface Message {
  text?: Expression;
  replies?: Wording[];
  assumes: string[];
}

/** One of a message's variations is sent, at random. */
function oneOf(variations: Expression[]): Expression {
  const count = variations.length;
  if (count > 1 && variations.every(({ kind }) => kind === 'literal'))
    return template(
      [member({ kind: 'list', items: variations }, term`floor(random() * ${count})`, 'optional')],
      BLANK_PRINT,
    );
  return variations.reduceRight((otherwise, then, index) => ({
    kind: 'conditional',
    test: term`random() < ${1 / (count - index)}`,
    then,
    otherwise,
    implied: true,
  }));
}

function joinLines(lines: Expression[]): Expression | undefined {
  if (lines.length < 2) return lines[0];
  const parts = lines.flatMap((one) => {
    if (one.kind === 'template') return ['\n', ...one.parts];
    return ['\n', one.kind === 'literal' && typeof one.value === 'string' ? one.value : one];
  });
  const joined = template(parts.slice(1), BLANK_PRINT);
  return joined.parts.every((part) => typeof part === 'string') ? literal(joined.parts.join('')) : joined;
}

function attachmentTexts(scope: Scope, attachment: DocumentNode): Value[] {
  const content = attachment.get('cardContent');
  leaveBehind(scope, "A card's layout, images and links", attachment);
  if (isGiven(content)) return cardText(scope, readCard(scope, content));
  return ['title', 'subtitle', 'text']
    .map((key) => attachment.get(key))
    .filter(isGiven)
    .map((line) => (isFormula(line) ? readValue(scope, line, TEXT) : readText(scope, line)));
}

export function readMessage(scope: Scope, node: DocumentNode): Message {
  if (node.kind !== 'map') {
    const read = isGiven(node) ? readText(scope, node) : undefined;
    return { text: read?.value, assumes: read?.assumes ?? [] };
  }
  const written = node.get('text');
  const variations = (written.kind === 'list' ? written.items : [written])
    .filter(isGiven)
    .map((one) => readText(scope, one));
  const attachments = node.get('attachments').items;
  const cards = attachments.flatMap((one) => attachmentTexts(scope, one));
  if (node.get('speak').exists) leaveBehind(scope, 'What is spoken on a voice channel', node.get('speak'));
  const buttons = [
    ...node.get('quickReplies').items,
    ...attachments.flatMap((one) => one.get('buttons').items),
  ];
  const texts = buttons
    .filter((button) => !/^(?:OpenUrl|Call)/.test(kindOf(button)))
    .flatMap((button) => textOf(button, 'text') ?? textOf(button, 'title') ?? []);
  const first = variations.length > 0 ? [oneOf(variations.map(({ value }) => value))] : [];
  return {
    text: joinLines([...first, ...cards.map(({ value }) => value)]),
    replies: texts.length > 0 ? [{ texts }] : undefined,
    assumes: [...variations, ...cards].flatMap(({ assumes }) => assumes),
  };
}

/** `node` sends `activity`. */
export function say(scope: Scope, node: DocumentNode, activity: DocumentNode): Statement[] {
  if (!isGiven(activity)) return [];
  const isMessage = activity.kind !== 'map' || /^(?:Message)?$/.test(kindOf(activity));
  if (!isMessage) return [{ ...originOf(node), kind: 'opaque', what: 'An activity that is no message' }];
  const { text, replies, ...message } = readMessage(scope, activity);
  if (!text) return [{ ...originOf(node), kind: 'opaque', what: 'A message without text' }];
  return [{ ...originOf(node, message), kind: 'say', text, ...(replies && { replies }) }];
}
