/** Says which languages an edition may be in. */
import type { IndexJob } from '../indexer/types.js';
import type { SitePage } from './pages.js';
import type { Site } from './site.js';

/** A locale may hold gaps and untranslated copies, so the indexer chooses between its language and the default locale's. */
export function languageJob(
  pages: SitePage[],
  ownPages: SitePage[],
  { context: { i18n }, options }: Site,
): Pick<IndexJob, 'language' | 'translation'> {
  const { currentLocale, defaultLocale, locales, localeConfigs } = i18n;
  const languageOf = (locale: string) => localeConfigs[locale]?.htmlLang ?? locale;
  // A site that says nothing of its language is "en" to Docusaurus, whatever it is written in.
  const isUnknown = locales.length === 1 && defaultLocale === 'en';
  const language = options.language ?? (isUnknown ? undefined : languageOf(defaultLocale));
  if (currentLocale === defaultLocale) return { language };
  const translation = {
    language: languageOf(currentLocale),
    originals: Object.fromEntries(pages.flatMap(({ page, original }) => (original ? [[page.path, original]] : []))),
    ownPaths: ownPages.map(({ page }) => page.path),
  };
  return { language, translation };
}
