/** Wrangler makes a wasm file a module that gives the compiled code. */
declare module '*/indexer_bg.wasm' {
  const compiled: WebAssembly.Module;
  export default compiled;
}
