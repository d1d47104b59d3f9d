/** Keeps the author's key out of what a provider sends back. */

/** Providers echo parts of a key, so any run of this many of its characters is hidden in an error. */
const KEY_FRAGMENT = 8;
/** A shorter key is a placeholder such as `ollama`, and may be an ordinary word of an answer. */
const MIN_SECRET_LENGTH = 12;
/** How providers begin an error within a reply of status 200. In an answer's text the quotes would be escaped. */
const ERROR = /"error"\s*[:,}]|^(event: ?)?error/m;

/** A fast stream is read about this often, and in pieces of at most this size. */
const BATCH_MS = 150;
const MAX_BATCH_BYTES = 4096;

/** Replaces the key, and each word that holds a fragment of it. */
export function hideKey(text: string, key: string): string {
  const length = Math.min(key.length, KEY_FRAGMENT);
  const fragments = Array.from({ length: key.length - length + 1 }, (_, at) => key.slice(at, at + length));
  const leaks = (word: string) => fragments.some((fragment) => word.includes(fragment));
  return text.replaceAll(key, '[key]').replace(/[^\s"'`\\,:;()[\]{}<>]+/g, (word) => (leaks(word) ? '[key]' : word));
}

type Read = ReadableStreamReadResult<Uint8Array>;

interface Reader {
  read(): Promise<Read>;
  cancel(reason: unknown): Promise<void>;
}

/** workerd's own addition to the standard. */
interface BatchingReader extends ReadableStreamBYOBReader {
  readAtLeast(bytes: number, buffer: Uint8Array): Promise<Read>;
}

/**
 * On workerd, each chunk that passes through JavaScript costs twice what it costs to send it. So there the runtime
 * gathers several, by the pace of the stream so far. Its start, and a slow stream, are not held back.
 */
function readerOf(body: ReadableStream<Uint8Array>): Reader {
  if (!('readAtLeast' in (globalThis.ReadableStreamBYOBReader?.prototype ?? {}))) return body.getReader();
  const reader = body.getReader({ mode: 'byob' }) as BatchingReader;
  const started = Date.now();
  let total = 0;
  return {
    async read() {
      const share = Math.min(1 / 8, BATCH_MS / (Date.now() - started));
      const least = Math.min(Math.ceil(total * share) || 1, MAX_BATCH_BYTES);
      const step = await reader.readAtLeast(least, new Uint8Array(4 * MAX_BATCH_BYTES));
      total += step.value?.length ?? 0;
      return step;
    },
    cancel: (reason) => reader.cancel(reason),
  };
}

/** Takes whole lines, in order. It hides the key throughout, and its fragments from the first error on. */
function redactor(key: string): (lines: string) => string {
  let hasFailed = false;
  return (lines) => {
    const marker = hasFailed ? 0 : lines.search(ERROR);
    if (marker < 0) return lines.replaceAll(key, '[key]');
    hasFailed = true;
    const start = lines.lastIndexOf('\n', marker - 1) + 1;
    return lines.slice(0, start).replaceAll(key, '[key]') + hideKey(lines.slice(start), key);
  };
}

/** The stream, less the key. A line waits until it is whole. */
export function withoutKey(body: ReadableStream<Uint8Array>, key: string): ReadableStream<Uint8Array> {
  if (key.length < MIN_SECRET_LENGTH) return body;
  const [reader, decoder, encoder] = [readerOf(body), new TextDecoder(), new TextEncoder()];
  const redact = redactor(key);
  let held = '';
  return new ReadableStream({
    async pull(output) {
      for (;;) {
        const { done, value } = await reader.read();
        const text = decoder.decode(value, { stream: !done });
        const end = done ? text.length : Math.max(text.lastIndexOf('\n'), text.lastIndexOf('\r')) + 1;
        if (end === 0 && !done) {
          held += text;
          continue;
        }
        const lines = held + text.slice(0, end);
        held = text.slice(end);
        if (lines) output.enqueue(encoder.encode(redact(lines)));
        return done ? output.close() : undefined;
      }
    },
    cancel: (reason) => reader.cancel(reason),
  });
}
