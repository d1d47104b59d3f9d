/** Runs the native and the npm command as users do, cut off from the user's own cache, keys and proxies. */
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe } from 'node:test';
import { ASKBOOK, DIST, ROOT, tempFolder } from '../support/books.mjs';

export const BOOK = {
  'lidar.md': '# Lidar\n\nA lidar measures distance by timing pulses of laser light that bounce off an obstacle.\n',
  'drive/gears.md':
    '---\ntags: [drive]\nlevel: easy\n---\n# Gears\n\nA gearbox trades the speed of a motor for torque.\n',
  'drive/battery.md': '# Battery\n\nA lithium battery must be charged slowly, and never in the cold.\n',
};

/** One of the small books that each show a way to misread or to miss. */
export const caseFolder = (name) => join(ROOT, 'tests', 'fixtures', 'cases', name);

/** A book of `count` pages, each of which is one passage. */
export function numberedBook(count) {
  return Object.fromEntries(Array.from({ length: count }, (_, n) => [`${n}.md`, `The joint number ${n} is a hinge.`]));
}

const inherited = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/_proxy$|^HF_|^ASKBOOK_|^SOURCE_DATE_EPOCH$/i.test(name)),
);

export const jsonLines = (text) =>
  text
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
export const toJsonLines = (values) => values.map((value) => `${JSON.stringify(value)}\n`).join('');

class Command {
  /** Each command has its own, so that equal bytes never come from shared work. */
  cache = tempFolder();

  constructor(name, ...argv) {
    Object.assign(this, { name, argv });
  }

  /** Starts the command. Its `output` grows as it runs, and `done` resolves to that with the exit `code`. */
  start(args, { env, input, cwd } = {}) {
    // This is no address, so a download that a test did not plan fails without reaching any host.
    const defaults = { ASKBOOK_CACHE_DIR: this.cache, HF_ENDPOINT: 'no hub' };
    const child = spawn(this.argv[0], [...this.argv.slice(1), ...args], {
      cwd,
      env: { ...inherited, ...defaults, ...env },
    });
    child.stdin.end(input);
    const output = { stdout: '', stderr: '' };
    for (const stream of ['stdout', 'stderr'])
      child[stream].setEncoding('utf8').on('data', (text) => (output[stream] += text));
    return { child, output, done: once(child, 'close').then(([code]) => ({ ...output, code })) };
  }

  async run(args, { code = 0, ...options } = {}) {
    const result = await this.start(args, options).done;
    assert.equal(result.code, code, `askbook ${args.join(' ')}\n${result.stderr}`);
    return result;
  }

  /** Expects the error `errorCode`, with a message that matches each of `patterns`. */
  async fails(args, errorCode, patterns = [], options = {}) {
    const result = await this.run(args, { ...options, code: 1 });
    for (const pattern of [new RegExp(`error\\[${errorCode}\\]`), ...patterns]) assert.match(result.stderr, pattern);
    return result;
  }

  async json(args, options) {
    return JSON.parse((await this.run([...args, '--json'], options)).stdout);
  }

  /** Indexes a folder, or files as `tempFolder` takes them. It uses no model unless `args` are given. */
  async index(book, args = ['--model', 'none'], { out = tempFolder(), ...options } = {}) {
    const docs = typeof book === 'string' ? book : tempFolder(book);
    return { out, ...(await this.run(['index', docs, '--out', out, ...args], options)) };
  }

  async passages(index) {
    return jsonLines((await this.run(['inspect', index, '--passages'])).stdout);
  }
}

export const native = new Command('native', ASKBOOK);
export const npm = new Command('npm', process.execPath, join(DIST, 'cli', 'main.js'));

/** Declares the same tests for both commands. */
export function forBoth(declare) {
  for (const command of [native, npm]) describe(command.name, () => declare(command));
}

/** The hash of every file under `folder`, by path. */
export function snapshot(folder) {
  const files = readdirSync(folder, { recursive: true }).filter((path) => statSync(join(folder, path)).isFile());
  const hash = (path) =>
    createHash('sha1')
      .update(readFileSync(join(folder, path)))
      .digest('hex');
  return Object.fromEntries(files.sort().map((path) => [path, hash(path)]));
}

/** Each page's text by its path, and what the command said. */
export async function read(book, ...flags) {
  const { out, stderr } = await native.index(book, ['--model', 'none', ...flags]);
  const passages = await native.passages(out);
  const pages = {};
  for (const { path, text } of passages) pages[path] = (pages[path] ?? '') + text;
  return { out, stderr, passages, pages, all: Object.values(pages).join('\n') };
}

export function assertHolds(text, ...parts) {
  for (const part of parts) assert.ok(text.includes(part), `"${part}" is not in:\n${text}`);
}
