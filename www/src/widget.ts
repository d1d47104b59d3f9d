/**
 * Defines `<ask-book>`. This file is all that a page pays for until a reader shows interest,
 * so it imports nothing and draws only the launcher and the button on code blocks.
 */
import type { Turn } from './types/history.js';
import type { AskBookElement } from './types/widget.js';
import type { PanelOwner } from './widget/hooks.js';
import type { Panel } from './wasm/widget.js';

export type { AskBookElement, AskBookEventMap } from './types/widget.js';

/** The labels that are needed before the panel is, as crates/widget/labels.json has them. */
const LABELS = {
  launcher: 'Ask the book',
  askAboutCode: 'Ask about code',
  loadFailed: 'The chat could not be loaded. Check your connection and try again.',
};

// The corner belongs to the page's back-to-top button, so the launcher stands beside it, or on a narrow page above it.
// Its layer is under those of menus.
const STYLES =
  ':host{display:contents}' +
  '.base{color:color-mix(in lab,currentColor,currentColor)}' +
  '.base>*{position:fixed;z-index:var(--askbook-z-index,99);margin:0;padding:0 16px;' +
  'border:1px solid #8885;border-radius:var(--askbook-radius,22px);box-shadow:0 4px 16px #0002;' +
  'background:var(--askbook-background,var(--bg));color:var(--askbook-text,var(--fg));' +
  'font:600 14px/42px var(--askbook-font,var(--ifm-font-family-base,system-ui));cursor:pointer;' +
  'user-select:none}' +
  ':host>div{--bg:#fff;--fg:#1c1e21}' +
  'div.dark,.dark~div{--bg:var(--ifm-background-surface-color,#202124);--fg:#e8eaed}' +
  '.launcher,.base>p{bottom:var(--askbook-launcher-bottom,var(--y,24px));' +
  'inset-inline-end:var(--askbook-launcher-end,var(--x,84px))}' +
  '.launcher{display:flex;align-items:center;gap:8px}' +
  '.launcher svg{width:18px;fill:none;stroke:var(--askbook-accent,var(--ifm-color-primary,#5b6cf0));' +
  'stroke-width:2;stroke-linejoin:round}' +
  '.base>[aria-busy]{cursor:progress;opacity:.7}' +
  '.base>p{max-width:220px;padding:12px 16px;font-weight:400;line-height:1.4;translate:0 -52px}' +
  '.base>.on-code{padding:0 10px;font-size:12px;line-height:26px;white-space:nowrap;' +
  'translate:-100%}' +
  '@media(width<997px){.base{--x:8px;--y:76px}.base>.launcher{gap:0;padding:0 12px;font-size:0}}' +
  '[hidden],.base>:empty,:host(:is([open],[launcher=none])) .launcher{display:none!important}' +
  '@media print{div{display:none}}';

const BOOK_ICON = 'M12 7Q9 4 3 4v13q6 0 9 3 3-3 9-3V4q-6 0-9 3v13';
const PROPERTIES = ['options', 'labels', 'suggestions'] as const;

let failedImport: string | undefined;

function loadPanel(element: AskBookElement, root: ShadowRoot): Promise<Panel> {
  // The wasm starts beside its scripts, and not two round trips after them.
  const wasm = fetch(new URL('./wasm/widget_bg.wasm', import.meta.url)).catch(() => {});
  // Browsers may remember that a module failed, so a second try needs a new address.
  const scripts: Promise<typeof import('./widget/panel.js')> = failedImport
    ? import(/* webpackIgnore: true */ /* @vite-ignore */ `${failedImport}?${Date.now()}`)
    : import('./widget/panel.js');
  return scripts.then(
    (module) => module.createPanel(element, root, wasm),
    (error) => {
      failedImport = /imported module: (http[^\s?]+)/.exec(error)?.[1];
      throw error;
    },
  );
}

function add(parent: Node, tag: string, className = '', part = ''): HTMLElement {
  return parent.appendChild(Object.assign(document.createElement(tag), { className, part }));
}

