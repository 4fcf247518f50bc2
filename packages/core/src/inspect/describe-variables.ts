import { usesOf } from '../analysis/access.ts';
import { typeOfShape } from '../analysis/declared-types.ts';
import { inferTypes } from '../analysis/infer.ts';
import type { Bot, Lifetime, Role, Variable, Writer } from '../model/bot.ts';
import { addTo } from '../model/maps.ts';
import type { Field, Position, Type, TypeKind } from '../model/node.ts';

/** `in` is the flow or function. */
export type Mention = Partial<Position> & { in: string };

export interface VariableFacts extends Partial<Position> {
  /** A field of a record has a dotted name. */
  name: string;
  /** Inferred from use where the platform declares none. */
  type: TypeKind;
  builtIn: boolean;
  /** The type of a list's elements, or a record's. */
  of?: string;
  label?: string;
  description?: string;
  source: 'assignment' | 'initial' | 'fallback' | 'computed' | 'bound';
  binding?: string;
  writers: Writer[];
  required: boolean;
  lifetime: Lifetime;
  role?: Role;
  sensitive: boolean;
  perLanguage: boolean;
  writes: Mention[];
  reads: Mention[];
}

function factsOf(
  variable: Variable,
  name: string,
  { type, label, description, sensitive, at }: Variable | Field,
): VariableFacts {
  const source =
    (['bound', 'computed', 'fallback', 'initial'] as const).find((key) => variable[key]) ?? 'assignment';
  const element: Type | undefined = type.of ?? (type.record === undefined ? undefined : type);
  return {
    name,
    type: type.kind,
    builtIn: variable.builtIn === true,
    of: element && (element.record ?? element.kind),
    label,
    description,
    source,
    binding: variable.bound?.path,
    writers: variable.writers,
    required: variable.required === true,
    lifetime: variable.lifetime,
    role: variable.role,
    sensitive: sensitive === true || variable.sensitive === true || variable.substitute !== undefined,
    perLanguage: type.perLanguage === true,
    ...(at ?? variable.at),
    writes: [],
    reads: [],
  };
}

/** A flag that a reader made up. An implied record is different: it holds the fields that the author declared. */
function isScaffolding({ implied, builtIn, type }: Variable): boolean {
  return implied === true && !builtIn && (type.of ?? type).record === undefined;
}

/** Each variable and where it is written and read. A typed record is followed by its fields, and by deeper ones that the bot uses. */
export function describeVariables(bot: Bot): VariableFacts[] {
  const uses = usesOf(bot);
  const records = new Map(
    bot.records.map(({ name, fields }) => [name, new Map(fields.map((field) => [field.name, field]))]),
  );
  const rows = new Map<Variable, VariableFacts[]>();
  for (const variable of bot.variables) {
    if (isScaffolding(variable)) continue;
    const byName = new Map<string, VariableFacts>();
    const row = (name: string, declared: Variable | Field): VariableFacts => {
      const known = byName.get(name);
      if (known) return known;
      const facts = factsOf(variable, name, declared);
      byName.set(name, facts);
      addTo(rows, variable, facts);
      return facts;
    };
    const declared = variable.type.kind !== 'unknown';
    const whole = row(
      variable.name,
      declared ? variable : { ...variable, type: typeOfShape(inferTypes(bot).variable(variable.name)) },
    );
    for (const field of records.get(variable.type.record ?? '')?.values() ?? [])
      row(`${variable.name}.${field.name}`, field);
    for (const kind of ['writes', 'reads'] as const) {
      for (const { at, container, path } of uses.get(variable.name)?.[kind] ?? []) {
        let [facts, type] = [whole, variable.type];
        for (const key of path.slice(1)) {
          const field = records.get(type.record ?? '')?.get(key);
          if (!field) break;
          [facts, type] = [row(`${facts.name}.${key}`, field), field.type];
        }
        facts[kind].push({ ...at, in: container });
      }
    }
  }
  return [...rows.values()].flat();
}
