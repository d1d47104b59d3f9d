/** Fetches and compiles each of the library's wasm files once, and says why if that cannot be done. */
import { fetchWasm } from '../code.js';
import type { RuntimeOptions, WasmSource } from '../types/book.js';
import { AskbookError, describe } from './error.js';
import { absolute, readFile } from './platform.js';

/** An empty module. Only a policy can keep it from compiling. */
const EMPTY = [0, 97, 115, 109, 1, 0, 0, 0];
/** A type section with one function that returns a SIMD value. */
const SIMD_TYPE = [1, 5, 1, 96, 0, 1, 123];
/** The rest of that function: `i8x16.relaxed_swizzle` of two vectors of zeros. */
const RELAXED_BODY = [3, 2, 1, 0, 10, 15, 1, 13, 0, 65, 0, 253, 15, 65, 0, 253, 15, 253, 128, 2, 11];

function supports(...sections: number[]): boolean {
  return WebAssembly.validate(new Uint8Array([...EMPTY, ...sections]));
}

/** The wasm files, by the option that replaces each. They are written out in full, so that bundlers find them. */
const BUNDLED = {
  wasm: () => new URL('../wasm/client_bg.wasm', import.meta.url),
  extrasWasm: () => new URL('../wasm/extras_bg.wasm', import.meta.url),
  embedderWasm: () =>
    supports(...SIMD_TYPE, ...RELAXED_BODY)
      ? new URL('../wasm/embedder_relaxed_bg.wasm', import.meta.url)
      : new URL('../wasm/embedder_bg.wasm', import.meta.url),
};

const compiled: Partial<Record<keyof typeof BUNDLED, Promise<WebAssembly.Module>>> = {};

/** A compiled module. The first source that works serves every later call; a failure is not remembered. */
export function loadWasm(name: keyof typeof BUNDLED, options: RuntimeOptions): Promise<WebAssembly.Module> {
  return (compiled[name] ??= compile(options[name] ?? BUNDLED[name]()).catch((error: unknown) => {
    compiled[name] = undefined;
    throw explain(error);
  }));
}

async function compile(source: WasmSource): Promise<WebAssembly.Module> {
  if (source instanceof WebAssembly.Module) return source;
  if (source instanceof ArrayBuffer || ArrayBuffer.isView(source)) return WebAssembly.compile(source as BufferSource);
  const url = await absolute(source, 'wasm');
  if (url.protocol === 'file:' && globalThis.process) return WebAssembly.compile(await readFile(url.href));
  return fetchWasm(url);
}

function explain(cause: unknown): AskbookError {
  if (cause instanceof AskbookError) return cause;
  const unsupported = 'This browser lacks WebAssembly with SIMD, or has it switched off. Try a current browser.';
  if (typeof WebAssembly === 'undefined') return new AskbookError('wasm_unsupported', unsupported, { cause });
  try {
    new WebAssembly.Module(new Uint8Array(EMPTY));
  } catch {
    const message = "This site's Content Security Policy blocks WebAssembly. Add 'wasm-unsafe-eval' to its script-src.";
    return new AskbookError('csp_blocked', message, { cause });
  }
  if (!supports(...SIMD_TYPE)) {
    return new AskbookError('wasm_unsupported', unsupported, { cause });
  }
  const message =
    `Askbook's wasm could not be loaded (${describe(cause)}). Check the connection and try again. ` +
    'The site must serve the file, and allow it in connect-src if it has a Content Security Policy.';
  return new AskbookError('wasm_unavailable', message, { cause });
}
