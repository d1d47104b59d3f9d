/** Generates the module through which Docusaurus runs `client.ts` with this site's settings. */
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { FOLDER, LABELS_FILE, LOADER, writeIfChanged } from './assets.js';
import type { PageSettings } from './client.js';
import { type Edition, LATEST } from './editions.js';
import type { Context } from './docusaurus-types.js';
import { earlyLabels } from './labels.js';
import { rankingOf } from './search-bar.js';
import type { Site } from './site.js';

const CLIENT = fileURLToPath(new URL('client.js', import.meta.url));

export function clientModulePath({ generatedFilesDir }: Context): string {
  return join(generatedFilesDir, FOLDER, 'client.js');
}

/** Longest route first. The latest edition's routes are listed only where they lie within another's. */
function routeTable(editions: Edition[]): PageSettings['indexes'] {
  const all = editions.flatMap(({ name, versions }) => versions.map(({ route }): [string, string] => [route, name]));
  const older = all.filter(([, name]) => name !== LATEST);
  const needed = all.filter(([route]) => older.some(([olderRoute]) => route.startsWith(olderRoute)));
  return [...needed.sort(([a], [b]) => b.length - a.length), ['', LATEST]];
}

function pageSettings(site: Site, suffix: string): PageSettings {
  const { context, options, translations, editions } = site;
  const base = `${context.baseUrl}${FOLDER}/`;
  const {
    llm,
    planner,
    encoder,
    prompt,
    questionChars,
    report,
    mcp,
    launcher = 'floating',
    shortcut,
    selectionOnly,
  } = options;
  const search = rankingOf(options);
  const forBook = { llm, planner, encoder, prompt, search, questionChars, title: llm && context.siteConfig.title };
  const isTranslated = Object.keys(translations.labels).length > 0;
  return {
    base,
    loader: LOADER,
    indexes: routeTable(editions).map(([route, name]) => [route, name + suffix]),
    attributes: {
      // One history for all the versions of a locale.
      'book-id': base + context.i18n.currentLocale,
      ...(launcher !== 'floating' && { launcher: 'none' }),
      ...(report && { report }),
      ...(mcp && { mcp }),
      ...(shortcut && { shortcut }),
      ...(selectionOnly && { 'selection-only': '' }),
      ...(isTranslated && { 'labels-url': base + LABELS_FILE }),
    },
    properties: {
      options: Object.values(forBook).some((value) => value !== undefined) ? forBook : undefined,
      labels: earlyLabels(site),
      suggestions: translations.suggestions,
    },
  };
}

/** `suffix` ends the name of each index folder. */
export function writeClientModule(site: Site, suffix = ''): void {
  const path = clientModulePath(site.context);
  const source = `import routes from '@generated/routes';
import { followRoutes } from ${JSON.stringify(CLIENT)};
export const onRouteDidUpdate = followRoutes(${JSON.stringify(pageSettings(site, suffix))}, routes);
`;
  writeIfChanged(path, source);
}
