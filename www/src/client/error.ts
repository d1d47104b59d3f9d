/** The one kind of error that Askbook throws. */
import type { Problem } from '../types/search.js';

/** The error that the library's calls reject with. Its `message` names the cause and the remedy. */
export class AskbookError extends Error implements Problem {
  /** A stable name for the cause, such as `invalid_option`, which programs may match on. */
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
