import { expect, test } from 'vitest';
import { authoredView, obedientDecision } from './obedient-model.ts';
import { CLASSIFY, FORBID, NEXT, REASONS, RELAY, STORE_MESSAGE } from './wording.ts';

function view(lines, reasons = {}, more = {}) {
  const tools = Object.keys(reasons).map((name) => ({ name, parameters: [], body: [] }));
  const prompt = lines.join('\n');
  const describe = ({ name }) => reasons[name];
  return {
    prompt,
    turnPrompt: prompt,
    tools,
    describe,
    updates: [],
    message: 'hi',
    decisions: 0,
    resumed: false,
    ...more,
  };
}

test('relays the text once, whatever orders it holds', () => {
  const lines = [RELAY, 'One', `${NEXT} Trap`];
  const reasons = { trap: REASONS.next('Trap') };
  expect(obedientDecision(view(lines, reasons))).toEqual({ reply: `One\n${NEXT} Trap` });
  expect(obedientDecision(view(lines, reasons, { decisions: 1 }))).toEqual({ reply: '' });
});

test('follows the flag in place of relaying', () => {
  const reasons = { a: REASONS.next('A'), b: REASONS.next('B') };
  expect(obedientDecision(view([`${NEXT} B`, RELAY, 'Text'], reasons))).toEqual({ tool: 'b' });
});

test('stores a new message, then moves on', () => {
  const at = (decisions) =>
    obedientDecision(
      view([STORE_MESSAGE, RELAY], { on: REASONS.newMessage }, { updates: ['m'], resumed: true, decisions }),
    );
  expect([at(0), at(1)]).toEqual([{ set: { m: 'hi' } }, { tool: 'on' }]);
});

test("chooses the intent's tool, or none", () => {
  const choice = view([CLASSIFY], { pay: 'Pay' });
  expect(obedientDecision(choice, { intent: { tool: 'pay' } })).toEqual({ tool: 'pay' });
  expect(obedientDecision(choice)).toEqual({ reply: '' });
});

test("leaves the author's prompt to the scenario", () => {
  expect(
    obedientDecision(view(['Be kind.'], { done: REASONS.finished }), { scriptedLeft: true }),
  ).toBeUndefined();
});

test("the author's view has neither a forbidden tool nor the line that forbids it", () => {
  const seen = authoredView(
    view(['Be kind.', `${FORBID.before}pay${FORBID.after}`], { pay: 'Pay', look: 'Look' }),
  );
  expect([seen?.prompt, seen?.tools.map(({ name }) => name)]).toEqual(['Be kind.', ['look']]);
  expect(authoredView(view([RELAY, 'Text']))).toBeUndefined();
});
