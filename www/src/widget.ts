/**
 * Defines `<ask-book>`. This file is all that a page pays for until a reader shows interest,
 * so it draws only the launcher, the button on code blocks, and a stand-in for the panel.
 */
import { fetchWasm, retriable } from './code.js';
import type { Turn } from './types/history.js';
import type { AskBookElement, ElementAskOptions, StudyAction, StudyOptions } from './types/widget.js';
import type { Panel } from './wasm/widget.js';
import { closeOnBack } from './widget/back.js';
import { CodeButton, contentsOf } from './widget/code-button.js';
import { BOOK_ICON, create, icon, styleSheet } from './widget/dom.js';
import { EARLY_STYLES, EarlyPanel } from './widget/early-panel.js';
import type { PanelOwner } from './widget/hooks.js';
import { EARLY_LABELS, type EarlyLabel } from './widget/locales/english.js';
import { returnToPlaces } from './widget/place.js';

export type { AskBookElement, AskBookEventMap, ElementAskOptions, StudyAction, StudyOptions } from './types/widget.js';

// The corner belongs to the page's back-to-top button, so the launcher stands beside it. On a narrow page text fills
// the width, so it is a tab as thin as the margin, with a wider target for a finger. Its layer is under those of menus.
// A round button would lie on that text wherever it stood, and one that hides on scrolling cannot be found.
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
  '.base>p{max-width:220px;padding:12px 16px;font-weight:400;line-height:1.4;translate:0 -52px}' +
  '.base>.on-code{padding:0 10px;font-size:12px;line-height:26px;white-space:nowrap;' +
  'translate:-100%}' +
  '@media(width<997px){.base{--x:0px;--y:96px}.base>p{translate:none;margin:0 24px}' +
  '.base>.launcher{padding:12px 0;border:0;border-radius:0;border-start-start-radius:8px;border-end-start-radius:8px;' +
  'background:var(--askbook-accent,var(--ifm-color-primary,#5b6cf0));color:#fff;font-size:11px;line-height:15px;box-shadow:none}' +
  '@supports(color:oklch(from red l c h)){.base>.launcher{' +
  'background:oklch(from var(--askbook-accent,var(--ifm-color-primary,#5b6cf0)) min(l,.5) c h)}}' +
  '.launcher svg{width:13px;margin:12px 1px;stroke:#fff}.launcher span{writing-mode:vertical-rl;white-space:nowrap}' +
  // Nastaliq is too tall for it, so Urdu has the icon alone.
  '.launcher:not(:lang(ur)) svg{display:none}.launcher:lang(ur){gap:0}.launcher:lang(ur) span{font-size:0;line-height:0}' +
  '.launcher:after{content:"";position:absolute;inset:0;inset-inline-start:-15px}}' +
  '[hidden],.base>:empty,.early>[role]:empty,:host(:is([open],[launcher=none])) .launcher{display:none!important}' +
  '@media print{div{display:none}}';

const PROPERTIES = ['options', 'labels', 'suggestions', 'reader'] as const;

type Action = (panel: Panel) => void;

const importPanel = retriable(() => import('./widget/panel.js'));

async function loadPanel(element: AskBookElement, root: ShadowRoot, opensBook: boolean): Promise<Panel> {
  // The wasm starts beside its scripts, and not two round trips after them.
  const wasm = fetchWasm(new URL('./wasm/widget_bg.wasm', import.meta.url));
  wasm.catch(() => {});
  return (await importPanel()).createPanel(element, root, wasm, opensBook);
}

/** What the shortcut asks about: the selection, or else the code block that has the focus. */
function subjectOf(focused: Element): Range | undefined {
  const selection = getSelection();
  if (selection && !selection.isCollapsed) return selection.getRangeAt(0).cloneRange();
  const code = focused.closest('pre');
  return code ? contentsOf(code) : undefined;
}

