/**
 * Defines `<ask-book-search>`, the button that opens the search box of the page's `<ask-book>`.
 * The dialog and its field are made here, so that they take the reader's first letters while the rest loads.
 */
import { fetchWasm, retriable } from './code.js';
import type { SearchBox } from './search/box.js';
import { create, icon, styleSheet } from './widget/dom.js';
import type { PanelOwner } from './widget/hooks.js';
import { SEARCH_FAILURE } from './widget/locales/english.js';

declare global {
  interface HTMLElementTagNameMap {
    /** Its `label` attribute replaces "Search the book". */
    'ask-book-search': HTMLElement;
  }
}

const BUTTON_STYLES =
  ':host{display:inline-block;width:200px;height:36px;container-type:inline-size}' +
  'button{display:flex;align-items:center;gap:8px;width:100%;height:100%;padding:0 10px;border:0;' +
  'border-radius:18px;background:#8882;color:inherit;font:inherit;font-size:14px;cursor:pointer}' +
  'svg{flex:none;width:19px;fill:none;stroke:currentColor;stroke-width:2}' +
  'span{flex:1;overflow:hidden;text-align:start;text-overflow:ellipsis;white-space:nowrap}' +
  'kbd{font:inherit;font-size:11px;opacity:.8}' +
  '@media(pointer:coarse){kbd{display:none}}' +
  '@container(width<120px){span,kbd{display:none}}';

const DIALOG_STYLES =
  '.search[open]{display:flex;flex-direction:column;width:min(640px,100% - 16px);max-width:none;max-height:80dvh;' +
  'margin:min(10vh,4vw) auto;padding:0;overflow:hidden;border:1px solid #8885;border-radius:var(--askbook-radius,12px);' +
  'background:var(--askbook-background,var(--bg));color:var(--askbook-text,var(--fg))}' +
  '.search::backdrop{background:#0007}' +
  '.search>input{all:unset;padding:16px;padding-inline:18px 52px;border-bottom:2px solid #8883;' +
  'font:17px var(--askbook-font,var(--ifm-font-family-base,system-ui))}' +
  '.search>p{margin:16px 18px}' +
  '.search>[data-waiting]{animation:wait .7s .3s infinite alternate}' +
  '@keyframes wait{to{border-color:currentColor}}';

const FAILURE = 'error.wasm_unavailable';

let shipped: Record<string, string> = {};
let failure: HTMLElement | undefined;
let label = 'Search the book';
let dialog: HTMLDialogElement | undefined;
let wasm: Promise<WebAssembly.Module> | undefined;
const boxes = new WeakMap<HTMLDialogElement, SearchBox>();

const owner = (): PanelOwner => document.querySelector('ask-book') as PanelOwner;
const importBox = retriable(() => import('./search/box.js'));

/** Downloads the box's wasm, once. */
function loadWasm(): Promise<WebAssembly.Module> {
  wasm ??= fetchWasm(new URL('./wasm/search_bg.wasm', import.meta.url));
  wasm.catch(() => (wasm = undefined));
  return wasm;
}

/** Starts the wasm beside the scripts, and not a round trip after them. */
function loadBox(): ReturnType<typeof importBox> {
  void loadWasm();
  return importBox();
}

function createDialog(root: ShadowRoot): HTMLDialogElement {
  const made = root.appendChild(create('div')).appendChild(create('dialog', { className: 'search' }));
  const asTyped = { autocapitalize: 'off', spellcheck: false } as const;
  const combobox = { role: 'combobox', ariaExpanded: 'false', inputMode: 'search' };
  made.appendChild(create('input', { ...asTyped, ...combobox })).dataset.waiting = '';
  made.part = 'search';
  made.onmousedown = ({ target }) => target === made && made.close();
  made.onkeydown = made.onkeyup = (event) => event.stopPropagation();
  root.adoptedStyleSheets.push(styleSheet(DIALOG_STYLES));
  return made;
}

