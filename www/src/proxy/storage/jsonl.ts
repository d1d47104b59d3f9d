/** Keeps reports in a file. */
import { appendFile, mkdir, open } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { ReportSink } from '../options.js';

/** Whether a crash or a full disk left half a line, which must not spoil the next one. */
async function endsInMidLine(path: string): Promise<boolean> {
  const file = await open(path, 'a+', 0o600);
  try {
    const { size } = await file.stat();
    return size > 0 && (await file.read(Buffer.alloc(1), 0, 1, size - 1)).buffer.toString() !== '\n';
  } finally {
    await file.close();
  }
}

/**
 * A sink for `reports` that appends each to the file at `path`, as a line of JSON. The file may be moved away at any
 * time.
 */
export function jsonlSink(path: string): ReportSink {
  if (typeof path !== 'string' || !path) throw new TypeError("askbook: jsonlSink takes a file's path.");
  let last: Promise<unknown> = Promise.resolve();
  return (report) => {
    const written = last.then(async () => {
      await mkdir(dirname(path), { recursive: true });
      await appendFile(path, `${(await endsInMidLine(path)) ? '\n' : ''}${JSON.stringify(report)}\n`, { mode: 0o600 });
    });
    last = written.catch(() => {});
    return written;
  };
}
