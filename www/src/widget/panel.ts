/** Starts the panel's wasm, and gives it what only JavaScript can: the library, lazy imports and `Intl`. */
import { retriable } from '../code.js';
import { _elementChecks, openBook, preload } from '../index.js';
import type { Destination } from '../protocol/types.js';
import { forgetSearches, restoreSearches } from '../search/recent.js';
import type { Book, BookOptions, BookStatus } from '../types/book.js';
import type { CheckedProxy, Llm, LlmEndpoint, Provider } from '../types/llm.js';
import type { QdrantRetriever } from '../types/qdrant.js';
import type { AskBookElement } from '../types/widget.js';
import init, { Panel } from '../wasm/widget.js';
import { attributeOf, namedOptions } from './attributes.js';
import { builtInModel, isReady } from './built-in-model.js';
import { styleSheet } from './dom.js';
import { LabelSource, languageOf } from './labels.js';
import type { Labels } from './language.js';
import { copyPageAsMarkdown } from './markdown.js';
import { isHere, navigate } from './navigation.js';
import { keepPlace } from './place.js';
import { SHARING_KEY, hostOf, mayReport, noticeSeen, shares, toggleSharing } from './sharing.js';

const ATTRIBUTES =
  'index endpoint model provider planner encoder report mcp user-id book-id labels-url overlay selection-only lang'.split(
    ' ',
  );
const BLOCKED = 'This site’s Content Security Policy blocks the chat. It needs {directive}.';

/** What a hosted model is sent, unless the site says otherwise. */
const HOSTED_CONTEXT_CHARS = 12_000;

/** A page that takes longer to come would be reloaded under a reader who has gone on reading. */
const SERVED_PAGE_MS = 2500;

const importMaths = retriable(() => import('./maths.js'));

let started: Promise<unknown> | undefined;

function pause(ms = 0): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/** What the page's policy lacks, if that is why the wasm did not load. */
async function missingDirective(error: unknown): Promise<string | undefined> {
  if (/unsafe-eval|CSP/.test(`${error}`)) return "script-src 'wasm-unsafe-eval'";
  const wasm = new URL('../wasm/widget_bg.wasm', import.meta.url);
  let directive: string | undefined;
  const probe = new AbortController();
  const onViolation = ({ blockedURI, disposition }: SecurityPolicyViolationEvent): void => {
    if (disposition === 'report') return;
    if (blockedURI === 'wasm-eval') directive = "script-src 'wasm-unsafe-eval'";
    if (blockedURI === wasm.href) directive = `connect-src ${wasm.origin === origin ? "'self'" : wasm.origin}`;
  };
  document.addEventListener('securitypolicyviolation', onViolation, probe);
  // A policy refuses these at once, and reports that in a task of its own.
  void Promise.allSettled([
    fetch(wasm, { method: 'HEAD', signal: probe.signal }),
    globalThis.WebAssembly?.compile(new Uint8Array()),
  ]);
  await pause(50);
  probe.abort();
  return directive;
}

/** Sites put their own name last in a page's title. */
function siteTitle(): string | undefined {
  const named = document.querySelector<HTMLMetaElement>('meta[property="og:site_name"]')?.content;
  return named || document.title.split(/ [|·–—-] /).pop();
}

/** The counterpart of `Bridge` in crates/widget/src/api/bridge.rs. */
class Bridge {
  #opened?: unknown[];
  readonly #refusals = new Set<string>();
  readonly #labels: LabelSource;

  constructor(
    readonly element: AskBookElement,
    readonly root: ShadowRoot,
    labels: LabelSource,
  ) {
    this.#labels = labels;
  }

  labels(): Labels {
    return this.#labels.labels();
  }

  suggestions(): string[] | undefined {
    const { suggestions } = this.element;
    return Array.isArray(suggestions) ? suggestions.filter((question) => typeof question === 'string') : undefined;
  }

  loadsEncoder(): boolean {
    return namedOptions(this.element).encoder !== 'manual';
  }

  addStyles(styles: string, scope: DocumentOrShadowRoot = this.root): void {
    scope.adoptedStyleSheets = [...scope.adoptedStyleSheets, styleSheet(styles)];
  }

  addPageStyles(styles: string): void {
    this.addStyles(styles, document);
  }

