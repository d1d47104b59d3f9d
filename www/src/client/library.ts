/** The parts that work without a book: prompts, chunking and an index in memory. */
import { ruleFor } from '../options/index.js';
import * as is from '../options/rules.js';
import type { MemoryIndex, MemoryIndexOptions, RuntimeOptions } from '../types/book.js';
import type { Requests } from '../protocol/types.js';
import type { BookDocument, BuildPromptOptions, ChunkOptions, ExternalHit, Passage, Prompt } from '../types/search.js';
import { RUNTIME, STOPPABLE, check, checkRequest } from './check.js';
import { Connection, type Method, type ReplyTo } from './connection.js';
import { indexFolder, withAbsoluteEndpoint } from './platform.js';
import { loadWasm } from './wasm.js';

/** Makes one quick call on this thread, where starting a worker would cost more than the work. */
async function callOnce<M extends Method>(runtime: RuntimeOptions, method: M, args: Requests[M]): Promise<ReplyTo<M>> {
  const engine = await Connection.open({ ...runtime, worker: false });
  return engine.send(method, args).finally(() => engine.close());
}

/** Starts to download the library's wasm, for a page that will open a book soon. It resolves once that is compiled. */
export async function preload(options: Pick<RuntimeOptions, 'wasm'> = {}): Promise<void> {
  await loadWasm('wasm', check(is.options({ wasm: RUNTIME.wasm }), options, 'options'));
}

/** Makes the messages that ask a model to answer `question` from `hits`, and to cite them. */
export async function buildPrompt(
  question: string,
  hits: ExternalHit[],
  promptOptions: BuildPromptOptions & Pick<RuntimeOptions, 'wasm'> = {},
): Promise<Prompt> {
  const args = checkRequest('buildPrompt', { question, hits, options: promptOptions }, { wasm: RUNTIME.wasm });
  const { wasm, ...options } = args.options;
  return callOnce({ wasm }, 'buildPrompt', { ...args, options });
}

/** Splits a document into passages, as the indexer does. */
export async function chunkDocument(
  document: BookDocument,
  chunkOptions: ChunkOptions & Pick<RuntimeOptions, 'wasm' | 'extrasWasm'> = {},
): Promise<Passage[]> {
  const sources = { wasm: RUNTIME.wasm, extrasWasm: RUNTIME.extrasWasm };
  const args = checkRequest('chunkDocument', { document, options: chunkOptions }, sources);
  const { wasm, extrasWasm, ...options } = args.options;
  return callOnce({ wasm, extrasWasm }, 'chunkDocument', { ...args, options });
}

/** Makes an index for documents that arrive at run time. It ranks as a fresh build of the same documents does. */
export async function createIndex(indexOptions: MemoryIndexOptions = {}): Promise<MemoryIndex> {
  const checked = checkRequest('createIndex', { options: indexOptions }, RUNTIME).options;
  const { wasm, extrasWasm, embedderWasm, worker, ...options } = checked;
  options.embeddings =
    options.embeddings && 'index' in options.embeddings
      ? { index: await indexFolder(options.embeddings.index, 'options.embeddings.index') }
      : withAbsoluteEndpoint(options.embeddings);
  const engine = await Connection.open({ wasm, extrasWasm, embedderWasm, worker });
  await engine.start('createIndex', { options });

  // Embedding takes time, so changes queue up to take effect in the order in which they were made.
  let changes: Promise<unknown> = Promise.resolve();
  function change<M extends Method>(method: M, args: Requests[M]): Promise<ReplyTo<M>> {
    const result = changes.then(() => engine.send(method, args));
    changes = result.catch(() => undefined);
    return result;
  }

  return {
    async upsert(given) {
      // Checking copies them, so the caller may change its own while these wait.
      const documents = Array.isArray(given)
        ? check(is.listOf(ruleFor('Document')), given, 'documents')
        : [check(ruleFor('Document'), given, 'document')];
      await change('upsertDocuments', { documents });
    },
    remove: async (id) => change('removeDocument', checkRequest('removeDocument', { id })),
    async search(question, given = {}) {
      const args = checkRequest('searchIndex', { question, options: given }, STOPPABLE);
      const { signal, ...options } = args.options;
      return engine.send('searchIndex', { ...args, options }, signal);
    },
    serialize: () => change('serializeIndex', {}),
    close: () => engine.close(),
  };
}
