/** Starts the panel's wasm, and gives it what only JavaScript can: the library, lazy imports and `Intl`. */
import { openBook } from '../index.js';
import type { Book, BookOptions, BookStatus } from '../types/book.js';
import type { Llm, Provider } from '../types/llm.js';
import type { Filter } from '../types/search.js';
import type { AskBookElement } from '../types/widget.js';
import init, { Panel } from '../wasm/widget.js';
import type { WidgetNeeds } from './hooks.js';
import type { Labels } from './language.js';
import { SHARING_KEY, shares, toggleSharing } from './sharing.js';
import { Wording, languageOf } from './wording.js';

const ATTRIBUTES = 'index endpoint model provider planner encoder report user-id book-id labels-url overlay lang'.split(
  ' ',
);
const BLOCKED = 'This site’s Content Security Policy blocks the chat. It needs {directive}.';

let started: Promise<unknown> | undefined;

function pause(ms = 0): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/** Compiles the wasm. If the page's policy forbids that, the error's `directive` says what the policy lacks. */
async function start(download?: Promise<Response | void>): Promise<void> {
  const wasm = new URL('../wasm/widget_bg.wasm', import.meta.url);
  let directive: string | undefined;
  const onViolation = ({ blockedURI, disposition }: SecurityPolicyViolationEvent): void => {
    if (disposition === 'report') return;
    if (blockedURI === 'wasm-eval') directive = "script-src 'wasm-unsafe-eval'";
    if (blockedURI === wasm.href) directive = `connect-src ${wasm.origin === origin ? "'self'" : wasm.origin}`;
  };
  document.addEventListener('securitypolicyviolation', onViolation);
  try {
    // If the loader's request has failed, one more shows whether the policy is the cause.
    await init({ module_or_path: (await download) ?? wasm });
  } catch (error) {
    started = undefined;
    // The violation is reported in a task of its own, after the failure.
    await pause(50);
    if (/unsafe-eval|CSP/.test(`${error}`)) directive = "script-src 'wasm-unsafe-eval'";
    throw Object.assign(new Error(`Askbook could not start: ${error}`, { cause: error }), { directive });
  } finally {
    document.removeEventListener('securitypolicyviolation', onViolation);
  }
}

/** Keeps the link busy while the panel is drawn. Any failure comes again, and is shown, when the book opens. */
function preloadLibrary({ options }: AskBookElement): void {
  const preload = Reflect.get(openBook, Symbol.for('askbook.preload')) as (options: object) => Promise<unknown>;
  preload(options ?? {}).catch(() => {});
}

/** Sites put their own name last in a page's title. */
function siteTitle(): string | undefined {
  const named = document.querySelector<HTMLMetaElement>('meta[property="og:site_name"]')?.content;
  return named || document.title.split(/ [|·–—-] /).pop();
}

/** The counterpart of `Bridge` in crates/widget/src/api/bridge.rs. */
class Bridge {
  #opened?: unknown[];
  readonly #wording: Wording;

  constructor(
    readonly element: AskBookElement,
    readonly root: ShadowRoot,
    wording: Wording,
  ) {
    this.#wording = wording;
  }

  labels(): Labels {
    return this.#wording.labels();
  }

  suggestions(): string[] | undefined {
    const { suggestions } = this.element;
    return Array.isArray(suggestions) ? suggestions.filter((question) => typeof question === 'string') : undefined;
  }

  loadsEncoder(): boolean {
    return this.#names().encoder !== 'manual';
  }

  addStyles(styles: string, scope: DocumentOrShadowRoot = this.root): void {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(styles);
    scope.adoptedStyleSheets = [...scope.adoptedStyleSheets, sheet];
  }

  addPageStyles(styles: string): void {
    this.addStyles(styles, document);
  }

  userId(): string {
    return this.#names().userId ?? '';
  }

  historyName(): string {
    const { bookId, index, userId } = this.#names();
    return JSON.stringify([bookId ?? index, userId]);
  }

  shares(): boolean | undefined {
    return this.#names().report ? shares() : undefined;
  }

  toggleSharing = toggleSharing;

  filter(): Filter | undefined {
    return this.element.options?.search?.filter;
  }

