/** The inside of the search box: what its text finds, and what the reader does with a row. */
import type { Problem, ResultRow } from '../protocol/types.js';
import { CLOSE_ICON, create, styleSheet } from '../widget/dom.js';
import type { PanelOwner } from '../widget/hooks.js';
import { LabelSource } from '../widget/labels.js';
import { SEARCH_LABELS } from '../widget/locales/english.js';
import { navigate, openInNewTab } from '../widget/navigation.js';
import { Finder } from './finder.js';
import type { Listing } from './messages.js';
import { forgetSearches, recentSearches, rememberSearch } from './recent.js';
import { SearchReports } from './reports.js';
import { askRow, decoration, filled, moreRow, pageRows, recentRows } from './rows.js';
import STYLES from './styles.js';

/** How many hits are listed at first, and after each "More results". */
const HIT_COUNTS = [12, 36, 108, 324, 1000];

/** What was found, and for which text. */
interface Outcome extends Partial<Listing> {
  text: string;
  /** The position in `HIT_COUNTS` of how many were asked for. */
  step: number;
  problem?: Partial<Problem>;
}

const rowCount = (groups: Listing['groups'] = []): number => groups.flatMap(({ rows }) => rows).length;

/** @internal */
export class SearchBox {
  readonly #finder: Finder;
  readonly #labels: LabelSource;
  readonly #reports: SearchReports;
  readonly #close = create('button', { className: 'icon close' }, decoration(CLOSE_ICON));
  readonly #status = create('p', { role: 'status', dir: 'auto' });
  readonly #failure = create('div');
  readonly #list = create('div', { className: 'results', id: 'results', role: 'listbox' });
  readonly #keys = create('span', { className: 'keys', dir: 'auto' });
  readonly #forget = create('button', { className: 'forget' });
  readonly #askRow = askRow(() => this.#ask());
  #outcome: Outcome = { text: '', step: 0 };
  #step = 0;
  /** The position of the row that Enter takes. */
  #active = 0;
  /** Enter came before the results did, and meant `here` or `new-tab`. */
  #owedChoice?: string;
  #isSearching = false;

  constructor(
    private readonly element: PanelOwner,
    private readonly dialog: HTMLDialogElement,
    private readonly field: HTMLInputElement,
    loadWasm: () => Promise<WebAssembly.Module>,
  ) {
    this.#finder = new Finder(element, loadWasm);
    this.#labels = new LabelSource(element);
    this.#labels.onChange = () => this.#draw();
    this.#reports = new SearchReports(element, (key, values) => this.#label(key, values));
    this.#owedChoice = field.dataset.entered;
    // They hold rules that the panel has too, and refines.
    element.shadowRoot!.adoptedStyleSheets.unshift(styleSheet(STYLES));
    const foot = create('div', { className: 'search-foot' }, this.#keys, this.#forget);
    const parts = [this.#close, this.#status, this.#failure, this.#list, this.#reports.notice, foot];
    dialog.append(create('div', { className: 'widget' }, ...parts));
    field.setAttribute('aria-controls', 'results');
    field.ariaAutoComplete = 'list';
    field.oninput = () => this.#restart();
    field.onkeydown = (event) => this.#onKey(event);
    this.#close.onclick = () => dialog.close();
    dialog.onclose = () => {
      this.#owedChoice = undefined;
      this.#reports.send();
    };
    addEventListener('pagehide', () => this.#reports.send());
    this.#forget.onclick = () => {
      forgetSearches(element);
      this.#restart();
    };
  }

  /** Searches for what the field holds. Even blank text opens the index, so that the first letters need not. */
  open(): void {
    this.#active = this.#step = 0;
    // The old rows stay until the new ones come, unless they are of another kind.
    if (this.#text && this.#askRow.isConnected) this.#drawProgress();
    else this.#draw();
    void this.#search();
  }

  get #text(): string {
    return this.field.value.trimStart();
  }

  get #isCurrent(): boolean {
    return this.#outcome.text === this.#text && this.#outcome.step === this.#step;
  }

  /** What the chat would be asked. While the reader types on towards a completion, that stays. */
  get #question(): string {
    const { text, completed } = this.#outcome;
    const holds = text === this.#text || (this.#text.startsWith(text) && completed?.startsWith(this.#text));
    return (holds && completed) || this.#text.trim();
  }

