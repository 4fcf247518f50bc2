import {
  ApexLexer,
  ApexParser,
  CaseInsensitiveInputStream,
  CommonTokenStream,
  ThrowingErrorListener,
} from '@apexdevtools/apex-parser';
import { CharStreams } from 'antlr4ts';

/** Throws on a syntax error. */
export function parseApex(text: string) {
  const lexer = new ApexLexer(new CaseInsensitiveInputStream(CharStreams.fromString(text)));
  const parser = new ApexParser(new CommonTokenStream(lexer));
  for (const part of [lexer, parser]) {
    part.removeErrorListeners();
    part.addErrorListener(new ThrowingErrorListener());
  }
  return parser.compilationUnit();
}
