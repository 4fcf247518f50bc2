import {
  type Action,
  BLANK_PRINT,
  type Branch,
  builtIn,
  type Expression,
  empties,
  type If,
  not,
  type Statement,
  storedBy,
  template,
} from '@botferry/core/adapter';
import { TEXT } from '../powerfx/types.ts';
import { printCall } from './flows.ts';
import { typedValue } from './formulas.ts';
import { loopParts } from './loops.ts';
import {
  activity,
  conditionGroup,
  formula,
  goTo,
  type Line,
  message,
  node,
  place,
  property,
  type Sheet,
  setVariable,
  unfinished,
} from './nodes.ts';
import { givenBy, printOutputs } from './outputs.ts';
import { printAsk } from './questions.ts';
import { tableOf } from './wrapped.ts';

export interface TopicSheet extends Sheet {
  actions: ReadonlyMap<string, Action>;
}

const waits = (next: Statement | undefined): boolean =>
  next?.kind === 'wait' || (next?.kind === 'ask' && !next.question && next.expects === 'text' && !next.valid);

/** Each call binds an output anew, so only a topic that gives it has to empty it. */
const isNeedless = (statement: Statement, { formulas, flow = '' }: Sheet): boolean =>
  empties(statement) && formulas.outputs.get(storedBy(statement) ?? '')?.has(flow) === false;

/** An added test whose last branch has no nodes is turned round. */
function branchesOf({ branches, otherwise = [] }: If, sheet: Sheet): [Branch[], Statement[]] {
  const last = branches.at(-1);
  if (!last?.implied || otherwise.length === 0 || !last.then.every((one) => isNeedless(one, sheet)))
    return [branches, otherwise];
  return [[...branches.slice(0, -1), { ...last, when: not(last.when), then: otherwise }], []];
}

export function linesOf(block: Statement[], sheet: Sheet): Line[] {
  return block.flatMap((statement, index) => {
    if (isNeedless(statement, sheet)) return [];
    // Only a question waits, so what is said before a wait is its prompt.
    if (statement.kind === 'say' && waits(block[index + 1])) return [];
    const before = block[index - 1];
    if (statement.kind !== 'ask' && statement.kind !== 'wait')
      return printStatement(statement, sheet as TopicSheet);
    const ask =
      statement.kind === 'ask' ? statement : { ...statement, kind: 'ask' as const, expects: 'text' as const };
    return printAsk(ask, sheet, linesOf, before?.kind === 'say' && waits(statement) ? before : undefined);
  });
}

const wordsOf = (text: Expression): string =>
  text.kind === 'template'
    ? text.parts.filter((part) => typeof part === 'string').join(' ')
    : text.kind === 'literal'
      ? `${text.value}`
      : '';

const hasLines = (text: Expression): boolean =>
  text.kind === 'template'
    ? text.parts.some((part) => (typeof part === 'string' ? part.includes('\n') : hasLines(part)))
    : text.kind === 'literal' && typeof text.value === 'string' && /\S\s*\n/.test(text.value);

