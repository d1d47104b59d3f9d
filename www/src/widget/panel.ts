/** Starts the panel's wasm, and gives it what only JavaScript can: the library, lazy imports and `Intl`. */
import { openBook } from '../index.js';
import type { Book, BookOptions, BookStatus } from '../types/book.js';
import type { Llm, Provider } from '../types/llm.js';
import type { AskBookElement } from '../types/widget.js';
import init, { Panel } from '../wasm/widget.js';

let started: Promise<unknown> | undefined;

function pause(ms = 0): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/** Compiles the wasm. If the page's policy forbids that, the error's `directive` says what the policy lacks. */
async function start(): Promise<void> {
  const wasm = new URL('../wasm/widget_bg.wasm', import.meta.url);
  let directive: string | undefined;
  const onViolation = ({ blockedURI, disposition }: SecurityPolicyViolationEvent): void => {
    if (disposition === 'report') return;
    if (blockedURI === 'wasm-eval') directive = "script-src 'wasm-unsafe-eval'";
    if (blockedURI === wasm.href) directive = `connect-src ${wasm.origin === origin ? "'self'" : wasm.origin}`;
  };
  document.addEventListener('securitypolicyviolation', onViolation);
  try {
    await init({ module_or_path: wasm });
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

/** Sites put their own name last in a page's title. */
function siteTitle(): string | undefined {
  const named = document.querySelector<HTMLMetaElement>('meta[property="og:site_name"]')?.content;
  return named || document.title.split(/ [|·–—-] /).pop();
}

/** The counterpart of `Bridge` in crates/widget/src/api/bridge.rs. */
class Bridge {
  #opened?: { names: string; options?: BookOptions };
  #labelsUrl: string | null = null;
  #fetchedLabels: unknown;
  onLabels?: () => void;

  constructor(
    readonly element: AskBookElement,
    readonly root: ShadowRoot,
  ) {}

  /** Fetches `labels-url` if it has changed. Without it the labels are English. */
  async fetchLabels(): Promise<void> {
    const url = this.element.getAttribute('labels-url');
    if (url === this.#labelsUrl) return;
    this.#labelsUrl = url;
    const fetched = url && fetch(url, { signal: AbortSignal.timeout(10_000) }).then((response) => response.json());
    const labels: unknown = await Promise.resolve(fetched).catch(() => undefined);
    if (url !== this.#labelsUrl) return;
    this.#fetchedLabels = labels;
    this.onLabels?.();
  }

  labels(): Record<string, string> {
    void this.fetchLabels();
    const labels = Object.entries({ ...(this.#fetchedLabels as object), ...this.element.labels });
    return Object.fromEntries(labels.filter(([, label]) => label && typeof label === 'string'));
  }

  suggestions(): string[] | undefined {
    const { suggestions } = this.element;
    return Array.isArray(suggestions) ? suggestions.filter((question) => typeof question === 'string') : undefined;
  }

  loadsEncoder(): boolean {
    return this.element.options?.encoder !== 'manual';
  }

  addStyles(panel: string, page: string): void {
    const sheet = this.root.adoptedStyleSheets[0]!;
    sheet.replaceSync(Array.from(sheet.cssRules, (rule) => rule.cssText).join('') + panel);
    const pageSheet = new CSSStyleSheet();
    pageSheet.replaceSync(page);
    document.adoptedStyleSheets = [...document.adoptedStyleSheets, pageSheet];
  }

  #attribute(name: string): string | undefined {
    return this.element.getAttribute(name) || undefined;
  }

  #names(): Pick<BookOptions, 'index' | 'userId' | 'bookId' | 'planner'> {
    const { index, userId, bookId, planner } = this.element.options ?? {};
    return {
      index: this.#attribute('index') ?? index,
      userId: this.#attribute('user-id') ?? userId,
      bookId: this.#attribute('book-id') ?? bookId,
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

  namesAnotherBook(): boolean {
    const opened = this.#opened;
    return !!opened && (opened.names !== JSON.stringify(this.#names()) || opened.options !== this.element.options);
  }

  async openBook(
    llm: Llm | undefined,
    onStatus: (status: BookStatus) => void,
    onHistory: (sessionId: string | undefined, otherTab: boolean) => void,
  ): Promise<Book> {
    const { options } = this.element;
    const opened = (this.#opened = { names: JSON.stringify(this.#names()), options });
    return openBook({
      [Symbol.for('askbook.widget')]: true,
      title: siteTitle(),
      ...options,
      ...this.#names(),
      llm,
      onEvent: (event) => {
        if (opened === this.#opened) {
          if (event.type === 'status') onStatus(event.status);
          if (event.type === 'history') onHistory(event.sessionId, event.otherTab);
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
      return name(this.element.closest('[lang]')?.getAttribute('lang') || undefined);
    } catch {
      return code;
    }
  }

  formatTime(time: number): string {
    const format = (language?: string): string =>
      new Date(time).toLocaleString(language, { dateStyle: 'medium', timeStyle: 'short' });
    try {
      return format(this.element.closest('[lang]')?.getAttribute('lang') || undefined);
    } catch {
      return format();
    }
  }
}

/** @internal */
export async function createPanel(element: AskBookElement, root: ShadowRoot): Promise<Panel> {
  const bridge = new Bridge(element, root);
  await Promise.all([(started ??= start()), bridge.fetchLabels()]);
  // Starting, drawing and opening each get a task of their own, so that none holds up the page.
  await pause();
  const panel = new Panel(bridge);
  bridge.onLabels = () => panel.refresh();
  await pause();
  panel.refresh();
  await pause();
  return panel;
}
