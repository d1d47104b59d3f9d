/** Puts a row of actions, such as "Quiz me" and "Copy as Markdown", at the top of each doc that is indexed. */
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { STUDY_ACTIONS } from '../options/study.js';
import type { StudyAction } from '../types/widget.js';
import { FOLDER, writeIfChanged } from './assets.js';
import { builtFile } from './built-pages.js';
import type { Context, WebpackConfig } from './docusaurus-types.js';
import { indexEdition } from './indexing.js';
import { labelOf } from './labels.js';
import type { PluginOptions } from './options.js';
import { warn } from './report.js';
import type { Site } from './site.js';

const CONTENT = '@theme/DocItem/Content';
/** Whichever component the site would show without the row. */
const WRAPPED = '@askbook/DocItemContent';

const COPIER = fileURLToPath(new URL('../widget/markdown.js', import.meta.url));
const BUTTON = { type: 'button', className: 'button button--outline button--secondary' };

// The buttons' rules have two classes' weight, since the bundler may put Infima's rules after these.
const STYLES = `.askbook-actions { display: flex; flex-wrap: wrap; gap: 0.5rem; margin-bottom: 1rem; -webkit-user-select: none; user-select: none }
.askbook-actions .button { padding: 0.3rem 0.7rem; border-color: var(--ifm-color-emphasis-300); font-family: inherit; font-size: 0.875rem; font-weight: var(--ifm-font-weight-semibold); white-space: normal }
@media (pointer: coarse) { .askbook-actions .button { min-height: 40px } }
@media print { .askbook-actions { display: none } }
`;

export function studyActions({ study }: PluginOptions): StudyAction[] {
  return study === true ? STUDY_ACTIONS : [...new Set(study || [])];
}

const componentPath = ({ generatedFilesDir }: Context) => join(generatedFilesDir, FOLDER, 'DocItemContent.js');

/**
 * The routes of the docs that the indexer leaves out, as for `exclude` or a password. The row is rendered before the
 * real index is built, so this takes a pass of keywords over the sources.
 */
export async function findOmitted(site: Site): Promise<string[]> {
  const outDir = join(site.context.generatedFilesDir, FOLDER, 'trial');
  const quick = { ...site, options: { ...site.options, model: 'none', embeddings: undefined } };
  const omitted = [];
  for (const edition of site.editions) {
    // The real pass meets the same failure, and reports it.
    const report = await indexEdition(edition, quick, { outDir, encoderDir: outDir }).catch(() => undefined);
    if (!report) continue;
    const indexed = new Set(report.links.map(({ path }) => path));
    omitted.push(...edition.ownPages.flatMap(({ page }) => (indexed.has(page.path) ? [] : page.url)));
  }
  rmSync(outDir, { recursive: true, force: true });
  return omitted;
}

/** The component `Copy`. Its button says for a moment how the copying went. */
function copyButton(site: Site): string {
  const labels = ['copyMarkdown', 'copied', 'copyMarkdownFailed'].map((key) => labelOf(key, site));
  return `import { useState } from 'react';
import { copyPageAsMarkdown } from ${JSON.stringify(COPIER)};
function Copy() {
  const [state, setState] = useState(0);
  const onClick = async () => {
    setState((await copyPageAsMarkdown()) ? 1 : 2);
    setTimeout(setState, 3000, 0);
  };
  return createElement('button', { ...${JSON.stringify(BUTTON)}, 'aria-live': 'polite', onClick }, ${JSON.stringify(labels)}[state]);
}`;
}

/** Generated within the site, the component finds the site's own React. The loader hears its buttons. */
export function writeStudyRow(site: Site, omitted: string[]): void {
  const without = [...omitted, ...site.editions.flatMap(({ hiddenRoutes }) => hiddenRoutes)];
  const row = {
    className: 'askbook-actions',
    role: 'group',
    'aria-label': labelOf('study', site),
    'data-askbook-ignore': '',
  };
  const buttons = studyActions(site.options).map((action) => ({
    ...BUTTON,
    'aria-haspopup': 'dialog',
    'data-askbook-study': action,
    children: labelOf(`study.${action}`, site),
  }));
  const source = `import { Fragment, createElement } from 'react';
import { matchPath, useLocation } from '@docusaurus/router';
import Content from '${WRAPPED}';
import './DocItemContent.css';
${site.options.llms ? copyButton(site) : 'const Copy = Fragment;'}
const row = createElement('div', ${JSON.stringify(row)}, ...${JSON.stringify(buttons)}.map((props) => createElement('button', props)), createElement(Copy));
export default function ContentWithActions(props) {
  const isLeftOut = matchPath(useLocation().pathname, { path: ${JSON.stringify(without)}, exact: true });
  return createElement(Fragment, null, !isLeftOut && row, createElement(Content, props));
}
`;
  const path = componentPath(site.context);
  writeIfChanged(path.replace(/js$/, 'css'), STYLES);
  writeIfChanged(path, source);
}

/**
 * Wraps whichever component has won the alias. As one of a theme, ours would hide another plugin's,
 * and be hidden by a later theme's or by one that the site has ejected.
 */
export function studyAliases(config: WebpackConfig, context: Context): Record<string, unknown> {
  const winner = config.resolve?.alias?.[CONTENT];
  return winner ? { [CONTENT]: componentPath(context), [WRAPPED]: winner } : {};
}

/** A theme, or a layout that the site has ejected, may draw its docs without that component. */
export function checkStudyRow({ editions, context, options }: Site): void {
  const files = editions.flatMap(({ ownPages }) => ownPages.flatMap(({ page }) => builtFile(page.url, context) ?? []));
  if (files.some((file) => readFileSync(file, 'utf8').includes('askbook-actions'))) return;
  warn(
    `The option "${options.study ? 'study' : 'llms'}" is on, but no built doc shows its buttons. Have the docs' layout render ${CONTENT}, ` +
      'or add buttons of your own with the attribute data-askbook-study.',
  );
}
