import type { TypedProgram } from '@botferry/core/adapter';
import type { Signatures } from './parameters.ts';
import { supportMembers } from './support/members.ts';
import { block, indent, spaced } from './syntax.ts';
import { testOfMembers } from './test-classes.ts';
import { type ApexClass, createUnit, type Findings, type Project } from './unit.ts';

/** Gives what `print` makes of the bot's classes, once they agree on every type. */
export function printUntilSettled<T>(
  program: TypedProgram,
  signatures: Signatures,
  print: (project: Project) => T,
): T {
  const found: Findings = { types: new Map(), makesUnset: false, tellsUnset: false, grew: false };
  const marks = (): boolean => found.makesUnset && found.tellsUnset;
  for (;;) {
    const support = createUnit(signatures.supportName, supportMembers().keys());
    const project = { program, signatures, found, marksUnset: marks(), support, stubs: new Map() };
    found.grew = false;
    const printed = print(project);
    if (!found.grew && project.marksUnset === marks()) return printed;
  }
}

const codeOf = (lines: string[]): string => lines.join('\n').replace(/'(?:\\.|[^'\\])*'|\/[*/].*/g, '');
const OWN_NAME = /(?<![.\w])(?:[a-z]\w*(?=\()|[A-Z]\w*|fixed\w+)/g;

/** The members that these classes name, and those that they need in turn, each with its lines. */
export function membersUsed({ support, marksUnset }: Project, classes: string[][]): Map<string, string[]> {
  const named = codeOf(classes.flat()).match(new RegExp(`(?<=\\b${support.name}\\.)\\w+`, 'g'));
  const used = new Set([...(named ?? []), ...(codeOf(support.methods.flat()).match(OWN_NAME) ?? [])]);
  const linesOf = (name: string, hasMarker: boolean): string[] =>
    (supportMembers().get(name)?.lines ?? [])
      .filter((line) => hasMarker || !line.endsWith(' // unset'))
      .map((line) => line.replace(' // unset', '').replace('NO_VALUE', marksUnset ? 'UNSET' : 'null'));
  // The loop also meets the names that it adds.
  for (const name of used)
    for (const needed of codeOf(linesOf(name, false)).match(OWN_NAME) ?? []) used.add(needed);
  const names = [...supportMembers().keys()].filter((name) => used.has(name));
  return new Map(names.map((name) => [name, linesOf(name, used.has('UNSET'))]));
}

export function printSupport({ support }: Project, members: Map<string, string[]>): string[] {
  return [
    "// What the source platform computes differently from Apex, for the values that this agent's helpers meet.",
    ...block(`public with sharing class ${support.name}`, spaced([...support.methods, ...members.values()])),
  ];
}

/** Longer support would bury the helper that it serves. */
const MOST_OWN_LINES = 80;

function privately(name: string, lines: string[]): string[] {
  const isTried = !!supportMembers().get(name)?.examples.length;
  return lines.flatMap((line) =>
    line.startsWith('public ')
      ? [...(isTried ? ['@TestVisible'] : []), line.replace('public', 'private')]
      : line,
  );
}

/** The class with further members at its end. */
const extended = (lines: string[], members: string[][]): string[] =>
  lines.toSpliced(-1, 0, ...members.flatMap((member) => (member.length > 0 ? ['', ...indent(member)] : [])));

/** Where no two classes need the same member, each holds its own, and there is no support class. */
export function withOwnSupport(project: Project, classes: ApexClass[]): ApexClass[] | undefined {
  const { support } = project;
  if (support.methods.length > 0) return undefined;
  const tests = new Set(classes.flatMap(({ name, lines }) => (lines.includes('@IsTest') ? name : [])));
  const needs = new Map(
    classes
      .filter(({ name }) => !tests.has(name))
      .map((one) => [one.name, membersUsed(project, [one.lines])]),
  );
  const qualifier = new RegExp(`\\b${support.name}\\.`, 'g');
  const fits = ({ name, lines, stub }: ApexClass): boolean => {
    const members = needs.get(name);
    if (!members?.size) return true;
    const own = codeOf(lines).replace(new RegExp(`${qualifier.source}\\w+|\\.\\w+`, 'g'), '');
    const clashes = new RegExp(`\\b(?:${[...members.keys()].join('|')})\\b`, 'i').test(own);
    const isQuoted = lines.join().match(qualifier)?.length !== codeOf(lines).match(qualifier)?.length;
    const isShort = [...members.values()].flat().length <= MOST_OWN_LINES;
    return !stub && !clashes && !isQuoted && isShort && tests.has(`${name}Test`);
  };
  const all = [...needs.values()].flatMap((members) => [...members.keys()]);
  if (new Set(all).size < all.length || all.includes('UNSET') || !classes.every(fits)) return undefined;
  return classes.map((one) => {
    const holder = tests.has(one.name) ? one.name.replace(/Test$/, '') : one.name;
    const members = [...(needs.get(holder) ?? [])];
    if (members.length === 0) return one;
    const isOwn = holder === one.name;
    const lines = one.lines.map((line) => line.replace(qualifier, isOwn ? '' : `${holder}.`));
    const added = isOwn
      ? members.map((member) => privately(...member))
      : [
          testOfMembers(
            holder,
            members.map(([name]) => name),
          ),
        ];
    return { ...one, lines: extended(lines, added) };
  });
}
