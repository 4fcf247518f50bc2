/** What the parts of the reader share. */
import {
  type Action,
  type BotFunction,
  type DocumentNode,
  type Expression,
  type Extra,
  type Finding,
  finding,
  type Node,
  notUnderstood,
  type RequestDeclarer,
  type Severity,
  type Statement,
  type Variable,
} from '@botferry/core/adapter';
import type { Assumption } from '../assumptions.ts';
import type { Fields, FxType } from '../powerfx/types.ts';
import type { Agent, Component } from './agent.ts';
import type { Catalog, Topic } from './catalog.ts';

/** What one topic needs to know of the others. The agent is read again until a reading finds no more of it. */
export interface Facts {
  /** Of each variable that is declared or assigned. */
  types: Map<string, FxType>;
  /** How many nodes store in each variable. */
  stores: Map<string, number>;
  /** The topics that another one calls, and those whose outputs it takes. */
  called: Set<string>;
  returning: Set<string>;
  /** The system variables that are read. */
  system: Set<string>;
}

export const noFacts = (): Facts => ({
  types: new Map(),
  stores: new Map(),
  called: new Set(),
  returning: new Set(),
  system: new Set(),
});

export interface Reading {
  agent: Agent;
  catalog: Catalog;
  /** The topics that the model calls as tools. */
  toolTopics: Set<Topic>;
  earlier: Facts;
  facts: Facts;
  variables: Map<string, Variable>;
  /** By their name and target, as the author gave them. */
  actions: Map<string, Action>;
  declareRequest: RequestDeclarer;
  nameAction(wish: string): string;
  functions: Map<string, BotFunction>;
  findings: Finding[];
  extras: Map<string, Extra>;
}

/** Where a formula or a node stands. */
export interface Scope {
  reading: Reading;
  topic?: Topic;
  /** In a question's validation: its variable, and what that would hold. */
  candidate?: { name: string; value: Expression };
  /** In a tool's own response, which reads these as `Topic.Output`. */
  toolOutputs?: Fields;
  inLoop?: boolean;
}

export interface TopicScope extends Scope {
  topic: Topic;
}

export type NodeReader = (scope: TopicScope, node: DocumentNode) => Statement[];

export function report(
  { reading }: Scope,
  severity: Severity,
  code: string,
  node: DocumentNode | Component,
  message: string,
  remedy?: string,
): void {
  reading.findings.push(finding(severity, code, node.at, message, remedy));
}

/** In place of a node whose fault has just been reported. It is one manual item. */
export const faulty = ({ reading }: Scope, node: DocumentNode): Statement[] => [
  notUnderstood(reading.findings.at(-1)?.message ?? '', node.at),
];

/** A node that Botferry has no meaning for. It is one manual item. */
export function unsupportedNode(
  scope: Scope,
  node: DocumentNode,
  what: string,
  remedy?: string,
): Statement[] {
  const message = `Botferry does not read ${what}.`;
  report(
    scope,
    'warning',
    'unsupported-node',
    node,
    message,
    remedy ?? 'Build this step by hand on the target.',
  );
  return [notUnderstood(message, node.at)];
}

/** Each sort of content is listed once for a file. */
export function leaveBehind({ reading }: Scope, what: string, { at }: DocumentNode | Component): void {
  const key = `${what}\n${at.file}`;
  if (!reading.extras.has(key)) reading.extras.set(key, { what, at });
}

/** The bookkeeping of what a node becomes. `parts` are the formulas that it holds. */
export function originOf(
  node: DocumentNode,
  ...parts: (Assumption | { assumes: string[] } | undefined)[]
): Node {
  const assumes = new Set(parts.flatMap((part) => (typeof part === 'string' ? part : (part?.assumes ?? []))));
  const { comments } = node;
  return {
    at: node.at,
    ...(comments.length > 0 && { comments }),
    ...(assumes.size > 0 && { assumes: [...assumes] }),
  };
}

export const impliedAt = (node: DocumentNode): Node => ({ implied: true, at: node.at });
