/** The parts that work without a book: prompts, chunking and an index in memory. */
import type { MemoryIndex, MemoryIndexOptions, RuntimeOptions } from '../types/book.js';
import type { BookDocument, BuildPromptOptions, ChunkOptions, ExternalHit, Passage, Prompt } from '../types/search.js';
import { Connection } from './connection.js';
import { AskbookError } from './error.js';
import * as options from './options.js';
import { indexFolder, withAbsoluteEndpoint } from './platform.js';
import { check, listOf, text } from './rules.js';

/** Makes one quick call on this thread, where starting a worker would cost more than the work. */
async function callOnce<T>(runtime: RuntimeOptions, method: string, args: object): Promise<T> {
  const engine = await Connection.open({ ...runtime, worker: false });
  try {
    return await engine.call<T>(method, args);
  } finally {
    await engine.close();
  }
}

/** Makes the messages that ask a model to answer `question` from `hits`, and to cite them. */
export async function buildPrompt(
  question: string,
  hits: ExternalHit[],
  promptOptions: BuildPromptOptions & Pick<RuntimeOptions, 'wasm'> = {},
): Promise<Prompt> {
  const { wasm, ...rest } = check(options.buildPrompt, promptOptions, 'options');
  const args = { ...rest, question: check(text, question, 'question'), hits: check(options.hits, hits, 'hits') };
  return callOnce({ wasm }, 'buildPrompt', args);
}

/** Splits a document into passages, as the indexer does. */
export async function chunkDocument(
  document: BookDocument,
  chunkOptions: ChunkOptions & Omit<RuntimeOptions, 'worker'> = {},
): Promise<Passage[]> {
  const { wasm, extrasWasm, ...chunking } = check(options.chunkDocument, chunkOptions, 'options');
  const checked = check(options.document, document, 'document');
  const args = { document: JSON.stringify(checked), chunking: JSON.stringify(chunking) };
  return callOnce({ wasm, extrasWasm }, 'chunkDocument', args);
}

/** Makes an index for documents that arrive at run time. It ranks as a fresh build of the same documents does. */
export async function createIndex(indexOptions: MemoryIndexOptions = {}): Promise<MemoryIndex> {
  const { language, chunking, embeddings, from, ...runtime } = check(options.memoryIndex, indexOptions, 'options');
  if (from && (language ?? chunking)) {
    throw new AskbookError('invalid_option', 'options.from holds its own language and chunking. Leave those out.');
  }
  const encoder =
    embeddings && 'index' in embeddings
      ? { encoderIndex: await indexFolder(embeddings.index, 'options.embeddings.index') }
      : { remote: withAbsoluteEndpoint(embeddings) };
  const engine = await Connection.open(runtime);
  try {
    await engine.call('index.create', { language, chunking: JSON.stringify(chunking ?? {}), from, ...encoder });
  } catch (error) {
    await engine.close();
    throw error;
  }

  // Embedding takes time, so changes queue up to take effect in the order in which they were made.
  let changes: Promise<unknown> = Promise.resolve();
  function change<T>(method: string, args?: object): Promise<T> {
    const result = changes.then(() => engine.call<T>(method, args));
    changes = result.catch(() => undefined);
    return result;
  }

  return {
    async upsert(given) {
      const documents = Array.isArray(given)
        ? check(listOf(options.document), given, 'documents')
        : [check(options.document, given, 'document')];
      await change('index.upsert', { documents: JSON.stringify(documents) });
    },
    remove: async (id) => change('index.remove', { id: check(text, id, 'id') }),
    async search(question, searchOptions = {}) {
      const { signal, ...search } = check(options.search, searchOptions, 'options');
      return engine.call('index.search', { question: check(text, question, 'question'), search }, {}, signal);
    },
    serialize: () => change('index.serialize'),
    close: () => engine.close(),
  };
}
