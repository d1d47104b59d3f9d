/** Where the benchmark keeps what it builds and downloads. */
import { join } from 'node:path';
import { EXE, TARGET, TOOLS } from '../../../scripts/lib/paths.mjs';

export const RELEASE_COMMAND = process.env.ASKBOOK_BIN || join(TARGET, 'release', `askbook${EXE}`);

/** Apart from dist/, which may hold a development build. */
export const RELEASE_DIST = join(TARGET, 'bench', 'dist');

export const ONNX_FOLDER = join(TOOLS, 'models', 'all-MiniLM-L6-v2-onnx');
export const VECTOR_CACHE = join(TOOLS, 'bench-vectors');
