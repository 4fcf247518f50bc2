import { type Bot, finding, type WriterContext } from '@botferry/core/adapter';
import { AGENT_TYPES, type AgentKind, declaredKind, isAccess, TYPE_LINE, USER_LINE } from '../agent-kind.ts';
import { checkEmployeeAgent } from '../check-publishing.ts';
import { quote } from '../syntax/print-term.ts';
import { ownData } from './printing.ts';

/** Stands for the agent's user until the configuration names one. */
const NO_USER = 'AGENT_USER_NAME';

/** The configuration decides, then the script's own settings. A bot from elsewhere talks to customers, as a service agent does. */
export function kindToWrite(bot: Bot, context: WriterContext): Required<AgentKind> {
  const declared = declaredKind(ownData(context, bot));
  const { settings } = context;
  return {
    type: (settings.get('agentType') as AgentKind['type']) ?? declared.type ?? 'service',
    user: settings.get('agentUser') ?? declared.user ?? NO_USER,
  };
}

/** The text that is kept in `config` and at the top level, with the agent's type and user in it. */
export function settleKind(bot: Bot, context: WriterContext): { config: string[]; kept: string[] } {
  const own = ownData(context, bot);
  let { config = [], kept = [] } = own;
  const { settings } = context;
  if (own.config && settings.size === 0) return { config, kept };
  const { type, user } = kindToWrite(bot, context);
  if (type !== declaredKind(own).type) {
    config = [...config.filter((text) => !TYPE_LINE.test(text)), `agent_type: ${quote(AGENT_TYPES[type])}`];
    if (type === 'employee') checkEmployeeAgent(bot).forEach(context.note);
  }
  const line = type === 'service' ? `default_agent_user: ${quote(user)}` : 'default_agent_user: None';
  const withUser = (text: string): string => text.replace(USER_LINE, () => line);
  if ([...config, ...kept.filter(isAccess)].some((text) => USER_LINE.test(text))) {
    config = config.map(withUser);
    kept = kept.map((text) => (isAccess(text) ? withUser(text) : text));
  } else if (type === 'service') {
    const addUser = (text: string): string =>
      text.replace(/^access *:.*\n( *)/m, (head, margin) => `${head}${line}\n${margin}`);
    kept = kept.some(isAccess) ? kept.map(addUser) : [`access:\n    ${line}`, ...kept];
  }
  if (type === 'service' && user === NO_USER) {
    const message = `A service agent runs as a user of your org. \`${NO_USER}\` stands for that user.`;
    const remedy = 'Give its name as `agentUser` under `settings` in the configuration, before you publish.';
    context.note(finding('info', 'agent-user-needed', bot.at, message, remedy));
  }
  return { config, kept };
}