  #restart(): void {
    this.#owedChoice = undefined;
    this.field.focus();
    this.open();
  }

  /** Letters that come during a lookup lead to one more, for the text as it then is. */
  async #search(): Promise<void> {
    if (this.#isSearching) return;
    this.#isSearching = true;
    do {
      const [text, step, before] = [this.#text, this.#step, this.#outcome];
      this.#outcome = await this.#finder.find(text, HIT_COUNTS[step]!).then(
        (listing) => ({ ...listing, text, step }),
        (problem: Partial<Problem>) => ({ text, step, problem }),
      );
      // The first new page takes the place of "More results".
      if (step > 0 && this.#isCurrent) this.#active = rowCount(this.#outcome.groups?.slice(0, before.groups?.length));
      // A reader who has gone to the last row stays on it, however many rows come.
      else if (text && this.#active > 0 && this.#askRow.ariaSelected === 'true') this.#active = Infinity;
      this.#reports.note(text.trim(), this.dialog.open && !this.#outcome.problem && !this.#outcome.groups?.length);
      this.#drawFailure();
      this.#draw();
    } while (!this.#isCurrent);
    this.#isSearching = false;
    if (this.#owedChoice && !this.#outcome.problem && this.dialog.open) this.#chooseActive(this.#owedChoice);
  }

  #onKey(event: KeyboardEvent): void {
    // Safari ends a composition before the key that ended it, and marks that key by its code alone.
    if (event.isComposing || event.keyCode === 229) return;
    const count = this.#options().length || 1;
    if (event.key === 'ArrowDown') this.#activate((this.#active + 1) % count);
    else if (event.key === 'ArrowUp') this.#activate((this.#active + count - 1) % count);
    else if (event.key === 'Enter') this.#chooseActive(event.ctrlKey || event.metaKey ? 'new-tab' : 'here');
    else return;
    event.preventDefault();
  }

  /** Takes the active row, as soon as the rows are those of the text. */
  #chooseActive(where: string): void {
    this.#owedChoice = this.#text && !this.#isCurrent ? where : undefined;
    const click = new MouseEvent('click', { cancelable: true, ctrlKey: where === 'new-tab' });
    if (!this.#owedChoice) this.#options()[this.#active]?.dispatchEvent(click);
  }

  #showMore(): void {
    if (!this.#isCurrent) return;
    this.#step++;
    this.#drawProgress();
    void this.#search();
  }

  #openResult({ destination }: ResultRow, inNewTab: boolean): void {
    // A passage that has no page can still be quoted in the chat.
    if (!destination.url) return this.#ask();
    const { element } = this;
    if (inNewTab) {
      // The box stays, for the next result.
      rememberSearch(element, this.#text.trim());
      return openInNewTab(element, destination);
    }
    this.#finish();
    const landing = navigate(element, destination, element._panel?.wouldLoseChat() ?? false);
    // The reader is at the section already, and can do without the highlight.
    if (landing)
      element._load().then(
        (panel) => panel.land(landing),
        () => {},
      );
  }

  #ask(): void {
    const question = this.#question;
    this.#finish();
    this.element._send(question);
  }

  #finish(): void {
    rememberSearch(this.element, this.#text.trim());
    this.#reports.forget();
    this.field.value = '';
    this.dialog.close();
  }

  #label(key: string, values: Record<string, string | number> = {}): string {
    const label = this.#labels.labels()[key] ?? SEARCH_LABELS[key] ?? '';
    return label.replace(/\{(\w+)\}/g, (whole, name: string) => `${values[name] ?? whole}`);
  }

  #options(): HTMLElement[] {
    return [...this.#list.querySelectorAll<HTMLElement>('[role=option]')];
  }

  #activate(position: number): void {
    const options = this.#options();
    this.#active = Math.max(0, Math.min(position, options.length - 1));
    options.forEach((row, at) => Object.assign(row, { id: `result-${at}`, ariaSelected: `${at === this.#active}` }));
    const active = options[this.#active];
    active?.scrollIntoView({ block: 'nearest' });
    this.#list.hidden = !active;
    this.field.ariaExpanded = `${!!active}`;
    if (active) this.field.setAttribute('aria-activedescendant', active.id);
    else this.field.removeAttribute('aria-activedescendant');
  }

  #draw(): void {
    const text = this.#text;
    const recent = text ? [] : recentSearches(this.element);
    const reuse = (search: string) => {
      this.field.value = search;
      this.#restart();
    };
    const { scrollTop } = this.#list;
    this.#list.replaceChildren();
    if (recent.length > 0) this.#list.append(recentRows(this.#label('recentSearches'), recent, reuse));
    if (text) {
      const { groups = [], more, step } = this.#outcome;
      this.#list.append(...groups.map((group) => pageRows(group, (row, inNewTab) => this.#openResult(row, inNewTab))));
      if (more && HIT_COUNTS[step + 1]) this.#list.append(moreRow(this.#label('moreResults'), () => this.#showMore()));
      this.#list.append(this.#askRow);
    }
    this.#list.scrollTop = scrollTop;
    this.#drawProgress();
    this.#drawStatus();
    this.#reports.draw();
    this.#list.ariaLabel = this.#label('results');
    this.#close.ariaLabel = this.#close.title = this.#label('close');
    this.#keys.textContent = this.#label('searchKeys');
    this.#forget.textContent = this.#label('forgetSearches');
    this.#forget.hidden = recent.length === 0;
  }

  /** All that a keystroke changes before its results have come. */
  #drawProgress(): void {
    this.#askRow.lastElementChild!.replaceChildren(...filled(this.#label('askText'), { text: this.#question }));
    this.#activate(this.#active);
    this.field.toggleAttribute('data-waiting', !this.#isCurrent);
  }

  /** Says what was searched for, if not what was typed. The count is for screen readers only, since others see the rows. */
  #drawStatus(): void {
    const { text, groups, problem, corrections = [], ignored = [], marks = [] } = this.#outcome;
    const count = rowCount(groups);
    const say = (key: string, values: Record<string, string | number>) => [...filled(this.#label(key), values), ' '];
    // A slip in an unfinished word is mended to the start of a word.
    const whole = (start: string) =>
      marks.includes(start) ? start : (marks.find((it) => it.startsWith(start)) ?? start);
    const changes = [
      ...corrections.flatMap(({ typed, searched }) => say('correctedWord', { typed, searched: whole(searched) })),
      ...ignored.flatMap((word) => say('ignoredWord', { word })),
    ];
    const counted = create('span', { className: 'unseen' }, this.#label('resultCount', { count }));
    const parts = count ? [...changes, counted] : filled(this.#label('noResults'), { text: text.trim() });
    const isShown = text && this.#text && !problem;
    const status = create('p', {}, ...(isShown ? parts : []));
    const isVisible = isShown && (!count || changes.length > 0);
    this.#status.className = isVisible ? (count ? 'changes' : 'nothing') : 'unseen';
    if (this.#status.textContent !== status.textContent) this.#status.replaceChildren(...status.childNodes);
  }

  #drawFailure(): void {
    const { problem } = this.#outcome;
    if (!problem) return this.#failure.replaceChildren();
    // The library's own words are in English, and mostly for the site's author.
    const detail = create('p', { lang: 'en', dir: 'ltr' }, problem.message ?? '');
    const words = create(
      'div',
      { className: 'words' },
      create(
        'strong',
        { dir: 'auto' },
        this.#label(`error.${problem.code ?? 'wasm_unavailable'}`) || this.#label('error'),
      ),
      create('details', {}, create('summary', {}, this.#label('details')), detail),
    );
    const retry = create('button', { className: 'button', onclick: () => this.#restart() }, this.#label('retry'));
    this.#failure.replaceChildren(create('div', { className: 'message error', role: 'alert' }, words, retry));
  }
}
