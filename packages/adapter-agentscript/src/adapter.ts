import { type Adapter, CONTRACT_VERSION, finding } from '@botferry/core';
import { detectAgents } from './detect.ts';
import { profile } from './profile.ts';
import { readAgent } from './read/read-agent.ts';
import { ASSUMPTIONS, PLATFORM } from './vocabulary.ts';

export const agentscript: Adapter = {
  name: PLATFORM,
  title: 'Agent Script',
  contract: CONTRACT_VERSION,
  extensions: ['.agent', '.txt'],
  profile,
  assumptions: ASSUMPTIONS,
  detect: detectAgents,
  read(files) {
    const file = files.find(({ path }) => path.endsWith('.agent')) ?? files[0];
    if (file) return readAgent(file);
    return {
      findings: [finding('error', 'no-agent', undefined, 'No file was given.', 'Give a `.agent` file.')],
    };
  },
};
