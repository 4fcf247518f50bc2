import {
  type Action,
  type Bot,
  finding,
  resultLayout,
  scenarioName,
  visitBotStatements,
  type WriterContext,
} from '@botferry/core/adapter';
import { type Callout, storedSecrets } from './callout-class.ts';
import { type Credentials, dropsBody } from './credentials.ts';

const METHODS = /^(DELETE|GET|HEAD|PATCH|POST|PUT|TRACE)$/i;

/** Gives each action that makes a request what its class is printed from. */
export function calloutFinder(
  credentials: Credentials,
  { correspondence }: WriterContext,
): (action: Action, name: string) => Callout | undefined {
  const links = new Map(correspondence.actions.map((link) => [link.target, link]));
  return (action, name) => {
    const route = credentials.routes.get(action);
    const link = links.get(action.name);
    return (
      route && {
        ...route,
        name,
        action,
        credentials,
        sourceName: link?.source ?? scenarioName(action),
        ...(link && resultLayout(link)),
        keys: correspondence.fields,
      }
    );
  };
}

/** Reports, at each call, what a callout cannot do as the source's request did. */
export function reportCallouts(bot: Bot, { routes, setting }: Credentials, context: WriterContext): void {
  if (routes.size === 0) return;
  const actions = new Map([...routes.keys()].map((action) => [action.name, action]));
  for (const [action, route] of routes) {
    const note = (code: string, message: string, remedy: string): void =>
      context.note(finding('warning', code, action.at, message, remedy));
    if (route.dropsLogin) {
      const message = `${action.name} has both a login in its address and an Authorization header. The callout sends only the header.`;
      note('login-left-out', message, 'If the service needs the login, remove the header in the source.');
    }
    if (!route.credential) {
      const message = `The host of ${action.name} is computed, so no named credential can stand for it, and Salesforce refuses the callout until the host is allowed.`;
      note(
        'computed-host',
        message,
        'Add each host that it can call under Remote Site Settings, or fix the host in the source.',
      );
    } else if (storedSecrets(route).length > 0) {
      const message = `The address of ${action.name} holds a secret. Salesforce fills in no merge field there, so it is kept in the custom setting ${setting}, which is not encrypted.`;
      note(
        'secret-in-address',
        message,
        'If the service takes the key in a header, move it there in the source.',
      );
    }
  }
  visitBotStatements(bot, (node) => {
    const request = node.kind === 'call' && actions.get(node.action)?.request;
    if (!request) return;
    const patch = { kind: 'substitute' } as const;
    const remedy = 'Have the service take the request as a POST, and change it in the source.';
    if (!METHODS.test(request.method)) {
      const message = `Apex does not list ${request.method} among its methods, so the callout fails.`;
      context.lose(node, { status: 'manual', code: 'callout-method', message, remedy, patch });
    } else if (dropsBody(request)) {
      const message = `Apex would send a ${request.method} that has a body as a POST, so the body is left out.`;
      context.lose(node, { status: 'approximate', code: 'callout-body', message, remedy, patch });
    }
  });
}
