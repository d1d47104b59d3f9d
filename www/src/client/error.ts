/** The one kind of error that Askbook throws. */
import type { Problem } from '../types/search.js';

/** `code` is stable, so programs may act on it. `message` names the cause and the remedy. */
export class AskbookError extends Error implements Problem {
  readonly code: string;

  constructor(code: string, message: string, options?: { cause?: unknown }) {
    super(message, options);
    this.code = code;
    // Code that cancels a `fetch` looks for this name.
    this.name = code === 'aborted' ? 'AbortError' : 'AskbookError';
  }
}

/** @internal The message of a thrown value. */
export function describe(error: unknown): string {
  const message = (error as { message?: unknown } | null | undefined)?.message;
  return typeof message === 'string' && message ? message : String(error);
}
