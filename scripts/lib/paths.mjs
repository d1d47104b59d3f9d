/** Where the repository keeps its tools and what it builds. */
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = resolve(fileURLToPath(new URL('../..', import.meta.url)));
export const DIST = join(ROOT, 'dist');
export const SAMPLE_BOOK = join(ROOT, 'www', 'book');
export const PREBUILT_INDEX = join(ROOT, 'prebuilt-index');

export const TOOLS = resolve(ROOT, process.env.ASKBOOK_TOOLS || '.tools');
export const TARGET = resolve(ROOT, process.env.CARGO_TARGET_DIR || 'target');

/** The demo's copy of the quick build. An edit that it follows must not change dist/ under a running test. */
export const DEMO_DIST = join(TARGET, 'demo-dist');

export const MODEL = join(TOOLS, 'models', 'all-MiniLM-L6-v2');
export const EXE = process.platform === 'win32' ? '.exe' : '';

/** The native command. The dev profile optimises the encoder, so it is quick enough for tests. */
export const ASKBOOK = process.env.ASKBOOK_BIN || join(TARGET, 'debug', `askbook${EXE}`);

/** The books and questions for evaluation, which are not part of the repository. */
export const EVAL_SETS = resolve(ROOT, process.env.ASKBOOK_EVAL_SETS || '../shared/eval');
