/** Puts the search box in the navbar's search slot, which Docusaurus fills with the theme's `SearchBar`. */
import { join } from 'node:path';
import type { RankingOptions } from '../protocol/types.js';
import { FOLDER, writeIfChanged } from './assets.js';
import type { Context } from './docusaurus-types.js';
import { labelOf } from './labels.js';
import type { PluginOptions } from './options.js';
import type { Site } from './site.js';

/** The element has its size before its script arrives, so the navbar does not shift. */
const STYLES = `ask-book-search { display: block; width: 200px; height: 36px }
@media (max-width: 996px) { ask-book-search { width: 36px } }
`;

export function hasSearchBox({ search }: PluginOptions): boolean {
  return typeof search === 'object' ? search.box === true : search === true;
}

/** What the option `search` says about passages. */
export function rankingOf({ search }: PluginOptions): RankingOptions | undefined {
  const given = Object.entries(search ?? {}).filter(([key]) => key !== 'box');
  return given.length > 0 ? Object.fromEntries(given) : undefined;
}

export function themePath({ generatedFilesDir }: Context): string {
  return join(generatedFilesDir, FOLDER, 'theme');
}

/** Generated within the site, the component finds the site's own React. */
export function writeSearchBar(site: Site): void {
  const folder = themePath(site.context);
  const source = `import { createElement } from 'react';
import './SearchBar.css';
export default () => createElement('ask-book-search', ${JSON.stringify({ label: labelOf('searchBook', site) })});
`;
  writeIfChanged(join(folder, 'SearchBar.css'), STYLES);
  writeIfChanged(join(folder, 'SearchBar.js'), source);
}
