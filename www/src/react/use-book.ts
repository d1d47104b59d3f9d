/** An open book, for an interface of the application's own. */
import { useEffect, useState } from 'react';
import type { AskbookError, Book, BookOptions } from '../index.js';
import { useStable } from './use-stable.js';

/** What `useBook` returns. Both fields are absent while the book opens. */
export interface BookState {
  /** The book, once it has opened. */
  book?: Book;
  /** Why the book could not be opened. */
  error?: AskbookError;
}

/**
 * Opens a book for an interface of your own. It closes the book when the component unmounts, and opens it again when
 * the data in `options` changes. Options may be written inline.
 */
export function useBook(options: BookOptions): BookState {
  const stable = useStable(options);
  const [opened, setOpened] = useState<{ options: BookOptions; state: BookState }>();
  useEffect(() => {
    let isWanted = true;
    // Strict mode ends the first effect at once, before this import has come, so only one worker starts.
    const opening = import('../index.js').then(({ openBook }) => (isWanted ? openBook(stable) : undefined));
    const settle = (state: BookState): void => void (isWanted && setOpened({ options: stable, state }));
    opening.then(
      (book) => settle({ book }),
      (error: AskbookError) => settle({ error }),
    );
    return () => {
      isWanted = false;
      setOpened(undefined);
      opening.then((book) => book?.close()).catch(() => {});
    };
  }, [stable]);
  return opened?.options === stable ? opened.state : {};
}
