import type { AnyNode } from 'acorn';
import { childrenOf } from '../syntax/parse.ts';
import { targetOf } from '../syntax/scopes.ts';
import type { Piece } from './piece.ts';
import { fixedKey } from './references.ts';

const CHANGES_LIST =
  /^(push|pop|shift|unshift|splice|sort|reverse|fill|copyWithin|Add|Insert|RemoveAt|Clear)$/;
const COUNTED = /^(Expression|Return|If|For\w*|While|DoWhile|Switch|Throw)Statement$|^VariableDeclaration$/;

interface Survey {
  /** What is assigned, and the chain of members that leads to it. */
  written: Set<AnyNode>;
  /** The chains that lead to a list which a method changes. */
  edited: Set<AnyNode>;
  /** An object is changed through a name of the code's own, which could hold anything that the code reads. */
  changesAnything: boolean;
  statements: number;
}

/** Finds out what a script may change. */
export function survey(piece: Piece): Survey {
  const found: Survey = { written: new Set(), edited: new Set(), changesAnything: false, statements: 0 };
  const mark = (node: AnyNode, marks: Set<AnyNode>, whole: boolean): void => {
    marks.add(node);
    if (node.type === 'MemberExpression') mark(node.object, marks, false);
    else if (node.type === 'AssignmentPattern') mark(node.left, marks, whole);
    else if (/Pattern$|^Property$|^RestElement$/.test(node.type))
      for (const part of childrenOf(node)) mark(part, marks, whole);
    else found.changesAnything ||= !whole;
  };
  const visit = (node: AnyNode): void => {
    const target = targetOf(node);
    if (target) mark(target, found.written, true);
    if (node.type === 'VariableDeclarator') mark(node.id, found.written, true);
    if (node.type === 'CallExpression' && node.callee.type === 'MemberExpression') {
      const method = fixedKey(node.callee);
      if (method === undefined || CHANGES_LIST.test(method)) mark(node.callee.object, found.edited, false);
      found.changesAnything ||= /^(assign|call|apply|set|definePropert\w+|deleteProperty)$/.test(
        method ?? '',
      );
    }
    if (COUNTED.test(node.type)) found.statements++;
    childrenOf(node).forEach(visit);
  };
  visit(piece.root);
  return found;
}
