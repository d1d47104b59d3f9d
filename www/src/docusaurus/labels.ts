/** Offers the widget's labels to Docusaurus's translation files, and takes the translations back. */
import { readFileSync } from 'node:fs';
import { EARLY_LABELS } from '../widget/locales/english.js';
import type { TranslationFile } from './docusaurus-types.js';
import type { PluginOptions } from './options.js';

/** The text that a locale shows. */
export interface Translations {
  /** The author's labels: those that differ from the English ones. */
  labels: Record<string, string>;
  suggestions: string[] | undefined;
}

/** What a locale's labels are made from. */
export interface SiteLabels {
  translations: Translations;
  /** The labels that the package has for the locale's language. */
  shipped: Record<string, string>;
}

const ENGLISH: Record<string, string> = JSON.parse(readFileSync(new URL('labels.json', import.meta.url), 'utf8'));

const suggestionKey = (question: string) => `suggestion.${question}`;

/** What `docusaurus write-translations` puts in `i18n/LOCALE/askbook/labels.json`. */
export function translationFile({ suggestions = [] }: Translations): TranslationFile {
  const texts = { ...ENGLISH, ...Object.fromEntries(suggestions.map((text) => [suggestionKey(text), text])) };
  const content = Object.fromEntries(Object.entries(texts).map(([key, message]) => [key, { message }]));
  return { path: 'labels', content };
}

export function translate({ suggestions }: Translations, file: TranslationFile | undefined): Translations {
  const translated = (key: string, english: string) => file?.content[key]?.message || english;
  const labels = Object.entries(ENGLISH).map(([key, english]) => [key, translated(key, english)] as const);
  return {
    labels: Object.fromEntries(labels.filter(([key, text]) => text !== ENGLISH[key])),
    suggestions: suggestions?.map((question) => translated(suggestionKey(question), question)),
  };
}

/** A label as the locale shows it: the author's, else the one that the package ships for its language. */
export function labelOf(key: string, { translations, shipped }: SiteLabels): string {
  return translations.labels[key] ?? shipped[key] ?? ENGLISH[key] ?? '';
}

/** Those that the loader needs and does not have, if any. */
export function earlyLabels(site: SiteLabels & { options: PluginOptions }): Record<string, string> | undefined {
  const hasLauncher = (site.options.launcher ?? 'floating') === 'floating';
  const needed = Object.keys(EARLY_LABELS).filter(
    (key) => (key !== 'launcher' || hasLauncher) && labelOf(key, site) !== ENGLISH[key],
  );
  return needed.length > 0 ? Object.fromEntries(needed.map((key) => [key, labelOf(key, site)])) : undefined;
}
