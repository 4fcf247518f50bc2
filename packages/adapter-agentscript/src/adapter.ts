import { type Adapter, CONTRACT_VERSION, dropLogs, finding } from '@botferry/core/adapter';
import { AGENT_TYPES } from './agent-kind.ts';
import { withEndUser } from './apex/memory.ts';
import { ASSUMPTIONS } from './assumptions.ts';
import { checkAgent } from './check.ts';
import { detectAgents } from './detect.ts';
import { profile } from './profile.ts';
import { readAgent } from './read/read-agent.ts';
import { PLATFORM } from './vocabulary.ts';
import { settleControl } from './write/settle-control.ts';
import { settleNames } from './write/settle-names.ts';
import { writeProject } from './write/write-project.ts';

export const agentscript: Adapter = {
  name: PLATFORM,
  title: 'Agent Script',
  contract: CONTRACT_VERSION,
  extensions: ['.agent', '.txt'],
  profile,
  assumptions: ASSUMPTIONS,
  settings: { agentType: { values: Object.keys(AGENT_TYPES) }, agentUser: {} },
  detect: detectAgents,
  check: checkAgent,
  passes: { start: dropLogs, helpers: withEndUser, control: settleControl, names: settleNames },
  write: writeProject,
  read(files) {
    const file = files.find(({ path }) => path.endsWith('.agent')) ?? files[0];
    if (file) return readAgent(file);
    return {
      findings: [finding('error', 'no-agent', undefined, 'No file was given.', 'Give a `.agent` file.')],
    };
  },
};
