/** The parts of the proxy that only Node has. They are apart from `askbook/proxy`, which must load on edge hosts. */
export { jsonlSink } from './jsonl.js';
export { nodeListener } from './listener.js';
