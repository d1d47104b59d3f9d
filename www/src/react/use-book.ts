/** An open book, for an interface of the application's own. */
import { useEffect, useState } from 'react';
import type { AskbookError, Book, BookOptions } from '../index.js';
import { useStable } from './use-stable.js';

/** Both are absent while the book opens. */
export interface BookState {
  book?: Book;
  error?: AskbookError;
}

/** Opens a book, and closes it when the component leaves or the data in `options` changes. */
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