function define(): void {
  class AskBook extends HTMLElement implements PanelOwner {
    // The panel watches the others, once it has loaded.
    static observedAttributes = ['theme'];

    declare options?: AskBookElement['options'];
    declare labels?: AskBookElement['labels'];
    declare suggestions?: AskBookElement['suggestions'];
    declare reader?: AskBookElement['reader'];

    _panel?: Panel;

    #root = this.attachShadow({ mode: 'open' });
    #launcher = create(
      'button',
      { className: 'launcher', part: 'launcher', ariaHasPopup: 'dialog' },
      icon(BOOK_ICON),
      create('span'),
    );
    #code = new CodeButton(this, (code) => this.#open(code));
    #failure = create('p', { role: 'alert' });
    #base = create('div', { className: 'base' }, this.#launcher, this.#code.button, this.#failure);
    #language = '';
    #shipped?: Record<string, string>;
    #loading?: Promise<Panel>;
    #early?: EarlyPanel;
    #connection?: AbortController;
    #theme = new MutationObserver(() => this.#paint());

    constructor() {
      super();
      this.#root.adoptedStyleSheets = [styleSheet(STYLES + EARLY_STYLES)];
      this.#root.append(this.#base);

      for (const button of [this.#launcher, this.#code.button]) button.onpointerenter = button.onfocus = this.#prefetch;
      this.#launcher.onclick = () => this.#open();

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
      on('click', this.#onClick);
      this.#code.listen(options);
      closeOnBack(this.#root, options.signal);
      returnToPlaces(options.signal);
      on('transitionend', ({ target }) => (target as Node).contains(this) && this.#paint());
      matchMedia('(prefers-color-scheme:dark)').addEventListener('change', () => this.#paint(), options);
      for (const element of [document.documentElement, document.body]) {
        if (element) this.#theme.observe(element, { attributes: true });
      }
      this.attributeChangedCallback();
      this.#takeLinkedQuestion();
      try {
        // The panel picks up the note left before a page load, a temporary chat, and a chapter that was open here.
        const wasReading = sessionStorage['askbook:reading'] === JSON.stringify(location.pathname);
        if (sessionStorage['askbook:resume'] || sessionStorage['askbook:temporary'] || wasReading) {
          this._load().catch((error) => this.#fail(error));
        }
      } catch {
        // Storage is blocked, so there is no note.
      }
    }

    disconnectedCallback(): void {
      this.#connection?.abort();
      this.#theme.disconnect();
      this.#early?.close();
      this.attributeChangedCallback();
    }

    attributeChangedCallback(): void {
      this.#launcher.lastChild!.textContent = this.#label('launcher');
      this.#code.button.textContent = this.#label('askAboutCode');
      this.#paint();
      this.#ifLoaded((panel) => panel.refresh());
    }

    async open(): Promise<void> {
      this.#open();
      await this._load();
    }

    close(): void {
      this.#early?.close();
      this.#ifLoaded((panel) => panel.close());
    }

    async ask(question: string, options?: ElementAskOptions): Promise<Turn> {
      this.#open();
      return (await this._load()).ask(`${question ?? ''}`, options);
    }

    // One method serves all three actions, since `HTMLElement` already has a property `translate`.
    async study(action: StudyAction, options?: StudyOptions): Promise<void> {
      this.#open();
      (await this._load()).study(action, options);
    }

    _send(question: string): void {
      this.#open();
      this.#early?.send(question);
      this.#ifLoaded((panel) => panel.send(question));
    }

    #label = (key: EarlyLabel): string => this.labels?.[key] || this.#shipped?.[key] || EARLY_LABELS[key];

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

    _load(opensBook = false): Promise<Panel> {
      return (this.#loading ??= loadPanel(this, this.#root, opensBook).then(
        async (panel) => {
          // The panel takes the focus as it opens, so it waits for a reader who is searching or composing a word.
          const search = this.#early && this.#root.querySelector('.search[open]');
          if (search) await new Promise((resolve) => search.addEventListener('close', resolve));
          while (this.#early?.composed) await this.#early.composed;
          this.#takeOver(panel);
          return panel;
        },
        (error: unknown) => {
          this.#loading = undefined;
          if (this.#early) this.#fail(error);
          throw error;
        },
      ));
    }

    #prefetch = (): void =>
      void this._load(true).then(
        (panel) => panel.prefetch(),
        () => {},
      );

    /** It waits for a microtask, since the page may call while the panel is firing an event. */
    #ifLoaded(action: Action): void {
      if (this._panel) void this.#loading!.then(action);
    }

    /** A link with `?ask=` opens the chat with that question in the field. */
    #takeLinkedQuestion(): void {
      const url = new URL(location.href);
      const question = url.searchParams.get('ask');
      if (question === null) return;
      url.searchParams.delete('ask');
      history.replaceState(history.state, '', url);
      this.#open();
      this.#early?.setDraft(question);
      this.#ifLoaded((panel) => panel.setDraft(question));
    }

    /** Opens the panel or, until that has loaded, its stand-in. `quote` is attached to the next question. */
    #open(quote?: Range): void {
      this.#failure.textContent = '';
      if (this._panel) return this.#ifLoaded((panel) => panel.open(quote));
      if (!this.#early) {
        this.#early = new EarlyPanel(this.#label, this.#prefetch);
        this.#base.after(create('div', {}, this.#early.dialog));
      }
      this.#early.open(quote);
    }

    #takeOver(panel: Panel): void {
      const early = this.#early;
      this._panel = panel;
      this.#early = undefined;
      panel.refresh();
      if (!early) return;
      const isOpen = early.dialog.open;
      // In this order the focus goes to nothing on its way to the panel's field, and a phone's keyboard stays up.
      early.dialog.parentElement!.remove();
      early.close();
      if (isOpen) panel.open();
      for (const { text, quotes } of early.sent) panel.sendEarly(text, quotes);
      panel.takeOver(early.field, early.quotes, early.opener);
    }

    #fail(error: unknown): void {
      const message = (error as { label?: string }).label ?? this.#label('loadFailed');
      this.#early?.fail(message);
      if (!this.#early?.dialog.open) this.#failure.textContent = message;
      this.dispatchEvent(new CustomEvent('askbook:error', { bubbles: true, composed: true, detail: { error } }));
    }

    /** A button of the page may open the chat, or start an action. The second click of a pair would start it twice. */
    #onClick = ({ target, detail }: MouseEvent): void => {
      const data = (target as Element).closest?.<HTMLElement>('[data-askbook-open],[data-askbook-study]')?.dataset;
      if (!data || detail > 1) return;
      const { askbookStudy: action, askbookPage: page, askbookLanguage: language } = data;
      if (action) this.study(action as StudyAction, { page, language }).catch(console.error);
      else this.#open();
    };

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
        if (target.closest('.early,.panel')?.getRootNode() === this.#root) this.close();
        else if (target === this.#code.button) target.click();
        else this.#open(subjectOf(target));
      }
    };
  }
  customElements.define('ask-book', AskBook);
}

// There is no registry in server rendering.
if (globalThis.customElements && !customElements.get('ask-book')) define();
