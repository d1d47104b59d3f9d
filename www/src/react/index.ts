/** Askbook for React: the widget as a component, and a hook for a book without it. */
'use client';

export { AskBook, type AskBookProps } from './ask-book.js';
export { type BookState, useBook } from './use-book.js';
export type * from './jsx.js';
