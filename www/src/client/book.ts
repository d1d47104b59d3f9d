/** `openBook`: keeps what only JavaScript can hold, such as callbacks and signals, and sends the rest to the engine. */
import { ruleFor } from '../options/index.js';
import * as is from '../options/rules.js';
import type { AskOptions, Book, BookEvent, BookInfo, BookOptions, BookStatus, RuntimeOptions } from '../types/book.js';
import type { Turn } from '../types/history.js';
import type { Llm } from '../types/llm.js';
import type { QdrantRetriever } from '../types/qdrant.js';
import type { WidgetNeeds } from '../widget/hooks.js';
import type * as protocol from '../protocol/types.js';
import { answerCallbacks } from './callbacks.js';
import { RUNTIME, SEARCH, check } from './check.js';
import { Connection, guarded } from './connection.js';
import { AskbookError } from './error.js';
import { isSlowOrMetered, savesData } from './link.js';
import { indexFolder, isServer, withAbsoluteEndpoint } from './platform.js';
import { reporter } from './reports.js';
import { createSessions, withCitations } from './sessions.js';
import { loadWasm } from './wasm.js';

const orFunction =
  (rule: is.Rule): is.Rule =>
  (value, path) =>
    typeof value === 'function' ? value : rule(value, path);

const LLM = orFunction(ruleFor('LlmEndpoint', { botToken: orFunction(is.name) }));
const PLANNER = is.when('true, false or a function', (value) => /^(boolean|function)$/.test(typeof value));
const WATCHING = { signal: is.signal, onText: is.callback, onTurn: is.callback, onThinking: is.callback };

function llmForEngine(llm: Llm | undefined): protocol.Llm | undefined {
  if (typeof llm === 'function') return 'function';
  return llm && { endpoint: { server: withAbsoluteEndpoint(llm), sampling: llm } };
}

function plannerForEngine(planner: BookOptions['planner']): protocol.Planner | undefined {
  if (typeof planner === 'boolean') return planner ? 'model' : 'off';
  return planner && 'function';
}

function follow({ onText, onTurn, onThinking }: AskOptions): (progress: protocol.Progress) => void {
  let text = '';
  return (progress) => {
    if (progress.type === 'text') {
      text = progress.piece && text + progress.piece;
      onText?.(progress.piece, text);
    } else if (progress.type === 'turn') onTurn?.(withCitations(progress.turn));
    else onThinking?.();
  };
}

/** Fills in what depends on the page, which a worker cannot see. */
async function forThisPage(options: protocol.BookOptions): Promise<protocol.BookOptions> {
  const index = options.index && (await indexFolder(options.index, 'options.index'));
  return {
    ...options,
    index,
    embeddings: withAbsoluteEndpoint(options.embeddings),
    // The origin is left out because the browser keeps origins apart already.
    bookId: options.bookId ?? index?.replace(`${globalThis.location?.origin}/`, '/') ?? 'retriever',
    storage: options.storage ?? (isServer() ? 'memory' : 'indexeddb'),
  };
}

/** Saves a round trip while the wasm loads. The result gives what has come by then; without it, the engine asks. */
function fetchManifestEarly(index?: protocol.Address): () => string | undefined {
  let text: string | undefined;
  if (index && !isServer()) {
    fetch(`${index}manifest.json`, { cache: 'no-cache' })
      .then(async (response) => response.ok && (text = await response.text()))
      .catch(() => undefined);
  }
  return () => text;
}

/**
 * Opens a book for searching and asking. It resolves once questions can be answered from keywords.
 * If it rejects, calling it again tries again.
 */
