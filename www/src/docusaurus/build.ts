/** Adds the widget and the indexes to a built locale, and checks their links. */
import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { FOLDER, LOADER, writeCode, writeLabels } from './assets.js';
import type { Context } from './docusaurus-types.js';
import { describeIndex, indexEdition } from './indexing.js';
import { checkLinks } from './link-check.js';
import type { Site } from './site.js';

/** A locale that is built into the default locale's folder, and served from it, uses the encoder files there. */
function encoderFolder({ baseUrl, outDir, i18n: { currentLocale, defaultLocale, localeConfigs } }: Context): string {
  const parent = dirname(outDir);
  const isNested =
    basename(outDir) === currentLocale &&
    baseUrl.endsWith(`/${currentLocale}/`) &&
    localeConfigs[currentLocale]?.url === localeConfigs[defaultLocale]?.url &&
    existsSync(join(parent, FOLDER, LOADER));
  return join(isNested ? parent : outDir, FOLDER, 'model');
}

export async function addToBuild(site: Site): Promise<void> {
  const { context, translations, editions } = site;
  const folder = join(context.outDir, FOLDER);
  writeCode(folder);
  writeLabels(folder, translations);

  const encoderDir = encoderFolder(context);
  const said = new Set<string>();
  const links = [];
  for (const edition of editions) {
    const report = await indexEdition(edition, site, { outDir: join(folder, edition.name), encoderDir, isBuilt: true });
    describeIndex(edition.name, report, said);
    links.push(report.links);
  }
  checkLinks(links.flat(), context);
}