function printStatement(statement: Statement, sheet: TopicSheet): Line[] {
  const make = (kind: string, about = '', properties?: Parameters<typeof node>[4]): Line[] => [
    node(sheet, statement, kind, about, properties),
  ];
  const topic = (name: string): string => `${sheet.prefix}.topic.${name}`;
  const begin = (flow: string): Line[] =>
    make('BeginDialog', flow, { dialog: topic(flow), output: printOutputs(flow, sheet.formulas).output });
  // A formula is worked out only where a node takes it.
  const evaluate = (text: string): Line[] => [
    setVariable(sheet, statement, `Topic.${sheet.fresh('Checked')}`, text),
  ];
  switch (statement.kind) {
    case 'set':
    case 'clear': {
      const { target } = statement;
      if (target.kind !== 'variable') break;
      const type = sheet.formulas.variable(target.name);
      const variable = sheet.formulas.spelt(target.name);
      // A formula would spell each line break as Char(10).
      if (statement.kind === 'set' && type.kind === 'text' && hasLines(statement.value))
        return make('SetTextVariable', variable, {
          variable: place(sheet, variable),
          value: message(sheet, statement, statement.value),
        });
      const value = statement.kind === 'set' ? property(sheet, statement, statement.value, type) : '=Blank()';
      const declares = variable.startsWith('Topic.') && !sheet.stored.has(variable);
      return [setVariable(sheet, statement, variable, declares ? typedValue(value, type) : value)];
    }
    case 'evaluate':
      return evaluate(formula(sheet, statement, statement.value));
    case 'fail':
      return evaluate(formula(sheet, statement, builtIn('fail', statement.message), TEXT));
    case 'if': {
      const [branches, otherwise] = branchesOf(statement, sheet);
      const cases = branches.map((branch) => ({
        from: branch,
        condition: formula(sheet, branch, branch.when, 'condition'),
        actions: () => linesOf(branch.then, sheet),
      }));
      return [conditionGroup(sheet, statement, cases, () => linesOf(otherwise, sheet))];
    }
    case 'each': {
      const { row = `Topic.${sheet.fresh('Row')}`, place: index, rest } = loopParts(statement);
      const { spelt, types } = sheet.formulas;
      const loop = node(sheet, statement, 'Foreach', row, {
        items: formula(sheet, statement, statement.list, tableOf(statement, types)),
        value: spelt(row),
        index: index && spelt(index),
      });
      if (index) sheet.context.assume('loop-index', statement);
      return [{ ...loop, actions: linesOf(rest, { ...sheet, loop: undefined }) }];
    }
    case 'while': {
      const { condition, body, advance = [] } = statement;
      const [start, next, end] = ['loop', 'next round', 'loop end'].map((wish) =>
        sheet.fresh(` ${wish}`),
      ) as [string, string, string];
      const actions = (): Line[] => [
        ...linesOf(body, { ...sheet, loop: { next, end } }),
        { label: next },
        ...linesOf(advance, sheet),
        goTo(sheet, {}, start),
      ];
      const test = {
        from: condition,
        condition: formula(sheet, condition, condition.when, 'condition'),
        actions,
      };
      const rounds =
        test.condition === '=true' && condition.implied
          ? actions()
          : [conditionGroup(sheet, statement, [test])];
      return [{ label: start }, ...rounds, { label: end }];
    }
    case 'break':
    case 'continue':
      return sheet.loop
        ? [goTo(sheet, statement, statement.kind === 'break' ? sheet.loop.end : sheet.loop.next)]
        : make(statement.kind === 'break' ? 'BreakLoop' : 'ContinueLoop');
    case 'call':
      return printCall(statement, sheet.actions.get(statement.action) as Action, sheet, linesOf);
    case 'say':
      return make('SendActivity', wordsOf(statement.text), {
        activity: activity(sheet, statement, statement.text, statement.replies),
      });
    case 'log':
      return make('LogCustomTelemetryEvent', '', {
        eventName: property(sheet, statement, template([statement.text], BLANK_PRINT), TEXT),
      });
    case 'step':
      return [{ label: statement.name }, ...linesOf(statement.body, sheet)];
    case 'goto':
      if (statement.flow === undefined) return [goTo(sheet, statement, statement.step ?? '')];
      // Nothing says what becomes of outputs when a topic is replaced.
      if ([sheet.flow ?? '', statement.flow].some((flow) => givenBy(flow, sheet.formulas).length > 0))
        return [...begin(statement.flow), node(sheet, {}, 'EndDialog', '')];
      return make('ReplaceDialog', statement.flow, { dialog: topic(statement.flow) });
    case 'callFlow':
      return begin(statement.flow);
    case 'return':
      return make('EndDialog');
    case 'end':
      if (statement.what === 'handover')
        return make('TransferConversationV2', '', { transferType: { kind: 'TransferToAgent' } });
      return make(statement.what === 'flows' ? 'CancelAllDialogs' : 'EndConversation');
    case 'opaque':
      return [];
  }
  return evaluate(`=${unfinished(sheet, statement, `a statement of the kind "${statement.kind}"`)}`);
}