function define(): void {
  class AskBook extends HTMLElement implements PanelOwner {
    // The panel watches the others, once it has loaded.
    static observedAttributes = ['theme'];

    declare options?: AskBookElement['options'];
    declare labels?: AskBookElement['labels'];
    declare suggestions?: AskBookElement['suggestions'];

    #root = this.attachShadow({ mode: 'open' });
    #base = add(this.#root, 'div', 'base');
    #launcher = add(this.#base, 'button', 'launcher', 'launcher');
    #codeButton = add(this.#base, 'button', 'on-code', 'code-button');
    #failure = add(this.#base, 'p');
    #code?: Element;
    #language = '';
    #shipped?: Record<string, string>;
    #panel?: Promise<Panel>;
    #connection?: AbortController;
    #theme = new MutationObserver(() => this.#paint());

    constructor() {
      super();
      const sheet = new CSSStyleSheet();
      sheet.replaceSync(STYLES);
      this.#root.adoptedStyleSheets = [sheet];

      const [svg, path] = ['svg', 'path'].map((tag) => document.createElementNS('http://www.w3.org/2000/svg', tag));
      svg!.setAttribute('viewBox', '0 0 24 24');
      svg!.appendChild(path!).setAttribute('d', BOOK_ICON);
      this.#launcher.append(svg!, '');
      this.#launcher.ariaHasPopup = 'dialog';
      this.#failure.role = 'alert';
      this.#codeButton.hidden = true;

      for (const button of [this.#launcher, this.#codeButton]) button.onpointerenter = button.onfocus = this.#prefetch;
      this.#launcher.onclick = () => this.#act((panel) => panel.open());
      this.#codeButton.onclick = () => {
        const code = this.#code!;
        this.#codeButton.hidden = true;
        this.#act((panel) => panel.askAboutCode(code));
      };

      // Defined on the instance, these also take over values that were set before the element was upgraded.
      for (const name of PROPERTIES) {
        let value = this[name];
        Object.defineProperty(this, name, {
          get: () => value,
          set: (next: typeof value) => {
            value = next;
            this.attributeChangedCallback();
          },
        });
      }
    }

    connectedCallback(): void {
      const options = { signal: (this.#connection = new AbortController()).signal, capture: true };
      const on = <Type extends keyof DocumentEventMap>(type: Type, handle: (event: DocumentEventMap[Type]) => void) =>
        document.addEventListener(type, handle, options);
      on('selectionchange', () => getSelection()?.isCollapsed || this.#prefetch());
      on('keydown', this.#onKey);
      on('pointerover', this.#onPoint);
      // Not `focusin`, which a tap also fires, before its click.
      on('keyup', this.#onPoint);
      on('click', this.#onPoint);
      on('scroll', () => this.#placeCodeButton());
      on('transitionend', ({ target }) => (target as Node).contains(this) && this.#paint());
      matchMedia('(prefers-color-scheme:dark)').addEventListener('change', () => this.#paint(), options);
      for (const element of [document.documentElement, document.body]) {
        if (element) this.#theme.observe(element, { attributes: true });
      }
      this.attributeChangedCallback();
      try {
        // The panel picks up a question in the link, the note that it left before a page load, and a temporary chat.
        if (
          /[?&]ask=/.test(location.search) ||
          sessionStorage['askbook:resume'] ||
          sessionStorage['askbook:temporary']
        ) {
          this.#act(() => {});
        }
      } catch {
        // Storage is blocked, so there is no note.
      }
    }

    disconnectedCallback(): void {
      this.#connection?.abort();
      this.#theme.disconnect();
      this.attributeChangedCallback();
    }

    attributeChangedCallback(): void {
      this.#launcher.lastChild!.textContent = this.#label('launcher');
      this.#codeButton.textContent = this.#label('askAboutCode');
      this.#paint();
      this.#ifLoaded((panel) => panel.refresh());
    }

    async open(): Promise<void> {
      (await this._need()).open();
    }

    close(): void {
      this.#ifLoaded((panel) => panel.close());
    }

    async ask(question: string, options?: { selectedText?: string }): Promise<Turn> {
      return (await this._need()).ask(`${question ?? ''}`, options?.selectedText?.toString());
    }

    #label(key: keyof typeof LABELS): string {
      return this.labels?.[key] || this.#shipped?.[key] || LABELS[key];
    }

    /** Light text means a dark page, however the page switches its theme. */
    #paint(): void {
      const theme = this.getAttribute('theme');
      const lightness = parseFloat(getComputedStyle(this.#base).color.slice(4));
      const dark = theme ? theme === 'dark' : lightness > 55 || !!this.closest('[data-theme=dark],html.dark');
      this.#base.classList.toggle('dark', dark);
      void this.#translate().catch(() => {});
    }

    /** A site that gives `loadFailed` has given all the early labels, as the Docusaurus plugin does. */
    async #translate(): Promise<void> {
      const language = this.closest<HTMLElement>('[lang]')?.lang.replace(/^en\b.*/i, '') ?? '';
      if (language === this.#language || this.labels?.loadFailed) return;
      this.#language = language;
      this.#shipped = await (await import('./widget/language.js')).shippedLabels(language);
      this.attributeChangedCallback();
    }

    _load(): Promise<Panel> {
      return (this.#panel ??= loadPanel(this, this.#root).catch((error: unknown) => {
        this.#panel = undefined;
        throw error;
      }));
    }

    #prefetch = (): void => void this._load().catch(() => {});

    #ifLoaded(action: (panel: Panel) => void): void {
      void this.#panel?.then(action, () => {});
    }

    /** Loads the panel for a reader who is waiting for it, and tells them if that fails. */
    async _need(): Promise<Panel> {
      this.#failure.textContent = '';
      this.#launcher.ariaBusy = 'true';
      try {
        return await this._load();
      } catch (error) {
        this.#failure.textContent = (error as { label?: string }).label ?? this.#label('loadFailed');
        this.dispatchEvent(new CustomEvent('askbook:error', { bubbles: true, composed: true, detail: { error } }));
        throw error;
      } finally {
        this.#launcher.ariaBusy = null;
      }
    }

    #act(action: (panel: Panel) => void): void {
      this._need().then(action, () => {});
    }

    #onKey = (event: KeyboardEvent): void => {
      if (event.key === 'Escape') this.#failure.textContent = '';
      const keys = (this.getAttribute('shortcut') ?? 'mod+i').toLowerCase().split('+');
      const key = keys.pop()!;
      const matches =
        // On a keyboard for another script, the letter's place stands in for the letter.
        (event.key?.toLowerCase() === key || (event.key > '~' && event.code.toLowerCase() === `key${key}`)) &&
        keys.includes('mod') === (event.ctrlKey || event.metaKey) &&
        keys.includes('alt') === event.altKey &&
        keys.includes('shift') === event.shiftKey;
      const target = event.composedPath()[0] as HTMLElement;
      // Editors have their own uses for chords, and any field for plain keys.
      if (matches && !target.isContentEditable && (/mod|alt/.test(`${keys}`) || !target.matches('input,textarea'))) {
        event.preventDefault();
        this.#act((panel) => panel.shortcut());
      }
    };

    #onPoint = (event: Event): void => {
      // Under a finger that is down, or a selection that is being dragged, the button would get in the way.
      if ((event as MouseEvent).buttons || event.composedPath()[0] === this.#codeButton) return;
      const code = (event.target as Element).closest?.('pre');
      this.#code = code?.closest(this.getAttribute('content') ?? '*') ? code : undefined;
      this.#placeCodeButton();
    };

    /** One button floats over whichever block is pointed at, so the page's own DOM is never changed. */
    #placeCodeButton(): void {
      const box = this.#code?.getBoundingClientRect();
      this.#codeButton.hidden = !box?.height;
      if (!box) return;
      // It hangs under the block, clear of a copy button in the top corner, unless the block runs off the screen.
      const top = Math.min(box.bottom - 4, Math.max(box.top + 64, innerHeight - 36));
      this.#codeButton.style.inset = `${top}px auto auto ${box.right - 8}px`;
    }
  }
  customElements.define('ask-book', AskBook);
}

// There is no registry in server rendering.
if (globalThis.customElements && !customElements.get('ask-book')) define();