  #attribute(name: string): string | undefined {
    return this.element.getAttribute(name) || undefined;
  }

  #names(): Pick<BookOptions, 'index' | 'userId' | 'bookId' | 'planner' | 'encoder' | 'report'> {
    const { index, userId, bookId, planner, encoder, report } = this.element.options ?? {};
    return {
      index: this.#attribute('index') ?? index,
      userId: this.#attribute('user-id') ?? userId,
      bookId: this.#attribute('book-id') ?? bookId,
      report: this.#attribute('report') ?? report,
      encoder: (this.#attribute('encoder') as BookOptions['encoder']) ?? encoder,
      planner: /^(false|off|none)$/.test(this.#attribute('planner') ?? '') ? false : planner,
    };
  }

  siteLlm(): Llm | undefined {
    const llm = this.element.options?.llm;
    const settings = typeof llm === 'function' ? undefined : llm;
    const endpoint = this.#attribute('endpoint') ?? settings?.endpoint;
    if (!endpoint) return llm;
    const provider = (this.#attribute('provider') as Provider | undefined) ?? settings?.provider;
    return { ...settings, endpoint, provider, model: this.#attribute('model') ?? settings?.model };
  }

  /** Frameworks pass a new, equal object on every render, so options are compared by what they hold. */
  #identity(): unknown[] {
    const parts: unknown[] = [];
    const isData = (value: unknown): boolean =>
      Object(value) !== value || Array.isArray(value) || value!.constructor === Object;
    const setAside = (_: string, value: unknown): unknown => (isData(value) ? value : parts.push(value));
    return [JSON.stringify([this.#names(), this.element.options], setAside), ...parts];
  }

  namesAnotherBook(): boolean {
    return !!this.#opened && this.#identity().some((part, at) => part !== this.#opened![at]);
  }

  async openBook(
    llm: Llm | undefined,
    onlyHistory: boolean,
    onStatus: (status: BookStatus) => void,
    onHistory: (sessionId: string | undefined, otherTab: boolean) => void,
  ): Promise<Book> {
    const { options } = this.element;
    const opened = (this.#opened = this.#identity());
    return openBook({
      [Symbol.for('askbook.widget')]: { onlyHistory, mayReport: shares } satisfies WidgetNeeds,
      title: siteTitle(),
      ...options,
      ...this.#names(),
      llm,
      onEvent: (event) => {
        if (opened === this.#opened) {
          if (event.type === 'status') onStatus(event.status);
          if (event.type === 'history') onHistory(event.sessionId, event.otherTab);
        }
        if (event.type === 'rating') {
          const detail = { turn: event.turn, comment: event.comment };
          this.element.dispatchEvent(new CustomEvent('askbook:rating', { bubbles: true, composed: true, detail }));
        }
        options?.onEvent?.(event);
      },
    });
  }

  renderMaths(element: HTMLElement): void {
    // If the renderer does not arrive, the formula stays readable as TeX.
    import('./maths.js').then(({ renderMaths }) => renderMaths(element)).catch(() => {});
  }

  highlight(name: string, range?: Range): void {
    if (range) CSS.highlights?.set(name, new Highlight(range));
    else CSS.highlights?.delete(name);
  }

  languageName(code: string): string {
    const name = (language = 'en'): string => new Intl.DisplayNames([language], { type: 'language' }).of(code) ?? code;
    try {
      return name(languageOf(this.element));
    } catch {
      return code;
    }
  }

  formatTime(time: number): string {
    const format = (language?: string): string =>
      new Date(time).toLocaleString(language, { dateStyle: 'medium', timeStyle: 'short' });
    try {
      return format(languageOf(this.element));
    } catch {
      return format();
    }
  }
}

/** @internal */
export async function createPanel(
  element: AskBookElement,
  root: ShadowRoot,
  download?: Promise<Response | void>,
): Promise<Panel> {
  const wording = new Wording(element);
  const worded = wording.fetch();
  await Promise.all([(started ??= start(download)), worded]).catch(async (error: { directive?: string }) => {
    if (!error.directive) throw error;
    await worded;
    // The loader shows this in place of its usual message.
    throw Object.assign(error, {
      label: (wording.labels().loadBlocked ?? BLOCKED).replace('{directive}', error.directive),
    });
  });
  preloadLibrary(element);
  // Starting, drawing and opening each get a task of their own, so that none holds up the page.
  await pause();
  const panel = new Panel(new Bridge(element, root, wording));
  new MutationObserver(() => panel.refresh()).observe(element, { attributeFilter: ATTRIBUTES });
  wording.onChange = () => panel.refresh();
  addEventListener('storage', ({ key }) => key === SHARING_KEY && panel.refresh());
  await pause();
  panel.refresh();
  await pause();
  return panel;
}
