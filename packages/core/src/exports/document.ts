export { DOCUMENT_LIMITS } from '../document/build-nodes.ts';
export * from '../document/detect-documents.ts';
export type { DocumentNode } from '../document/document-node.ts';
export * from '../document/print-document.ts';
export * from '../document/read-document.ts';
export * from '../document/separate-text.ts';
export * from '../document/setup-sheet.ts';
export * from '../document/suggest.ts';
export type { SchemaError, Synonyms, Validator } from '../document/validate-document.ts';
