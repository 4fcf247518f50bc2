import type { DeclaredTypes } from '../../analysis/declared-types.ts';
import type { Field, Type } from '../../model/node.ts';

/** How a record is spread over slots. */
export interface Layout {
  /** The keys from the record's root to here. */
  path: string[];
  type: Type;
  /** The fields on the way here, the outermost first. */
  fields: Field[];
  /** Absent for a slot. */
  parts?: Map<string, Layout>;
}

/** Deeper or further records stay whole, so that types which hold one another cannot multiply. */
const MAX_DEPTH = 3;
const MAX_SLOTS = 400;

/** `languages` are those to give a slot each. Without them, a per-language value takes one slot. */
export function layoutOf(type: Type, types: DeclaredTypes, languages: string[] | undefined): Layout {
  let slots = 0;
  const lay = (layout: Layout, within: string[]): Layout => {
    const { path, type: own, fields } = layout;
    if (own.perLanguage) {
      const plain = { kind: own.kind };
      const parts = languages?.map((language): [string, Layout] => [
        language,
        { path: [...path, language], type: plain, fields },
      ]);
      return parts?.length ? { ...layout, parts: new Map(parts) } : { ...layout, type: plain };
    }
    const record = own.kind === 'record' ? types.record(own.record) : undefined;
    if (
      !record?.fields.length ||
      within.includes(record.name) ||
      within.length >= MAX_DEPTH ||
      slots > MAX_SLOTS
    )
      return layout;
    slots += record.fields.length;
    const parts = record.fields.map((field): [string, Layout] => [
      field.name,
      lay({ path: [...path, field.name], type: field.type, fields: [...fields, field] }, [
        ...within,
        record.name,
      ]),
    ]);
    return { ...layout, parts: new Map(parts) };
  };
  return lay({ path: [], type, fields: [] }, []);
}

export const slotsOf = (layout: Layout): Layout[] =>
  layout.parts ? [...layout.parts.values()].flatMap(slotsOf) : [layout];
export const recordsOf = (layout: Layout): Layout[] =>
  layout.parts ? [layout, ...[...layout.parts.values()].flatMap(recordsOf)] : [];
export const flatName = (root: string, { path }: Layout): string =>
  [root, ...path].join('_').replace(/[.-]/g, '_');
