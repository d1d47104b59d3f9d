/** Tells the author of searches that found nothing, and tells the reader so. */
import { sendReport } from '../client/reports.js';
import { REPORT_LIMITS } from '../protocol/tables.js';
import { namedOptions } from '../widget/attributes.js';
import { create } from '../widget/dom.js';
import type { PanelOwner } from '../widget/hooks.js';
import { hostOf, mayReport, noticeSeen, shares, toggleSharing } from '../widget/sharing.js';
import { isTemporary } from '../widget/tab.js';

/** Text that the reader changes sooner was a slip of the finger. */
const MEANT_MS = 1000;

/** @internal */
export class SearchReports {
  readonly #words = create('span');
  readonly #toggle = create('button');
  readonly notice = create('p', { className: 'search-notice', dir: 'auto' }, this.#words, ' ', this.#toggle);
  /** The search on show, if it found nothing. */
  #unfound?: { text: string; at: number };

  constructor(
    private readonly element: PanelOwner,
    private readonly label: (key: string, values?: Record<string, string>) => string,
  ) {
    this.notice.part = 'sharing';
    this.#toggle.onclick = () => {
      toggleSharing(element);
      element._panel?.refresh();
      this.draw();
    };
    void noticeSeen(element);
  }

  get #target() {
    return isTemporary() || this.element._panel?.isTemporary() ? undefined : namedOptions(this.element).report;
  }

  draw(): void {
    this.notice.hidden = !this.#target;
    this.#words.textContent = this.label(shares(this.element) ? 'sharingSearches' : 'sharingOff', {
      host: hostOf(this.#target),
    });
    this.#toggle.textContent = this.label(shares(this.element) ? 'stopSharing' : 'startSharing');
  }

  /** Hears what each text found. One that is typed further is not yet a search. */
  note(text: string, foundNothing: boolean): void {
    const last = this.#unfound;
    if (last?.text === text) return;
    if (last && !text.startsWith(last.text) && Date.now() - last.at >= MEANT_MS) this.send();
    this.#unfound = foundNothing && text ? { text, at: Date.now() } : undefined;
  }

  /** The chat takes the text over, and reports it as a question. */
  forget(): void {
    this.#unfound = undefined;
  }

  /** Reports the search on show, if it found nothing. */
  send(): void {
    const [search, target] = [this.#unfound, this.#target];
    this.forget();
    if (!search || !target) return;
    const report = {
      version: REPORT_LIMITS.version,
      id: crypto.getRandomValues(new Uint32Array(4)).join('-'),
      askedAt: search.at,
      question: [...search.text].slice(0, REPORT_LIMITS.textChars).join(''),
      page: location.pathname,
      mode: 'full_book' as const,
      covered: false,
      outcome: 'no_results' as const,
      citations: [],
    };
    mayReport(this.element).then((isAllowed) => isAllowed && sendReport(target, report), console.error);
  }
}
