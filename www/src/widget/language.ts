/** The labels that the package ships for a language. A page in English never loads this. */
import { inTime } from '../code.js';
import LOCALES from './locales/index.js';

export type Labels = Record<string, string>;

function localeOf(tag: string) {
  const { language, script } = new Intl.Locale(tag.replaceAll('_', '-')).maximize();
  return (LOCALES[`${language}-${script}` as keyof typeof LOCALES] ?? LOCALES[language as keyof typeof LOCALES])();
}

/** Those that a page shows before the panel loads, or with `all` every one. None for an unknown language. */
export async function shippedLabels(tag: string, all?: boolean): Promise<Labels> {
  try {
    const locale = await inTime(localeOf(tag));
    return all ? (await inTime(locale.all())).default : locale.early;
  } catch {
    return {};
  }
}
