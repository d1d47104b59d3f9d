/** Stands in for the panel while its code downloads: a field that takes typing, and keeps a question that is sent. */
import { CLOSE_ICON, create, icon } from './dom.js';
import type { EarlyLabel } from './locales/english.js';
import { keepPlace } from './place.js';
import { addQuotes, readDraft, writeDraft } from './tab.js';

const [SEND_ICON, STOP_ICON] = ['M12 19V5m-6 6 6-6 6 6', 'M7 7h10v10H7z'];

/** Its parts stand where the panel's will, so that little moves when that comes. */
export const EARLY_STYLES =
  '.early[open]{display:flex;flex-direction:column;position:fixed;inset:0;inset-inline-start:auto;' +
  'z-index:var(--askbook-z-index,300);width:var(--askbook-width,420px);max-width:100%;height:100%;max-height:none;' +
  'margin:0;padding:0;border:0;box-shadow:0 0 0 1px #8883,0 0 28px #0001;overflow-wrap:anywhere;' +
  'background:var(--askbook-background,var(--bg));color:var(--askbook-text,var(--fg));' +
  'font:15px/24px var(--askbook-font,var(--ifm-font-family-base,system-ui))}' +
  '.early:lang(ur){line-height:2.5}' +
  '.early>.header{display:flex;align-items:center;justify-content:space-between;padding:0 10px;padding-inline-start:16px;' +
  'height:var(--ifm-navbar-height,56px);font-weight:600;box-shadow:0 1px #8883}' +
  '.early p{flex:none;margin:16px 16px 0}' +
  '.early .sent{width:fit-content;margin-inline-start:auto;padding:8px 14px;border-radius:16px;background:#8882}' +
  '.early .quoted{padding:0 10px;border-inline-start:3px solid #888;overflow:hidden;white-space:nowrap;' +
  'text-overflow:ellipsis;font-size:13px}' +
  '.early>.waiting{margin-bottom:auto;opacity:.75}' +
  '.early>form{display:flex;margin:12px 16px 32px;padding:7px;border:1px solid #888;border-radius:16px}' +
  '.early textarea{all:unset;flex:1;padding:5px 7px;font-size:16px;white-space:pre-wrap}' +
  '.early button{width:34px;height:34px;padding:8px;border:0;border-radius:10px;background:none;color:inherit;cursor:pointer}' +
  '.early>form>button{background:var(--askbook-accent,var(--ifm-color-primary,#5b6cf0));color:#fff}' +
  '.early svg{display:block;fill:none;stroke:currentColor;stroke-width:2}' +
  '.early [d$=z]{fill:#fff}' +
  '@media(width<800px){.early[open]{width:100%}}';

/** A question, and the parts of the page that it is about. */
interface Question {
  text: string;
  quotes: Range[];
}

const line = (className: string, text: string): HTMLElement => create('p', { className, dir: 'auto' }, text);
const quoteLines = (quotes: Range[]): HTMLElement[] => quotes.map((range) => line('quoted', `${range}`));

const textAt = (node?: Node | null): HTMLElement | null | undefined =>
  (node instanceof Element ? node : node?.parentElement)?.closest('pre,p,li,td,dd,h1,h2,h3,h4');

function makeRoom(width: string, subject?: Range): void {
  keepPlace(subject, () => (document.documentElement.style.paddingInlineEnd = width));
}

export class EarlyPanel {
  readonly field = create('textarea', { rows: 1, dir: 'auto', enterKeyHint: 'send', autocomplete: 'off' });
  readonly dialog = create('dialog', { className: 'early', part: 'panel' });
  /** The questions that wait to be asked. */
  sent: Question[] = [];
  /** What is attached to the next one. */
  quotes: Range[] = [];
  /** Where the focus goes on closing. */
  opener?: Element;
  /** Present while an input method is composing a word, which a change of field would break off. */
  composed?: Promise<unknown>;

  /** The text that the reader came from, unless they came from a control. */
  #place?: HTMLElement | null;
  #title = create('span');
  #close = create('button', { onclick: () => this.close() }, icon(CLOSE_ICON));
  #questions = create('div');
  #quotes = create('div');
  #status = create('p', { dir: 'auto', className: 'waiting' });
  #failure = create('p', { dir: 'auto', role: 'alert' });
  #button = create('button');

