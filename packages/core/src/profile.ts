import type { Lifetime, Role } from './model/bot.ts';
import type { Expression } from './model/expression.ts';
import type { TypeKind } from './model/node.ts';
import type {
  ArithmeticRule,
  EqualityRule,
  MemberRule,
  OrderRule,
  PrintRule,
  TruthRule,
} from './model/rules.ts';
import type { Statement } from './model/statement.ts';
import type { ControlProfile } from './rewrite/control/control-profile.ts';

export interface NamingRule {
  /** A regular expression that a whole name must match. */
  pattern: string;
  maxLength?: number;
  reserved?: string[];
  /** Names that differ only in case collide. */
  caseless?: boolean;
  /** How a name that has to change is spelt. */
  style: 'snake' | 'camel' | 'pascal';
}

/** The rules that the platform's own operators follow. The first of each list is the one to prefer. */
export interface NativeRules {
  truth: TruthRule[];
  arithmetic: ArithmeticRule[];
  order: OrderRule[];
  equality: EqualityRule[];
  member: MemberRule[];
  /** How messages and prompts print values. */
  print: PrintRule;
  absentIsNull: boolean;
}

export interface VariableProfile {
  types: TypeKind[];
  sources: ('initial' | 'fallback' | 'computed' | 'bound')[];
  lifetimes: Lifetime[];
  /** The name of the built-in variable for each role that the platform has. */
  builtIns: Partial<Record<Role, { name: string; writable: boolean }>>;
  privacy: ('sensitive' | 'substitute')[];
}

/** What a platform can express, as data. Core's rewrites bring a model within it. */
export interface Profile {
  names: Record<'variable' | 'field' | 'record' | 'flow' | 'step' | 'action' | 'tool', NamingRule>;
  rules: NativeRules;
  variables: VariableProfile;
  expressions: Expression['kind'][];
  statements: Statement['kind'][];
  control: ControlProfile;
}
