/** An element's labels: its own, over those of `labels-url`, over those that are shipped for the page's language. */
import type { AskBookElement } from '../types/widget.js';
import type { Labels } from './language.js';

const TIMEOUT_MS = 10_000;

export function languageOf(element: Element): string | undefined {
  return element.closest('[lang]')?.getAttribute('lang') || undefined;
}

async function shipped(language = 'en'): Promise<unknown> {
  return /^en\b/i.test(language) || (await import('./language.js')).shippedLabels(language, true);
}

/** Labels that fail or are late leave the words in English. */
function orNone(labels: Promise<unknown>): Promise<unknown> {
  return Promise.race([labels, new Promise((resolve) => setTimeout(resolve, TIMEOUT_MS))]).catch(() => undefined);
}

export class LabelSource {
  #sources = '';
  #fetched: unknown[] = [];
  #labels: Labels = {};
  onChange?: () => void;

  constructor(private readonly element: AskBookElement) {}

  /** Fetches the labels, if the language or `labels-url` has changed. */
  async fetch(): Promise<void> {
    const [language, url] = [languageOf(this.element), this.element.getAttribute('labels-url')];
    const sources = `${language} ${url}`;
    if (sources === this.#sources) return;
    this.#sources = sources;
    const fromUrl = async () => url && (await fetch(url)).json();
    const fetched = await Promise.all([shipped(language), fromUrl()].map(orNone));
    if (sources !== this.#sources) return;
    this.#fetched = fetched;
    this.onChange?.();
  }

  /** The same object until they change. */
  labels(): Labels {
    void this.fetch();
    const entries = [...this.#fetched, this.element.labels].flatMap((labels) => Object.entries(labels ?? {}));
    const labels = Object.fromEntries(entries.filter(([, label]) => label && typeof label === 'string'));
    if (JSON.stringify(labels) !== JSON.stringify(this.#labels)) this.#labels = labels;
    return this.#labels;
  }
}
