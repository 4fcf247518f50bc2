import type { Correspondence, Rename } from './correspondence.ts';

export interface Renamed {
  kind: 'variable' | 'field' | 'action' | 'tool' | 'state';
  from: string;
  to: string;
}

export function listRenames({ variables, fields, actions, tools, states }: Correspondence): Renamed[] {
  const of = (kind: Renamed['kind'], links: Partial<Rename>[]): Renamed[] =>
    links.flatMap(({ source: from, target: to }) =>
      from === undefined || to === undefined || from === to ? [] : [{ kind, from, to }],
    );
  const all = [
    ...of(
      'variable',
      variables.map(({ source, target }) => ({ source: source.join('.'), target: target.join('.') })),
    ),
    ...of('field', fields),
    ...of('action', actions),
    ...of('tool', tools),
    ...of('state', states),
  ];
  return [...new Map(all.map((rename) => [`${rename.kind}\n${rename.from}\n${rename.to}`, rename])).values()];
}
