/** Gives the indexer's wasm what it needs from Node. `crates/indexer/src/host/node.rs` is the other half. */

import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

import { embedOnWorkers } from './pool.js';
import type { Request } from './request.js';

function userCacheFolder(): string {
  const folders: Partial<Record<NodeJS.Platform, string>> = { win32: 'AppData/Local', darwin: 'Library/Caches' };
  return path.join(os.homedir(), folders[process.platform] ?? '.cache');
}

/** A worker needs about 250 MB for its copy of the model, so a container with many cores may not fit one on each. */
function cores(): number {
  const memory = Math.min(os.totalmem(), process.constrainedMemory() || Infinity);
  return Math.max(1, Math.min(os.availableParallelism(), Math.floor(memory / 500e6)));
}

export function createHost(): object {
  return {
    sizeOf(file: string): number | 'folder' | 'other' {
      const found = fs.statSync(file);
      if (found.isFile()) return found.size;
      return found.isDirectory() ? 'folder' : 'other';
    },
    list: (folder: string) => fs.readdirSync(folder),
    realPath: (file: string) => fs.realpathSync.native(file),
    read: (file: string) => fs.readFileSync(file === '-' ? 0 : file),
    write(file: string, bytes: Uint8Array): void {
      fs.mkdirSync(path.dirname(file), { recursive: true });
      fs.writeFileSync(file, bytes);
    },
    rename: fs.renameSync,
    remove: fs.unlinkSync,
    env: (name: string) => process.env[name],
    userCacheFolder,
    cores,
    print: (text: string) => process.stdout.write(text),
    log: (text: string) => process.stderr.write(text),
    logIsTerminal: () => process.stderr.isTTY,
    sleep,
    // Most runs make no request, and so need not load undici.
    send: async (request: Request) => (await import('./request.js')).send(request),
    embed: embedOnWorkers,
  };
}