  index(): string | undefined {
    return namedOptions(this.element).index?.toString();
  }

  userId(): string {
    return namedOptions(this.element).userId ?? '';
  }

  /** One that is malformed is left out, so that the reader can still ask, and the site's author is told once. */
  readers(): unknown[] {
    const { reader, options } = this.element;
    return Object.entries({ reader, 'options.reader': options?.reader }).map(([path, given]) => {
      try {
        return _elementChecks.reader(given, path);
      } catch (error) {
        if (!this.#refusals.has(`${error}`)) console.error(error);
        this.#refusals.add(`${error}`);
        return {};
      }
    });
  }

  checkAsk = _elementChecks.ask;
  checkStudy = _elementChecks.study;

  shares(): boolean | undefined {
    return namedOptions(this.element).report ? shares(this.element) : undefined;
  }

  toggleSharing(): void {
    toggleSharing(this.element);
  }

  takeSearches(): string[] {
    return forgetSearches(this.element);
  }

  restoreSearches(searches: string[]): void {
    restoreSearches(this.element, searches);
  }

  navigate(destination: Destination, keepsTab: boolean): Destination | undefined {
    return navigate(this.element, destination, keepsTab);
  }

  isHere = isHere;
  copyPageAsMarkdown = copyPageAsMarkdown;
  keepPlace = keepPlace;

  siteLlm(): Llm | undefined {
    const llm = this.element.options?.llm;
    const settings = typeof llm === 'function' ? undefined : llm;
    const endpoint = attributeOf(this.element, 'endpoint') ?? settings?.endpoint;
    if (!endpoint) return llm;
    const provider = (attributeOf(this.element, 'provider') as Provider | undefined) ?? settings?.provider;
    return { ...settings, endpoint, provider, model: attributeOf(this.element, 'model') ?? settings?.model };
  }

  builtInLlm(): Llm {
    return builtInModel(languageOf(this.element));
  }

  hasBuiltInModel(): Promise<boolean> {
    return isReady(languageOf(this.element));
  }

  recipients(llm: Llm | undefined, indexEmbeddings: string | undefined, reports: boolean): string {
    const { embeddings, retriever } = this.element.options ?? {};
    const addresses = [
      (llm as LlmEndpoint | undefined)?.endpoint,
      embeddings?.endpoint ?? indexEmbeddings,
      (retriever as Partial<QdrantRetriever> | undefined)?.qdrant?.endpoint,
      reports && namedOptions(this.element).report,
    ];
    return [...new Set(addresses.filter(Boolean).map(hostOf))].join(', ');
  }

  /** The site's proxy may embed questions even while the reader's own model answers them. */
  #botCheck(): CheckedProxy | undefined {
    const { endpoint, botToken } = (this.siteLlm() ?? {}) as Partial<LlmEndpoint>;
    return endpoint && botToken ? { endpoint, botToken } : undefined;
  }

