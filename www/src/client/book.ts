/** `openBook`: keeps what only JavaScript can hold, such as callbacks and signals, and sends the rest to the engine. */
import { ruleFor } from '../options/index.js';
import * as is from '../options/rules.js';
import type { Book, BookEvent, BookInfo, BookOptions, BookStatus, StreamOptions } from '../types/book.js';
import type { Turn } from '../types/history.js';
import type { CheckedProxy, Llm } from '../types/llm.js';
import type { QdrantRetriever } from '../types/qdrant.js';
import type * as protocol from '../protocol/types.js';
import { answerCallbacks } from './callbacks.js';
import { RUNTIME, STOPPABLE, check, checkRequest } from './check.js';
import { Connection, guarded } from './connection.js';
import { AskbookError } from './error.js';
import { isSlowOrMetered, savesData } from './link.js';
import { baseOf, dropPass, passFor } from './pass.js';
import { indexFolder, isServer, withAbsoluteEndpoint } from './platform.js';
import { reporter } from './reports.js';
import { createSessions, withCitations } from './sessions.js';

const orFunction =
  (rule: is.Rule): is.Rule =>
  (value, path) =>
    typeof value === 'function' ? value : rule(value, path);

const BOT_TOKEN = orFunction(is.name);
const LLM = orFunction(ruleFor('LlmEndpoint', { botToken: BOT_TOKEN }));
const PLANNER = is.when(
  'true, false, "auto" or a function',
  (value) => value === 'auto' || /^(boolean|function)$/.test(typeof value),
);
const WATCHING = { ...STOPPABLE, onText: is.callback, onTurn: is.callback, onThinking: is.callback };

function llmForEngine(llm: Llm | undefined): protocol.Llm | undefined {
  if (typeof llm === 'function') return 'function';
  // A function cannot be sent to a worker.
  return llm && { endpoint: withAbsoluteEndpoint({ ...llm, botToken: undefined }) };
}

function plannerForEngine(planner: BookOptions['planner']): protocol.Planner {
  if (typeof planner === 'function') return 'function';
  return planner === true ? 'model' : planner || 'off';
}

async function refuseSearch(): Promise<never> {
  throw new Error('the book was opened with historyOnly');
}

