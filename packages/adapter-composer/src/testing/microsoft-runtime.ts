import { createRequire } from 'node:module';
import {
  type Activity,
  ConversationState,
  MemoryStorage,
  TestAdapter,
  UserState,
  useBotState,
} from 'botbuilder-core';
import { type Dialog, DialogManager } from 'botbuilder-dialogs';
import {
  AdaptiveBotComponent,
  CrossTrainedRecognizerSet,
  LanguageGeneratorExtensions,
  LanguagePolicy,
  ResourceExtensions,
} from 'botbuilder-dialogs-adaptive';
import { noOpConfiguration, ServiceCollection } from 'botbuilder-dialogs-adaptive-runtime-core';
import {
  type ComponentDeclarativeTypes,
  Resource,
  ResourceExplorer,
  ResourceProvider,
} from 'botbuilder-dialogs-declarative';

export interface HttpCall {
  url: string;
  method: string;
  body: unknown;
}

export interface MicrosoftOptions {
  settings?: object;
  locale?: string;
  /** Stands in for a trained recogniser. */
  intent?: () => string | undefined;
  http?: (call: HttpCall) => Promise<{ status: number; body: unknown }>;
}

export interface MicrosoftTurn {
  said: string[];
  errors: string[];
  /** The types of all that the bot sent. */
  sent: string[];
  memory: Record<'user' | 'conversation' | 'turn', Record<string, unknown>>;
}

type File = { path: string; text: string };

class TextResource extends Resource {
  #text: string;
  constructor({ path, text }: File) {
    super();
    this._id = path.slice(path.lastIndexOf('/') + 1);
    this._fullname = path;
    this.#text = text.replace(/^\uFEFF/, '');
  }
  readText(): string {
    return this.#text;
  }
}

class TextProvider extends ResourceProvider {
  resources: Resource[] = [];
  getResource(id: string): Resource {
    return this.resources.find((resource) => resource.id === id) as Resource;
  }
  getResources(extension: string): Resource[] {
    return this.resources.filter((resource) => resource.id.endsWith(`.${extension.replace(/^\./, '')}`));
  }
  refresh(): void {}
}

/** Replaces the one function through which HttpRequest reaches the network, so that no connection is ever made. */
function answerHttp(http: MicrosoftOptions['http']): void {
  const adaptive = createRequire(import.meta.url).resolve('botbuilder-dialogs-adaptive');
  const nodeFetch = createRequire(adaptive)('node-fetch');
  nodeFetch.default = async (url: string, request: { method: string; body?: string }) => {
    if (!http) throw new Error(`Nothing answers ${url}`);
    const { status, body } = await http({
      url,
      method: request.method,
      body: request.body && JSON.parse(request.body),
    });
    return new nodeFetch.Response(JSON.stringify(body), { status });
  };
}

/** Loads a project on Microsoft's runtime, and gives a function that plays one turn of one conversation. */
export function startOnMicrosoft(
  files: File[],
  root: string,
  options: MicrosoftOptions = {},
): (
  activity: Partial<Activity>,
  preset?: (memory: MicrosoftTurn['memory']) => void,
) => Promise<MicrosoftTurn> {
  const services = new ServiceCollection({ declarativeTypes: [], memoryScopes: [], pathResolvers: [] });
  new AdaptiveBotComponent().configureServices(services, noOpConfiguration);
  const declarativeTypes = services.mustMakeInstance<ComponentDeclarativeTypes[]>('declarativeTypes');
  const explorer = new ResourceExplorer({ declarativeTypes });
  const provider = new TextProvider(explorer);
  provider.resources = files.map((file) => new TextResource(file));
  explorer.addResourceProvider(provider);

  const manager = new DialogManager(explorer.loadType<Dialog>(root));
  ResourceExtensions.useResourceExplorer(manager, explorer);
  LanguageGeneratorExtensions.useLanguageGeneration(manager);
  LanguageGeneratorExtensions.useLanguagePolicy(
    manager,
    new LanguagePolicy(options.locale?.toLowerCase() ?? 'en-us', ''),
  );
  manager.initialTurnState.set('settings', options.settings ?? {});

  const stored: Record<string, string> = {};
  const storage = new MemoryStorage(stored);
  const states = [new UserState(storage), new ConversationState(storage)] as const;
  const adapter = new TestAdapter(TestAdapter.createConversation('conversation'), undefined, true);
  useBotState(adapter, ...states);
  const saved = (kind: string) =>
    JSON.parse(Object.entries(stored).find(([key]) => key.includes(kind))?.[1] ?? '{}');

  return async (activity, preset) => {
    answerHttp(options.http);
    CrossTrainedRecognizerSet.prototype.recognize = async (_, { text }) => ({
      text,
      intents: { [options.intent?.() ?? 'None']: { score: 1 } },
      entities: {},
    });
    adapter.conversation.channelId = activity.channelId ?? 'test';
    const errors: string[] = [];
    let turn = {};
    adapter.locale = activity.locale ?? options.locale ?? 'en-us';
    const members =
      activity.type === 'conversationUpdate' ? { membersAdded: [adapter.conversation.user] } : {};
    await adapter.processActivity(
      { type: 'message', locale: adapter.locale, ...members, ...activity } as Partial<Activity>,
      async (context) => {
        const [user, conversation] = await Promise.all(states.map((state) => state.load(context)));
        preset?.({ user, conversation, turn });
        context.turnState.set('turn', turn);
        await manager.onTurn(context).catch((error) => errors.push(String(error?.message ?? error)));
        turn = context.turnState.get('turn') ?? {};
      },
    );
    const replies = adapter.activeQueue.splice(0);
    const said = replies.flatMap(({ type, text }) => (type === 'message' && text ? [text.trim()] : []));
    // An error that a trigger took and wrote to the trace counts like one that nothing took.
    errors.push(
      ...replies.flatMap(({ type, name, value }) =>
        type === 'trace' && name === 'Error' ? [String(value?.message)] : [],
      ),
    );
    return {
      said,
      errors,
      sent: replies.map(({ type = '' }) => type),
      memory: { user: saved('/users/'), conversation: saved('/conversations/'), turn },
    };
  };
}
