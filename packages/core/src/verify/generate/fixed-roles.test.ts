import { expect, it } from 'vitest';
import { identityCorrespondence } from '../../convert/correspondence.ts';
import { botOf } from '../../rewrite/testing/convert.ts';
import { output, own } from '../../rewrite/testing/notation.ts';
import { compileBot } from '../../runtime/program.ts';
import { findLost } from '../lost.ts';
import { createConverser } from './converse.ts';
import { createDice } from './dice.ts';
import { createDrawer } from './draw.ts';
import { stepsTo } from './step.ts';
import { studyBot } from './study.ts';
import { createTracker } from './tracker.ts';

async function hostsOf(role, ending) {
  const bot = botOf(
    [own('id', 'text', { role, builtIn: true, writers: [] })],
    [output('say', '$id'), ...ending],
  );
  const lost = findLost({
    source: bot,
    result: bot,
    correspondence: identityCorrespondence(bot),
    findings: [],
  });
  const dice = createDice(1);
  const { root, converse } = createConverser(
    createTracker(studyBot(bot)),
    { program: compileBot(bot), lost },
    dice,
    createDrawer(dice, []),
  );
  const opening = ['a', 'b'].map((id) => ({ user: 'hello', host: { [role]: id, page: id } }));
  return stepsTo(await converse({ from: root, opening, patience: 0 }, Infinity)).map(({ turn }) => turn.host);
}

it.each(['channel', 'conversationId', 'userId'])(
  'a reused turn gives %s only to a conversation that starts',
  async (role) => {
    const first = { [role]: 'a', page: 'a' };
    expect(await hostsOf(role, [])).toEqual([first, { page: 'b' }]);
    expect(await hostsOf(role, [{ kind: 'end', what: 'conversation' }])).toEqual([
      first,
      { [role]: 'b', page: 'b' },
    ]);
  },
);
