/** Connects the plugin's parts to Docusaurus's lifecycle. */
import { shippedLabels } from '../widget/language.js';
import { FOLDER, LOADER, LOADER_WITH_SEARCH } from './assets.js';
import { addToBuild } from './build.js';
import { clientModulePath } from './client-module.js';
import { devIndexOf } from './dev-index.js';
import { findEditions } from './editions.js';
import type { AllContent, Compiler, Context, TranslationFile, WebpackConfig } from './docusaurus-types.js';
import { findExtras, pathsToWatch } from './extras.js';
import { type Translations, labelOf, translate, translationFile } from './labels.js';
import { addNavbarButton } from './navbar.js';
import { checkOptions } from './options.js';
import { pluginError } from './report.js';
import { checkSearchBar, hasSearchBox, themePath, writeSearchBar } from './search-bar.js';
import type { Site } from './site.js';
import { checkStudyRow, findOmitted, studyActions, studyAliases, writeStudyRow } from './study-row.js';

const NAME = 'askbook';

export async function createPlugin(context: Context, givenOptions: unknown) {
  const options = await checkOptions(givenOptions);
  if (context.siteConfig.future?.experimental_router === 'hash') {
    throw pluginError(
      'unsupported_router',
      'Citations need a page for each route, which the hash router does not build. Use the browser router.',
    );
  }
  const devIndex = devIndexOf(context);
  const base = `${context.baseUrl}${FOLDER}/`;
  const { currentLocale, localeConfigs } = context.i18n;
  const shipped = await shippedLabels(localeConfigs[currentLocale]?.htmlLang ?? currentLocale, true);
  const src = base + (hasSearchBox(options) ? LOADER_WITH_SEARCH : LOADER);
  const hasStudyRow = studyActions(options).length > 0 || options.llms === true;
  let site: Site | undefined;
  // Found once, so that the dev server does not wait for the indexer after each edit.
  let omitted: Promise<string[]> | undefined;

  return {
    name: NAME,

    loadContent: (): Translations => ({ labels: {}, suggestions: options.suggestions }),

    getTranslationFiles: ({ content }: { content: Translations }) => [translationFile(content)],

    translateContent: ({ content, translationFiles }: { content: Translations; translationFiles: TranslationFile[] }) =>
      translate(content, translationFiles[0]),

    async allContentLoaded({ allContent }: { allContent: AllContent }): Promise<void> {
      const translations = allContent[NAME]?.default as Translations;
      site = {
        context,
        options,
        translations,
        shipped,
        editions: findEditions(allContent, context, options),
        extras: findExtras(allContent, context),
      };
      if (options.launcher === 'navbar') addNavbarButton(context, labelOf('launcher', site));
      if (hasSearchBox(options)) writeSearchBar(site);
      devIndex.update(site);
      if (hasStudyRow) writeStudyRow(site, await (omitted ??= findOmitted(site)));
    },

    getPathsToWatch: () => pathsToWatch(context, options),

    getClientModules: () => [clientModulePath(context)],

    ...(hasSearchBox(options) && { getThemePath: () => themePath(context) }),

    injectHtmlTags: () => ({ headTags: [{ tagName: 'script', attributes: { type: 'module', src } }] }),

    // Lists are merged with those of Docusaurus and of other plugins, where a middleware hook would replace theirs.
    configureWebpack: (config: WebpackConfig) => ({
      ...(hasStudyRow && { resolve: { alias: studyAliases(config, context) } }),
      devServer: { static: [{ directory: devIndex.folder, publicPath: base, watch: false, serveIndex: false }] },
      plugins: [
        {
          apply(compiler: Compiler): void {
            if (hasSearchBox(options)) checkSearchBar(compiler, context);
            compiler.hooks.watchRun.tap(NAME, () => devIndex.start());
          },
        },
      ],
    }),

    async postBuild(): Promise<void> {
      if (!site) throw pluginError('unsupported_docusaurus', 'The plugin needs Docusaurus 3.2 or later. Upgrade it.');
      await addToBuild(site);
      if (hasStudyRow) checkStudyRow(site);
    },
  };
}