  /** `load` is called whenever the reader wants the real panel. */
  constructor(
    private readonly label: (key: EarlyLabel) => string,
    private readonly load: () => void,
  ) {
    const { dialog, field } = this;
    const form = create('form', {}, field, this.#button);
    dialog.append(
      create('div', { className: 'header' }, this.#title, this.#close),
      this.#questions,
      this.#failure,
      this.#status,
      this.#quotes,
      form,
    );
    form.onsubmit = (event) => {
      event.preventDefault();
      if (this.sent.length > 0) this.#takeBack();
      else this.#sendTyped();
      field.focus();
    };
    // The second click of a pair would stop what the first has sent.
    this.#button.onclick = (event) => event.detail < 2;
    dialog.oncancel = () => this.close();
    field.oninput = () => this.#store();
    field.addEventListener('compositionstart', () => {
      this.composed = new Promise((resolve) =>
        field.addEventListener(
          'compositionend',
          () => {
            this.composed = undefined;
            // Korean starts its next syllable with the same key.
            setTimeout(resolve);
          },
          { once: true },
        ),
      );
    });
    // The page sees these keys as coming from `<ask-book>`, and would take them for its hotkeys.
    dialog.onkeyup = dialog.onkeypress = (event) => event.stopPropagation();
    dialog.onkeydown = (event) => {
      event.stopPropagation();
      // Safari ends a composition before the key that ended it, and marks that key by its code alone.
      if (event.isComposing || event.keyCode === 229) return;
      if (event.key === 'Escape') this.close();
      if (event.key !== 'Enter' || event.shiftKey || event.target !== field) return;
      event.preventDefault();
      if (this.sent.length === 0) this.#sendTyped();
    };
    field.value = readDraft();
    // Until then the panel may come, which reads the ranges better.
    addEventListener('pagehide', () => {
      if (!dialog.isConnected) return;
      addQuotes([...this.sent.splice(0).flatMap(({ quotes }) => quotes), ...this.quotes.splice(0)]);
    });
    addEventListener('pageshow', ({ persisted }) => {
      if (!persisted || !dialog.isConnected) return;
      field.value = readDraft();
      this.#draw(this.#failure.textContent!);
    });
  }

  /** Opens it, about a part of the page if one is given. */
  open(quote?: Range): void {
    const { dialog } = this;
    const root = dialog.getRootNode() as ShadowRoot;
    const isSheet = innerWidth < 800;
    if (quote) this.quotes.push(quote);
    if (!dialog.open) {
      const focused = root.activeElement ?? document.activeElement ?? undefined;
      this.#place = textAt(quote?.startContainer ?? (focused === document.body ? getSelection()?.anchorNode : null));
      this.opener = this.#place ?? focused;
      dialog[isSheet ? 'showModal' : 'show']();
      if (!isSheet && !root.host.hasAttribute('overlay')) makeRoom(`${dialog.offsetWidth}px`, quote);
    }
    this.field.focus();
    this.#wait();
  }

  close(): void {
    const place = this.dialog.matches(':focus-within') && this.#place;
    if (this.dialog.open) makeRoom('');
    this.dialog.close();
    if (!place) return;
    // The browser returns the focus only to a control, and Tab would start again from the end of the page.
    if (place.tabIndex < 0) place.tabIndex = -1;
    place.focus({ preventScroll: true });
  }

  /** Adds a question to the field, below anything else that is there. */
  setDraft(text: string): void {
    const { field } = this;
    if (!`\n${field.value}\n`.includes(`\n${text}\n`)) field.value = [field.value, text].filter(Boolean).join('\n');
    this.#store();
  }

  /** Keeps a question, to be asked when the panel comes. */
  send(text: string, quotes: Range[] = []): void {
    this.sent.push({ text, quotes });
    this.#wait();
  }

  /** Says why the panel did not come. Sending tries again. */
  fail(message: string): void {
    this.#takeBack(message);
  }

  #sendTyped(): void {
    const text = this.field.value.trim();
    this.field.value = '';
    if (text) this.send(text, this.quotes.splice(0));
    else this.#wait();
  }

  #wait(): void {
    this.#draw('');
    this.load();
  }

  #takeBack(failure = ''): void {
    this.field.value = this.#draft();
    this.quotes.unshift(...this.sent.splice(0).flatMap(({ quotes }) => quotes));
    this.#draw(failure);
  }

  #draft(): string {
    return [...this.sent.map(({ text }) => text), this.field.value].filter(Boolean).join('\n');
  }

  #store(): void {
    writeDraft(this.#draft());
  }

  #draw(failure: string): void {
    const { label, field, sent } = this;
    const isBusy = sent.length > 0;
    this.dialog.ariaLabel = this.#title.textContent = label('title');
    this.#close.ariaLabel = label('close');
    this.#questions.replaceChildren(...sent.flatMap(({ text, quotes }) => [...quoteLines(quotes), line('sent', text)]));
    this.#quotes.replaceChildren(...quoteLines(this.quotes));
    this.#status.textContent = failure ? '' : label('loadingBook');
    this.#failure.textContent = failure;
    this.#button.ariaLabel = label(isBusy ? 'stop' : 'send');
    this.#button.replaceChildren(icon(isBusy ? STOP_ICON : SEND_ICON));
    field.ariaLabel = label('question');
    field.placeholder = label('placeholder');
    this.#store();
  }
}
