/** The parts that work without a book: prompts, chunking and an index in memory. */
import { ruleFor } from '../options/index.js';
import * as is from '../options/rules.js';
import type { MemoryIndex, MemoryIndexOptions, RuntimeOptions } from '../types/book.js';
import type { Requests } from '../protocol/types.js';
import type { BookDocument, BuildPromptOptions, ChunkOptions, ExternalHit, Passage, Prompt } from '../types/search.js';
import { RUNTIME, SEARCH, check, checkHits } from './check.js';
import { Connection, type Method, type ReplyTo } from './connection.js';
import { indexFolder, withAbsoluteEndpoint } from './platform.js';

/** Makes one quick call on this thread, where starting a worker would cost more than the work. */
async function callOnce<M extends Method>(runtime: RuntimeOptions, method: M, args: Requests[M]): Promise<ReplyTo<M>> {
  const engine = await Connection.open({ ...runtime, worker: false });
  return engine.call(method, args).finally(() => engine.close());
}

/** Makes the messages that ask a model to answer `question` from `hits`, and to cite them. */
export async function buildPrompt(
  question: string,
  hits: ExternalHit[],
  promptOptions: BuildPromptOptions & Pick<RuntimeOptions, 'wasm'> = {},
): Promise<Prompt> {
  const checked = check(ruleFor('BuildPromptOptions', { wasm: RUNTIME.wasm }), promptOptions, 'options');
  const { wasm, history, selectedText, citations, ...prompt } = checked;
  const context = { history, selectedText, citations };
  return callOnce({ wasm }, 'buildPrompt', { question, hits: checkHits(hits), prompt, context });
}

/** Splits a document into passages, as the indexer does. */
export async function chunkDocument(
  document: BookDocument,
  chunkOptions: ChunkOptions & Omit<RuntimeOptions, 'worker'> = {},
): Promise<Passage[]> {
  const rule = ruleFor('ChunkOptions', { ...RUNTIME, worker: undefined });
  const { wasm, extrasWasm, ...options } = check(rule, chunkOptions, 'options');
  return callOnce({ wasm, extrasWasm }, 'chunkDocument', { document, options });
}

/** Makes an index for documents that arrive at run time. It ranks as a fresh build of the same documents does. */
export async function createIndex(indexOptions: MemoryIndexOptions = {}): Promise<MemoryIndex> {
  const checked = check(ruleFor('MemoryIndexOptions', RUNTIME), indexOptions, 'options');
  const { wasm, extrasWasm, worker, embeddings, ...start } = checked;
  const encoder =
    embeddings && 'index' in embeddings
      ? { encoderIndex: await indexFolder(embeddings.index, 'options.embeddings.index') }
      : { service: withAbsoluteEndpoint(embeddings) };
  const engine = await Connection.open({ wasm, extrasWasm, worker });
  await engine.start('createIndex', { start, ...encoder });

  // Embedding takes time, so changes queue up to take effect in the order in which they were made.
  let changes: Promise<unknown> = Promise.resolve();
  function change<M extends Method>(method: M, args: Requests[M]): Promise<ReplyTo<M>> {
    const result = changes.then(() => engine.call(method, args));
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
    remove: (id) => change('removeDocument', { id }),
    async search(question, given = {}) {
      const { signal, history = [], queries = [], ...ranking } = check(SEARCH, given, 'options');
      return engine.call('searchIndex', { question, ranking, history, queries }, signal);
    },
    serialize: () => change('serializeIndex', {}),
    close: () => engine.close(),
  };
}