  /** `reader` goes with each question instead, so that it may change while the book stays open. */
  #bookOptions(): BookOptions {
    return { ...this.element.options, reader: undefined };
  }

  /** Frameworks pass a new, equal object on every render, so options are compared by what they hold. */
  #identity(): unknown[] {
    const parts: unknown[] = [];
    const isData = (value: unknown): boolean =>
      Object(value) !== value || Array.isArray(value) || value!.constructor === Object;
    const setAside = (_: string, value: unknown): unknown => (isData(value) ? value : parts.push(value));
    return [JSON.stringify([namedOptions(this.element), this.#bookOptions()], setAside), ...parts];
  }

  namesAnotherBook(): boolean {
    return !!this.#opened && this.#identity().some((part, at) => part !== this.#opened![at]);
  }

  async openBook(
    llm: Llm | undefined,
    historyOnly: boolean,
    onStatus: (status: BookStatus) => void,
    onHistory: (sessionId: string | undefined, otherTab: boolean) => void,
    onBotCheck: (isRunning: boolean) => void,
  ): Promise<Book> {
    const options = this.#bookOptions();
    const opened = (this.#opened = this.#identity());
    return openBook({
      title: siteTitle(),
      hostedContextChars: HOSTED_CONTEXT_CHARS,
      quoteOnFailure: true,
      botCheck: this.#botCheck(),
      ...options,
      ...namedOptions(this.element),
      historyOnly,
      shouldReport: () => mayReport(this.element),
      llm,
      onEvent: (event) => {
        if (opened === this.#opened) {
          if (event.type === 'status') onStatus(event.status);
          if (event.type === 'history') onHistory(event.sessionId, event.otherTab);
        }
        if (event.type === 'botCheck') onBotCheck(event.isRunning);
        if (event.type === 'rating') {
          const detail = { turn: event.turn, comment: event.comment };
          this.element.dispatchEvent(new CustomEvent('askbook:rating', { bubbles: true, composed: true, detail }));
        }
        options.onEvent?.(event);
      },
    });
  }

  renderMaths(element: HTMLElement): void {
    // If the renderer does not arrive, the formula stays readable as TeX.
    importMaths()
      .then(({ renderMaths }) => renderMaths(element))
      .catch(() => {});
  }

  highlight(name: string, ranges: Range[]): void {
    if (ranges.length > 0) CSS.highlights?.set(name, new Highlight(...ranges));
    else CSS.highlights?.delete(name);
  }

  async servedText(): Promise<string> {
    try {
      const response = await fetch(location.href, { cache: 'no-cache', signal: AbortSignal.timeout(SERVED_PAGE_MS) });
      return response.ok ? (await response.text()).replace(/<[^<>]*>|&#?\w+;/g, ' ') : '';
    } catch {
      return '';
    }
  }

  /** Formats in the page's language, unless its tag is malformed. */
  #inLanguage(format: (language?: string) => string): string {
    try {
      return format(languageOf(this.element));
    } catch {
      return format();
    }
  }

  languageName(code: string): string {
    try {
      return new Intl.DisplayNames([languageOf(this.element) ?? 'en'], { type: 'language' }).of(code) ?? code;
    } catch {
      return code;
    }
  }

  formatTime(time: number): string {
    return this.#inLanguage((language) =>
      new Date(time).toLocaleString(language, { dateStyle: 'medium', timeStyle: 'short' }),
    );
  }

  formatWait(until: number): string | undefined {
    const seconds = Math.ceil((until - Date.now()) / 1000);
    if (seconds <= 0) return undefined;
    return this.#inLanguage((language) => {
      const relative = new Intl.RelativeTimeFormat(language ?? 'en');
      if (seconds < 60) return relative.format(seconds, 'second');
      const minutes = Math.ceil(seconds / 60);
      const wait =
        minutes < 120 ? relative.format(minutes, 'minute') : relative.format(Math.round(minutes / 60), 'hour');
      // The time of day stays true while the message stays on screen.
      return `${wait} (${new Date(until).toLocaleTimeString(language, { timeStyle: 'short' })})`;
    });
  }
}

/** @internal With `opensBook`, the library's wasm follows at once. */
export async function createPanel(
  element: AskBookElement,
  root: ShadowRoot,
  wasm: Promise<WebAssembly.Module>,
  opensBook: boolean,
): Promise<Panel> {
  const labels = new LabelSource(element);
  const translated = labels.fetch();
  try {
    const module_or_path = await wasm;
    await (started ??= init({ module_or_path }));
  } catch (cause) {
    started = undefined;
    const [directive] = await Promise.all([missingDirective(cause), translated]);
    // The loader shows this in place of its usual message.
    const label = directive && (labels.labels().loadBlocked ?? BLOCKED).replace('{directive}', directive);
    throw Object.assign(new Error(`Askbook could not start: ${cause}`, { cause }), { directive, label });
  }
  // This keeps the link busy while the panel is drawn. Any failure comes again, and is shown, when the book opens.
  if (opensBook) preload({ wasm: element.options?.wasm }).catch(() => {});
  // Starting, drawing and opening each get a task of their own, so that none holds up the page.
  await Promise.all([translated, pause()]);
  const panel = new Panel(new Bridge(element, root, labels));
  new MutationObserver(() => panel.refresh()).observe(element, { attributeFilter: ATTRIBUTES });
  labels.onChange = () => panel.refresh();
  void noticeSeen(element);
  addEventListener('storage', ({ key }) => key === SHARING_KEY && panel.refresh());
  await pause();
  panel.refresh();
  await pause();
  return panel;
}
