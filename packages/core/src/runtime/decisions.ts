import { own } from '../expression/value.ts';
import type { Tool } from '../model/statement.ts';
import { someStatement } from '../model/walk-statement.ts';
import type { Decision, JsonRecord } from '../scenario/scenario.ts';
import type { ModelView } from './world.ts';

/** What a decision comes to in the view that the model has. */
export type Resolution =
  | { refused: string }
  | { reply: string }
  | { updates: JsonRecord; tool?: Tool; arguments: JsonRecord; postponed?: Decision };

function offered(view: ModelView): string {
  return view.tools.length > 0
    ? `The tools on offer are ${view.tools.map((tool) => tool.name).join(', ')}.`
    : 'No tool is on offer.';
}

function leadsTo(tool: Tool, state: string): boolean {
  return someStatement(
    tool.body,
    (node) => (node.kind === 'goto' && node.step === state) || ('flow' in node && node.flow === state),
  );
}

/** Variables that the view does not let the model set directly go through a tool that stores its arguments. */
function resolveUpdate(view: ModelView, values: JsonRecord): Resolution {
  const direct = new Set(view.updates);
  const entries = Object.entries(values);
  const updates = Object.fromEntries(entries.filter(([name]) => direct.has(name)));
  const rest = entries.filter(([name]) => !direct.has(name));
  if (rest.length === 0) return { updates, arguments: {} };

  const parameterFor = (tool: Tool, name: string): string | undefined =>
    tool.parameters.find(({ into }) => into === name)?.name;
  const unreachable = rest.find(
    ([name]) => !view.tools.some((tool) => parameterFor(tool, name) !== undefined),
  );
  if (unreachable) return { refused: `The model may not set ${unreachable[0]} in ${view.flow}.` };
  const reach = (tool: Tool): number =>
    rest.filter(([name]) => parameterFor(tool, name) !== undefined).length;
  const tool = view.tools.reduce((best, next) => (reach(next) > reach(best) ? next : best));
  const left = rest.filter(([name]) => parameterFor(tool, name) === undefined);
  const taken = rest.flatMap(([name, value]) => {
    const parameter = parameterFor(tool, name);
    return parameter === undefined ? [] : [[parameter, value] as const];
  });
  return {
    updates,
    tool,
    arguments: Object.fromEntries(taken),
    postponed: left.length > 0 ? { set: Object.fromEntries(left) } : undefined,
  };
}

export function resolveDecision(view: ModelView, decision: Decision): Resolution {
  if (decision.reply !== undefined) return { reply: decision.reply };
  if (decision.set || decision.clear) {
    return resolveUpdate(view, {
      ...Object.fromEntries((decision.clear ?? []).map((name) => [name, null])),
      ...decision.set,
    });
  }
  const { go } = decision;
  const named = view.tools.find(({ name }) => name === (go ?? decision.tool));
  const tool = go === undefined ? named : (view.tools.find((candidate) => leadsTo(candidate, go)) ?? named);
  if (!tool) {
    const wish = go === undefined ? `call ${decision.tool}` : `go to ${go}`;
    return { refused: `The model may not ${wish} in ${view.flow}. ${offered(view)}` };
  }
  const given = decision.with ?? {};
  const unknown = Object.keys(given).find(
    (name) => !tool.parameters.some((parameter) => parameter.name === name),
  );
  if (unknown !== undefined) return { refused: `The model may not supply ${unknown} to ${tool.name}.` };
  const lacking = tool.parameters.find(({ name, required }) => required && own(given, name) === undefined);
  return lacking
    ? { refused: `The model must supply ${lacking.name} to ${tool.name}.` }
    : { updates: {}, tool, arguments: given };
}
