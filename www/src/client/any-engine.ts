/** The engine with the bindings of both builds of the wasm, for when it is not known ahead which one will come. */
import * as whole from '../wasm/client.js';
import * as split from '../wasm/client_split.js';
import type { Bindings } from './engine.js';

export { startEngine } from './engine.js';

/** Each build links only with its own bindings, which its imports name. */
export function bindingsOf(module: WebAssembly.Module): Bindings {
  return WebAssembly.Module.imports(module).some((needed) => needed.module.includes('client_split')) ? split : whole;
}