async function open(): Promise<void> {
  // A framework may add the element only once it has started.
  for (let frames = 0; !owner()?.shadowRoot; frames++) {
    if (frames > 600) throw new Error('The page has no <ask-book>.');
    await new Promise(requestAnimationFrame);
  }
  const root = owner().shadowRoot!;
  const shown = (dialog = root.contains(dialog ?? null) ? dialog! : createDialog(root));
  const field = shown.firstChild as HTMLInputElement;
  shown.ariaLabel = field.ariaLabel = field.placeholder = label;
  shown.showModal();
  field.select();
  await fill(shown, field);
}

/** Has the box's code take the dialog over. If that does not come, the reader is told, and typing tries again. */
async function fill(shown: HTMLDialogElement, field: HTMLInputElement): Promise<void> {
  try {
    const { SearchBox } = await loadBox();
    failure?.remove();
    if (!boxes.has(shown)) boxes.set(shown, new SearchBox(owner(), shown, field, loadWasm));
    boxes.get(shown)!.open();
  } catch (error) {
    failure ??= create('p', { role: 'alert', dir: 'auto' });
    shown.appendChild(failure).textContent = owner().labels?.[FAILURE] ?? shipped[FAILURE] ?? SEARCH_FAILURE;
    field.oninput = () => fill(shown, field);
    field.removeAttribute('data-waiting');
    owner().dispatchEvent(new CustomEvent('askbook:error', { bubbles: true, composed: true, detail: { error } }));
  }
}

function onKey(event: KeyboardEvent): void {
  const { key } = event;
  const target = event.composedPath()[0] as HTMLElement;
  const isChord = event.ctrlKey || event.metaKey;
  if (target === dialog?.firstChild && (!isChord || key === 'Enter')) {
    if (key === 'Enter' && !event.isComposing) target.dataset.entered = isChord ? 'new-tab' : 'here';
    else delete target.dataset.entered;
    // The page sees these keys as coming from `<ask-book>`, and would take them for its hotkeys.
    if (key?.length < 2) event.stopImmediatePropagation();
  }
  // On a keyboard for another script, the letter's place stands in for the letter.
  const isK = /^k$/i.test(key) || (key > '~' && event.code === 'KeyK');
  const matches = isChord
    ? isK && !event.shiftKey && !event.altKey
    : key === '/' && !target.matches('input,textarea,select');
  if (!matches || target.isContentEditable || !document.querySelector('ask-book-search')) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  if (dialog?.open) dialog.close();
  else void open();
}

function define(): void {
  class AskBookSearch extends HTMLElement {
    #name = create('span');
    #button = create('button', { ariaHasPopup: 'dialog', ariaKeyShortcuts: 'Control+K Meta+K /', onclick: open });

    constructor() {
      super();
      const keys = create('kbd', {
        ariaHidden: 'true',
        textContent: /Mac|iP/.test(navigator.platform) ? '⌘K' : 'Ctrl K',
      });
      this.#button.append(icon('m21 21-5-5a7.3 7.3 0 1 0-.1.1'), this.#name, keys);
      this.#button.part = 'button';
      this.#button.onpointerenter = this.#button.onfocus = () => loadBox().catch(() => {});
      this.attachShadow({ mode: 'open' }).append(this.#button);
      this.shadowRoot!.adoptedStyleSheets = [styleSheet(BUTTON_STYLES)];
    }

    async connectedCallback(): Promise<void> {
      const language = this.closest<HTMLElement>('[lang]')?.lang.replace(/^en\b.*/i, '');
      const translated = async () =>
        (shipped = await (await import('./widget/language.js')).shippedLabels(language!)).searchBook;
      label =
        this.getAttribute('label') ||
        owner()?.labels?.searchBook ||
        (language && (await translated().catch(() => ''))) ||
        label;
      this.#button.ariaLabel = this.#name.textContent = label;
    }
  }
  customElements.define('ask-book-search', AskBookSearch);
  addEventListener('keydown', onKey, true);
}

// There is no registry in server rendering.
if (globalThis.customElements && !customElements.get('ask-book-search')) define();
