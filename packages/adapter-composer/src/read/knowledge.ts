import {
  type Action,
  type Bot,
  type Expression,
  member,
  type Position,
  type Scenario,
  type Statement,
  type Turn,
} from '@botferry/core/adapter';
import { type JsonNode, kindOf, listField, textField } from '../syntax/json.ts';
import { actionNames } from './external.ts';
import { impliedSet } from './forms.ts';
import { lastMessage, turnVariable } from './memory.ts';
import { claim, leaveBehind, type Reading, remember } from './reading.ts';

// In Composer the recogniser brings a knowledge base's answer along with the intent. In the model it is looked up by an action.

export const QNA_MATCH = 'intent:QnAMatch';
const TARGET = 'composer://Microsoft.QnAMakerRecognizer';

export const hasKnowledge = ({ dialogs }: Reading): boolean =>
  [...dialogs.values()].some(({ triggers }) => triggers.has(QNA_MATCH));

export function knowledgeAnswer(reading: Reading): Expression {
  reading.facts.used.add('knowledge answer');
  return turnVariable(reading, 'recognized.answer');
}

export function lookUp(reading: Reading, at: Position): Statement[] {
  if (!reading.facts.used.has('knowledge answer')) return [];
  const action = remember(reading, 'knowledge action', (): Action => {
    const made: Action = {
      name: claim(actionNames(reading), 'LookUpAnswer'),
      description: "Finds the knowledge base's answer to a question",
      target: TARGET,
      inputs: [{ name: 'question', type: { kind: 'text' } }],
      outputs: [{ name: 'answer', type: { kind: 'text' } }],
      at,
    };
    reading.bot.actions.push(made);
    return made;
  });
  const found = member({ kind: 'given', name: 'result' }, 'answer', 'optional');
  const inputs = [{ name: 'question', value: lastMessage(reading) }];
  return [
    {
      kind: 'call',
      action: action.name,
      inputs,
      then: [impliedSet(knowledgeAnswer(reading), found, at)],
      at,
    },
  ];
}

function isDesignersOwn(node: JsonNode): boolean {
  const kind = kindOf(node);
  if (kind === 'EmitEvent') return textField(node, 'eventName') === 'activityReceived';
  if (kind === 'IfCondition')
    return [...listField(node, 'actions'), ...listField(node, 'elseActions')].every(isDesignersOwn);
  return /^(?:turn|dialog)\.qna/.test(textField(node, 'property') ?? '');
}

/** The designer fills a new trigger with actions that take the answer to a follow-up prompt back to the recogniser. */
export function withoutFollowUps(actions: JsonNode[], reading: Reading): JsonNode[] {
  return actions.flatMap((node) => {
    const asks = /^=?count\(turn\.recognized\.answers\[0\]\.context\.prompts\) > 0$/;
    if (!asks.test(textField(node, 'condition') ?? '') || !listField(node, 'actions').every(isDesignersOwn))
      return node;
    leaveBehind(reading, "A knowledge base's follow-up prompts", node.at);
    return listField(node, 'elseActions');
  });
}

/** A scenario may give the answer as Composer has it, in the entity `answer`. */
export function answerLookUps(scenario: Scenario, { actions }: Bot): Scenario {
  const action = actions.find(({ target }) => target === TARGET);
  if (!action) return scenario;
  const answered = (turn: Turn): Turn => {
    const [answer] = [turn.entities?.answer].flat();
    return answer === undefined ? turn : { ...turn, actions: { [action.name]: { answer }, ...turn.actions } };
  };
  const conversations = scenario.conversations.map((each) => ({ ...each, turns: each.turns.map(answered) }));
  return { ...scenario, conversations };
}
