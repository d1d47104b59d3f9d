/** The book that an `<ask-book>` names, by its attributes or else by its `options`. */
import type { BookOptions } from '../types/book.js';
import type { AskBookElement } from '../types/widget.js';

export function attributeOf(element: Element, name: string): string | undefined {
  return element.getAttribute(name) || undefined;
}

export function namedOptions(
  element: AskBookElement,
): Pick<BookOptions, 'index' | 'userId' | 'bookId' | 'planner' | 'encoder' | 'report'> {
  const { index, userId, bookId, planner, encoder, report } = element.options ?? {};
  return {
    index: attributeOf(element, 'index') ?? index,
    userId: attributeOf(element, 'user-id') ?? userId,
    bookId: attributeOf(element, 'book-id') ?? bookId,
    report: attributeOf(element, 'report') ?? report,
    encoder: (attributeOf(element, 'encoder') as BookOptions['encoder']) ?? encoder,
    planner: /^(false|off|none)$/.test(attributeOf(element, 'planner') ?? '') ? false : (planner ?? 'auto'),
  };
}
