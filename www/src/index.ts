/** Askbook without a user interface. Importing it loads nothing else and touches no browser object. */
export { openBook } from './client/book.js';
/** @internal */
export { elementChecks as _elementChecks } from './client/element-checks.js';
export { AskbookError } from './client/error.js';
export { buildPrompt, chunkDocument, createIndex, preload } from './client/library.js';
export type * from './types/book.js';
export type * from './types/history.js';
export type * from './types/llm.js';
export type * from './types/search.js';
