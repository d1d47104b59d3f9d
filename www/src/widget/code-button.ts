/** "Ask about code". One button floats over whichever block is pointed at, so nothing is put into the page. */
import { create } from './dom.js';

export function contentsOf(element: Element): Range {
  const range = new Range();
  range.selectNodeContents(element);
  return range;
}

export class CodeButton {
  // It is reached from its block, and not from the end of the page, where it stands.
  readonly button = create('button', { className: 'on-code', part: 'code-button', hidden: true, tabIndex: -1 });
  #block?: HTMLElement;

  constructor(
    private readonly host: Element,
    ask: (code: Range) => void,
  ) {
    this.button.onclick = () => {
      this.button.hidden = true;
      ask(contentsOf(this.#block!));
    };
  }

  listen(options: AddEventListenerOptions): void {
    // Not `focusin`, which a tap also fires, before its click.
    for (const type of ['pointerover', 'keyup', 'click']) document.addEventListener(type, this.#onPoint, options);
    document.addEventListener('scroll', () => this.#place(), options);
    document.addEventListener('keydown', this.#onKey, options);
  }

  #isInBook = (block: Element): boolean => !!block.closest(this.host.getAttribute('content') ?? '*');

  #onPoint = (event: Event): void => {
    // Under a finger that is down, or a selection that is being dragged, the button would get in the way.
    if ((event as MouseEvent).buttons || event.composedPath()[0] === this.button) return;
    if (event.type === 'pointerover' && this.button.matches(':focus-visible')) return;
    const block = (event.target as Element).closest?.('pre');
    this.#block = block && this.#isInBook(block) ? block : undefined;
    this.#place();
  };

  /** Tab stops at each block, then at the button, and goes on from the block. */
  #onKey = (event: KeyboardEvent): void => {
    if (event.key !== 'Tab') return;
    for (const block of document.querySelectorAll<HTMLElement>('pre:not([tabindex])')) {
      if (this.#isInBook(block)) block.tabIndex = 0;
    }
    if (event.composedPath()[0] === this.button) {
      this.#block?.focus({ preventScroll: true });
      if (event.shiftKey) event.preventDefault();
    } else if (!event.shiftKey && (event.target as Element).matches?.('pre')) {
      this.#onPoint(event);
      if (this.button.hidden) return;
      event.preventDefault();
      this.button.focus();
    }
  };

  #place(): void {
    const box = this.#block?.getBoundingClientRect();
    this.button.hidden = !box?.height;
    if (!box) return;
    // It hangs under the block, clear of a copy button in the top corner, unless the block runs off the screen.
    const top = Math.min(box.bottom - 4, Math.max(box.top + 64, innerHeight - 36));
    this.button.style.inset = `${top}px auto auto ${box.right - 8}px`;
  }
}