function follow({ onText, onTurn, onThinking }: StreamOptions): (progress: protocol.Progress) => void {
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
    botCheck: is.options({ endpoint: is.name, botToken: BOT_TOKEN }, ['endpoint', 'botToken']),
    planner: PLANNER,
    retriever: is.callback,
    report: orFunction(is.address),
    shouldReport: is.callback,
    onEvent: is.callback,
    historyOnly: is.flag,
  };
  const rule = ruleFor('BookOptions', { ...helpers, ...RUNTIME });
  const {
    retriever: givenRetriever,
    botCheck,
    planner,
    report,
    shouldReport,
    onEvent,
    historyOnly,
    wasm,
    extrasWasm,
    embedderWasm,
    worker,
    llm: firstLlm,
    ...settings
  } = check(rule, bookOptions, 'options');
  // Qdrant's retriever needs this book's encoder, so the engine does its work itself.
  const { qdrant } = (givenRetriever ?? {}) as Partial<QdrantRetriever>;
  const retriever = historyOnly ? refuseSearch : qdrant ? undefined : givenRetriever;
  const collection = qdrant && check(ruleFor('QdrantCollection', { index: is.address }), qdrant, 'qdrant');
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
  let lastPartStored: Promise<unknown> = Promise.resolve();

  const options = await forThisPage(settings);
  if (historyOnly) options.index = undefined;
  const earlyManifest = fetchManifestEarly(options.index);
  const engine = await Connection.open({ wasm, extrasWasm, embedderWasm, worker }, (announcement) => {
    if ('info' in announcement) return void (info = announcement.info);
    const { event } = announcement;
    if (event.type === 'status') status = event.status;
    emit('turn' in event ? { ...event, turn: withCitations(event.turn) } : event);
  });
  const reportOn = reporter(engine, { report, shouldReport });
  await engine.start('openBook', {
    options,
    llm: llmForEngine(llm),
    planner: plannerForEngine(planner),
    qdrant: collection && withAbsoluteEndpoint({ endpoint: collection.endpoint, collection: collection.collection }),
    hasRetriever: Boolean(retriever),
    savesData: savesData(),
    isSlowLink: isSlowOrMetered(),
    manifest: earlyManifest(),
  });
  isOpen = true;

  /** Resolves to whether the event was reported. */
  async function emit(event: BookEvent): Promise<boolean> {
    if (!isOpen) return false;
    const reported = reportOn(event);
    guarded(() => onEvent?.(event));
    return reported;
  }

  /** Passes the bot check of the proxy that is about to be called, if it has one, and gives that proxy. */
  async function passCheck(callsModel: boolean, signal?: AbortSignal): Promise<CheckedProxy | undefined> {
    const ofModel = typeof llm === 'object' && llm.botToken ? (llm as CheckedProxy) : undefined;
    const proxy = ofModel ?? botCheck;
    if (!proxy) return undefined;
    const base = baseOf(proxy);
    const embeds = `${options.embeddings?.endpoint ?? info?.embeddingsEndpoint}/`.startsWith(base);
    if (!embeds && !(callsModel && ofModel)) return undefined;
    const pass = await passFor(proxy, (isRunning) => emit({ type: 'botCheck', isRunning }), signal);
    if (pass) await engine.call('usePass', { base, pass });
    return proxy;
  }

  /** Has the model write a turn. */
  async function write<M extends 'ask' | 'regenerate' | 'rewritePart'>(
    method: M,
    target: Omit<protocol.Requests[M], 'options' | 'llm'>,
    { signal, onText, onTurn, onThinking, ...options }: StreamOptions,
  ): Promise<Turn> {
    const checked = await passCheck(true, signal);
    const args = { ...target, options, llm: llmForEngine(llm) } as protocol.Requests[M];
    const listeners = {
      onProgress: follow({ onText, onTurn, onThinking }),
      onCallback: answerCallbacks({ retriever, planner, llm }),
    };
    const turn = withCitations((await engine.send(method, args, signal, listeners)) as protocol.Turn);
    dropPass(checked, turn.error, turn.notice);
    if (method !== 'rewritePart') emit({ type: 'answer', turn });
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
      const args = checkRequest('search', { question, options: given }, STOPPABLE);
      const { signal, ...options } = args.options;
      const onCallback = answerCallbacks({ retriever });
      const checked = await passCheck(false, signal);
      const result = await engine.send('search', { ...args, options }, signal, { onCallback });
      dropPass(checked, result.notice);
      emit({ type: 'search', question, result });
      return result;
    },
    async lookup(text, given = {}) {
      const args = checkRequest('lookup', { text, options: given }, STOPPABLE);
      const { signal, ...options } = args.options;
      return engine.send('lookup', { ...args, options }, signal, { onCallback: answerCallbacks({ retriever }) });
    },
    prefetch: async (question) => (savesData() ? undefined : engine.call('prefetch', { question })),
    topics: (page) => engine.call('topics', { page }),
    outline: () => engine.call('outline', {}),
    read: (page) => engine.call('read', { page }),
    async ask(question, given = {}) {
      const { options, ...target } = checkRequest('ask', { question, options: given }, WATCHING);
      return write('ask', target, options);
    },
    async regenerate(turnId, given = {}) {
      const { options } = checkRequest('regenerate', { turnId, options: given }, WATCHING);
      const turn = await engine.send('getTurn', { turnId });
      // Stored options may have come from an imported file, so they are checked like any others.
      return write(
        'regenerate',
        { turnId },
        { ...check(ruleFor('TurnOptions'), turn.options ?? {}, 'turn.options'), ...options },
      );
    },
    async planRewrite(page, given = {}) {
      const { signal, ...options } = checkRequest('planRewrite', { page, options: given }, STOPPABLE).options;
      const plan = await engine.send('planRewrite', { page, options }, signal);
      const parts = plan.parts.map(({ turn, ...part }) => (turn ? { ...part, turn: withCitations(turn) } : part));
      return { ...plan, parts };
    },
    async rewritePart(page, index, given = {}) {
      const { options, ...target } = checkRequest('rewritePart', { page, index, options: given }, WATCHING);
      // Parts that are asked for together must find each other's session, so each waits until the last is stored.
      const earlier = lastPartStored;
      let release!: (value?: unknown) => void;
      lastPartStored = new Promise((resolve) => (release = resolve));
      await earlier;
      const onTurn = (turn: Turn): void => (release(), options.onTurn?.(turn));
      return write('rewritePart', target, { ...options, onTurn }).finally(release);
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
