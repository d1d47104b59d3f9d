/** Runs the search box's wasm off the page's thread. Its other half is crates/search. */
import type { Problem } from '../protocol/types.js';
import init, { Finder } from '../wasm/search.js';
import type { Found, Listing, Lookup } from './messages.js';

let started: Promise<unknown> | undefined;
let current: { index: string; finder: Finder } | undefined;

async function lookUp({ index, text, options }: Lookup): Promise<Found> {
  try {
    await started;
    if (current?.index !== index) {
      const finder = await Finder.open(index);
      current?.finder.free();
      current = { index, finder };
    }
    return { listing: (await current.finder.lookup(text, options)) as Listing };
  } catch (error) {
    const { code, message } = error as Partial<Problem>;
    return { problem: { code, message } };
  }
}

onmessage = ({ data }: MessageEvent<WebAssembly.Module | Lookup>) => {
  if (data instanceof WebAssembly.Module) started = init({ module_or_path: data });
  else void lookUp(data).then((found) => postMessage(found));
};
// A panic would leave its lookup unanswered.
onunhandledrejection = () => postMessage({ problem: {} } satisfies Found);
postMessage('ready');
