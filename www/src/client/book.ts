/** `openBook`: checks arguments and forwards them to the engine. */
import type { AskOptions, Book, BookEvent, BookInfo, BookOptions, BookStatus } from '../types/book.js';
import type { SearchResult } from '../types/search.js';
import { Connection, guarded } from './connection.js';
import { AskbookError } from './error.js';
import { generateHook, retrieveHook } from './hooks.js';
import * as options from './options.js';
import { indexFolder, isServer, savesData, withAbsoluteEndpoint } from './platform.js';
import { check, data, text } from './rules.js';
import { createSessions, withCitations, type StoredTurn } from './sessions.js';

/**
 * Opens a book for searching and asking. It resolves once questions can be answered from keywords.
 * If it rejects, calling it again tries again.
 */
export async function openBook(bookOptions: BookOptions): Promise<Book> {
  const {
    retriever,
    onEvent,
    wasm,
    extrasWasm,
    worker,
    llm: firstLlm,
    ...settings
  } = check(options.book, bookOptions, 'options');
  if (settings.index === undefined && !retriever) {
    throw new AskbookError('invalid_option', "Give options.index, the index folder's address, or options.retriever.");
  }
  const index = settings.index && (await indexFolder(settings.index, 'options.index'));
  let llm = firstLlm;
  let info: BookInfo | undefined;
  let status!: BookStatus;
  let isOpen = false;

  const emit = (event: BookEvent) => guarded(() => isOpen && onEvent?.(event));
  const engine = await Connection.open(
    { wasm, extrasWasm, worker },
    (event: BookEvent | { type: 'info'; info: BookInfo }) => {
      if (event.type === 'info') return void (info = event.info);
      if (event.type === 'status') status = event.status;
      emit(event);
    },
  );
  const llmForEngine = () => (typeof llm === 'function' ? 'function' : withAbsoluteEndpoint(llm));

  try {
    await engine.call('open', {
      ...settings,
      index,
      llm: llmForEngine(),
      embeddings: withAbsoluteEndpoint(settings.embeddings),
      hasRetriever: Boolean(retriever),
      // The origin is left out because the browser keeps origins apart already.
      bookId: settings.bookId ?? index?.replace(`${globalThis.location?.origin}/`, '/') ?? 'retriever',
      storage: settings.storage ?? (isServer() ? 'memory' : 'indexeddb'),
      savesData: savesData(),
    });
  } catch (error) {
    await engine.close();
    throw error;
  }
  isOpen = true;

  async function answer(method: string, target: object, askOptions: AskOptions) {
    const { signal, onText, onTurn, onThinking, ...request } = askOptions;
    const remembered = check(data(options.approach), request, 'options');
    const approach = Object.keys(remembered).length > 0 ? remembered : undefined;
    const hooks = {
      text: onText && (([piece, all]: [string, string]) => onText(piece, all)),
      turn: onTurn && ((turn: StoredTurn) => onTurn(withCitations(turn))),
      thinking: onThinking && (() => onThinking()),
      retrieve: retrieveHook(retriever, request.search),
      generate: typeof llm === 'function' ? generateHook(llm) : undefined,
    };
    const args = { ...request, ...target, approach, llm: llmForEngine() };
    const turn = withCitations(await engine.call<StoredTurn>(method, args, hooks, signal));
    emit({ type: 'answer', turn });
    return turn;
  }

  return {
    get info() {
      return info;
    },
    get status() {
      return status;
    },
    sessions: createSessions(engine, emit),
    async search(question, searchOptions = {}) {
      const { signal, ...search } = check(options.search, searchOptions, 'options');
      const args = { question: check(text, question, 'question'), search };
      const result = await engine.call<SearchResult>(
        'search',
        args,
        { retrieve: retrieveHook(retriever, search) },
        signal,
      );
      emit({ type: 'search', question, result });
      return result;
    },
    async ask(question, askOptions = {}) {
      return answer('ask', { question: check(text, question, 'question') }, check(options.ask, askOptions, 'options'));
    },
    async regenerate(turnId, askOptions = {}) {
      const given = check(options.regenerate, askOptions, 'options');
      const turn = await engine.call<StoredTurn>('turn', { id: check(text, turnId, 'turnId') });
      // Stored options may have come from an imported file, so they are checked like any others.
      const earlier = check(data(options.approach), turn.options ?? {}, 'turn.options');
      return answer('regenerate', { id: turnId }, { ...earlier, ...given });
    },
    checkReference: async (reference) =>
      engine.call('checkReference', check(options.reference, reference, 'reference')),
    async loadEncoder(given) {
      await engine.call('loadEncoder', check(options.loadEncoder, given, 'options'));
    },
    setLlm(next) {
      llm = next == null ? undefined : check(options.llm, next, 'llm');
    },
    startSignIn: async (given) => engine.call('startSignIn', check(options.startSignIn, given, 'options')),
    async finishSignIn(pending, returnedUrl) {
      const args = { pending: check(options.pendingSignIn, pending, 'pending'), url: check(text, returnedUrl, 'url') };
      return engine.call('finishSignIn', args);
    },
    close: () => engine.close(),
  };
}
