/** States that one conversation can be put back into, far more cheaply than it is saved and restored. */

import { isRecord, type Value } from '../expression/value.ts';
import { copyFrames } from './frames.ts';
import type { Machine } from './machine.ts';

/** A conversation between two turns. It is good only for the conversation that it was taken of. */
export interface Snapshot {
  /** The variables' values. A page in which none changed is that of the snapshot before, so many take little room. */
  pages: Value[][];
  rest: Partial<Machine>;
}

const PAGE = 64;

function holds(values: Value[], start: number, page: Value[]): boolean {
  for (let index = 0; index < page.length; index++) if (values[start + index] !== page[index]) return false;
  return true;
}

export function takeSnapshot(machine: Machine, before: Snapshot | undefined): Snapshot {
  const { values, unshared: _, world: __, trace: ___, observer: ____, ...rest } = machine;
  const pages: Value[][] = [];
  for (let start = 0; start < values.length; start += PAGE) {
    const page = before?.pages[start / PAGE];
    pages.push(page && holds(values, start, page) ? page : values.slice(start, start + PAGE));
  }
  // The snapshot holds each record too, so none may be changed in place.
  machine.unshared = [];
  return { pages, rest: { ...rest, frames: copyFrames(machine.frames), givens: { ...machine.givens } } };
}

export const storedIn = ({ pages }: Snapshot, slot: number): Value =>
  pages[Math.floor(slot / PAGE)]?.[slot % PAGE];

export function restoreSnapshot(machine: Machine, { pages, rest }: Snapshot): void {
  const { values } = machine;
  let index = 0;
  for (const page of pages) for (const value of page) values[index++] = value;
  Object.assign(machine, rest);
  machine.frames = copyFrames(rest.frames ?? []);
  machine.locals = machine.frames.at(-1)?.locals ?? [];
  machine.givens = { ...rest.givens };
}

/** The paths, as a trace nests them, of the variables that differ. Of a record, they are those of its fields that do. */
export function changedPaths({ program }: Machine, before: Snapshot, after: Snapshot): string[][] {
  const paths: string[][] = [];
  after.pages.forEach((page, number) => {
    const old = before.pages[number] ?? [];
    if (old === page) return;
    page.forEach((value, index) => {
      const was = old[index];
      if (was === value) return;
      const path = program.slots[number * PAGE + index]?.variable.name.split('.') ?? [];
      if (!isRecord(was) || !isRecord(value)) paths.push(path);
      else {
        const [keys, earlier] = [Object.keys(value), Object.keys(was)];
        for (const key of keys) if (was[key] !== value[key]) paths.push([...path, key]);
        for (const [at, key] of earlier.entries())
          if (key !== keys[at] && !Object.hasOwn(value, key)) paths.push([...path, key]);
      }
    });
  });
  return paths;
}
