/** Offers the widget's labels to Docusaurus's translation files, and takes the translations back. */
import { readFileSync } from 'node:fs';
import type { TranslationFile } from './docusaurus-types.js';

/** The text that a locale shows. */
export interface Wording {
  /** The labels that differ from the English ones, which the widget has built in. */
  labels: Record<string, string>;
  suggestions: string[] | undefined;
}

/** A page needs these before the chat opens. The rest load with the panel. */
const EARLY_LABELS = ['launcher', 'askAboutCode', 'loadFailed', 'loadBlocked'];

const ENGLISH: Record<string, string> = JSON.parse(readFileSync(new URL('labels.json', import.meta.url), 'utf8'));

const suggestionKey = (question: string) => `suggestion.${question}`;

/** What `docusaurus write-translations` puts in `i18n/LOCALE/askbook/labels.json`. */
export function translationFile({ suggestions = [] }: Wording): TranslationFile {
  const texts = { ...ENGLISH, ...Object.fromEntries(suggestions.map((text) => [suggestionKey(text), text])) };
  const content = Object.fromEntries(Object.entries(texts).map(([key, message]) => [key, { message }]));
  return { path: 'labels', content };
}

export function translate({ suggestions }: Wording, file: TranslationFile | undefined): Wording {
  const translated = (key: string, english: string) => file?.content[key]?.message || english;
  const labels = Object.entries(ENGLISH).map(([key, english]) => [key, translated(key, english)] as const);
  return {
    labels: Object.fromEntries(labels.filter(([key, text]) => text !== ENGLISH[key])),
    suggestions: suggestions?.map((question) => translated(suggestionKey(question), question)),
  };
}

export function earlyLabels({ labels }: Wording): Record<string, string> {
  return Object.fromEntries(Object.entries(labels).filter(([key]) => EARLY_LABELS.includes(key)));
}

export function launcherLabel({ labels }: Wording): string {
  return labels.launcher ?? ENGLISH.launcher ?? '';
}
