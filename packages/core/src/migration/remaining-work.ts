import { isSetupSheet } from '../document/setup-sheet.ts';
import type { Finding } from '../finding.ts';
import type { Action, Secret } from '../model/bot.ts';
import type { Migration } from './migrate.ts';

/** Each finding that asks something of a person, and is not accepted, is in exactly one list. */
export interface RemainingWork {
  errors: Finding[];
  manual: Finding[];
  /** What the host has to send that it did not have to before. */
  host: Finding[];
  /** The other warnings: what is approximate or dropped, and what the source gets wrong. */
  review: Finding[];
  /** The result's actions whose implementation lives outside the bot, once for each name and target. */
  actions: Action[];
  /** Those that a person has to enter on the target. */
  secrets: Secret[];
  /** The path of the set-up sheet, if the result has to be entered in a designer. */
  sheet?: string;
}

const HOST_CODES = new Set([
  'host-sends-value',
  'host-sends-built-in',
  'host-name-changed',
  'host-data',
  'host-sends-event',
  'always-external',
]);

function listOf({ accepted, severity, status, code }: Finding): string | undefined {
  if (accepted !== undefined) return undefined;
  if (severity === 'error') return 'errors';
  if (status === 'manual') return 'manual';
  if (HOST_CODES.has(code)) return 'host';
  return severity === 'warning' ? 'review' : undefined;
}

function actionsToConnect({ conversion: { bot, correspondence }, result = bot }: Migration): Action[] {
  const callouts = new Set(
    correspondence.actions.filter(({ callout }) => callout).map(({ target }) => target),
  );
  const makesRequests = result.actions.some(({ request }) => request);
  const outside = bot.actions.filter(
    (action) =>
      action.function === undefined &&
      !action.stub &&
      !callouts.has(action.name) &&
      !(action.request && makesRequests),
  );
  return [...new Map(outside.map((action) => [`${action.name}\n${action.target}`, action])).values()];
}

export function remainingWork(migration: Migration): RemainingWork {
  const { findings, conversion } = migration;
  const listed = (name: string): Finding[] => findings.filter((found) => listOf(found) === name);
  return {
    errors: listed('errors'),
    manual: listed('manual'),
    host: listed('host'),
    review: listed('review'),
    actions: actionsToConnect(migration),
    secrets: conversion.bot.credentials ?? [],
    sheet: conversion.files.find(({ path }) => isSetupSheet(path))?.path,
  };
}
