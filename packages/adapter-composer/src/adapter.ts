import { type Adapter, CONTRACT_VERSION } from '@botferry/core';
import { engines } from './engines/engines.ts';
import { profile } from './profile.ts';
import { detect } from './read/project.ts';
import { read } from './read/read.ts';
import { readScenario } from './test-script.ts';

export const composer: Adapter = {
  name: 'composer',
  title: 'Bot Framework Composer',
  contract: CONTRACT_VERSION,
  extensions: ['.dialog', '.lg', '.botproj', 'appsettings.json'],
  profile,
  assumptions: {
    'text-channel': 'The channel has no buttons, so a prompt lists its choices in its text.',
    'http-outcome':
      'A request that succeeds has the status 200 and no headers, and one that fails has the status 500.',
    'custom-action':
      "A component's action takes its properties as inputs, stores its result and says nothing.",
    handoff: 'After a handoff activity, the channel sends the messages to a person and no longer to the bot.',
  },
  detect,
  read,
  engines,
  readScenario,
};