export async function openBook(bookOptions: BookOptions): Promise<Book> {
  const helpers = {
    llm: LLM,
    planner: PLANNER,
    retriever: is.callback,
    report: orFunction(is.address),
    onEvent: is.callback,
  };
  const rule = ruleFor('BookOptions', { ...helpers, ...RUNTIME });
  const {
    retriever: givenRetriever,
    planner,
    report,
    onEvent,
    wasm,
    extrasWasm,
    worker,
    llm: firstLlm,
    ...settings
  } = check(rule, bookOptions, 'options');
  // Qdrant's retriever needs this book's encoder, so the engine does its work itself.
  const { qdrant } = (givenRetriever ?? {}) as Partial<QdrantRetriever>;
  const retriever = qdrant ? undefined : givenRetriever;
  settings.index ??= qdrant?.index;
  if (settings.index === undefined && !retriever) {
    throw new AskbookError(
      'invalid_option',
      "Give options.index, the index folder's address, or an options.retriever that needs none.",
    );
  }
  let llm = firstLlm;
  let info: BookInfo | undefined;
  let status!: BookStatus;
  let isOpen = false;

  const options = await forThisPage(settings);
  // A symbol keeps what only the widget needs out of the public options.
  const widget = (bookOptions as Record<symbol, WidgetNeeds | undefined>)[Symbol.for('askbook.widget')];
  const earlyManifest = fetchManifestEarly(widget?.onlyHistory ? undefined : options.index);
  const engine = await Connection.open({ wasm, extrasWasm, worker }, (announcement) => {
    if ('info' in announcement) return void (info = announcement.info);
    const { event } = announcement;
    if (event.type === 'status') status = event.status;
    emit('turn' in event ? { ...event, turn: withCitations(event.turn) } : event);
  });
  const reportOn = reporter(engine, report, widget?.mayReport);
  await engine.start('openBook', {
    options: widget?.onlyHistory ? { ...options, index: undefined } : options,
    llm: llmForEngine(llm),
    planner: plannerForEngine(planner),
    qdrant: qdrant && withAbsoluteEndpoint({ endpoint: qdrant.endpoint, collection: qdrant.collection }),
    isWidget: Boolean(widget),
    hasRetriever: Boolean(retriever),
    savesData: savesData(),
    isSlowLink: isSlowOrMetered(),
    manifest: earlyManifest(),
  });
  isOpen = true;

  function emit(event: BookEvent): void {
    if (!isOpen) return;
    reportOn(event);
    guarded(() => onEvent?.(event));
  }

  async function answer(
    target: { question: string } | { turnId: string },
    { signal, onText, onTurn, onThinking, ...options }: AskOptions,
  ): Promise<Turn> {
    const checked = typeof llm === 'object' && llm.botToken ? llm : undefined;
    const passes = checked && (await import('./pass.js').catch(() => undefined));
    const model = passes ? { ...checked, apiKey: await passes.passFor(checked, signal) } : llm;
    // Each part takes its own fields from the options.
    const args = { ...target, context: options, turn: options, sampling: options, llm: llmForEngine(model) };
    const listeners = {
      onProgress: follow({ onText, onTurn, onThinking }),
      onCallback: answerCallbacks({ retriever, planner, llm }),
    };
    const turn = withCitations(await engine.call('turnId' in args ? 'regenerate' : 'ask', args, signal, listeners));
    if (turn.error?.code === 'llm_forbidden') passes?.dropPass(checked!);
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
    async search(question, given = {}) {
      const { signal, history = [], queries = [], ...ranking } = check(SEARCH, given, 'options');
      const result = await engine.call('search', { question, ranking, history, queries }, signal, {
        onCallback: answerCallbacks({ retriever }),
      });
      emit({ type: 'search', question, result });
      return result;
    },
    async lookup(text, given = {}) {
      const { signal, ...ranking } = check(ruleFor('RankingOptions', { signal: is.signal }), given, 'options');
      return engine.call('lookup', { text, ranking }, signal, { onCallback: answerCallbacks({ retriever }) });
    },
    topics: (page) => engine.call('topics', { page }),
    ask: async (question, given = {}) => answer({ question }, check(ruleFor('AskOptions', WATCHING), given, 'options')),
    async regenerate(turnId, given = {}) {
      const options = check(ruleFor('AnswerOptions', WATCHING), given, 'options');
      const turn = await engine.call('getTurn', { turnId });
      // Stored options may have come from an imported file, so they are checked like any others.
      return answer({ turnId }, { ...check(ruleFor('TurnOptions'), turn.options ?? {}, 'turn.options'), ...options });
    },
    findReference: (reference) => engine.call('findReference', { reference }),
    checkReference: async (reference) => (await engine.call('findReference', { reference })).status,
    loadEncoder: (options = {}) => engine.call('loadEncoder', { options }),
    setLlm(next) {
      llm = next == null ? undefined : check(LLM, next, 'llm');
    },
    startSignIn: (options) => engine.call('startSignIn', { options }),
    finishSignIn: (pending, url) => engine.call('finishSignIn', { pending, url }),
    close: () => engine.close(),
  };
}

/** The widget starts on the wasm through this, a little before it is ready to open its book. */
Object.assign(openBook, { [Symbol.for('askbook.preload')]: (options: RuntimeOptions) => loadWasm('wasm', options) });
