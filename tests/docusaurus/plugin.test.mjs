// The plugin's edge cases, driven through its lifecycle without a bundler. tests/packaging builds real sites.
import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, describe, mock, test } from 'node:test';
import askbook from '../../dist/docusaurus/index.js';
import { openBook } from '../../dist/index.js';
import { writeAtomically } from '../../scripts/lib/files.mjs';
import { MODEL, askbook as command, tempFolder } from '../support/books.mjs';
import { serve } from '../support/server.mjs';

const PAGE = '# Bread\n\n## Rye & spelt\n\nRye bread is dense, and it keeps for a week in a cloth bag.\n';
const BUILT = '<h1>Bread</h1><h2 class="anchor" id="rye--spelt">Rye &amp; spelt</h2>';

process.env.ASKBOOK_CACHE_DIR = tempFolder();
const notes = mock.method(console, 'log', () => {}).mock;
const warnings = mock.method(console, 'warn', () => {}).mock;
beforeEach(() => warnings.resetCalls());
const warned = () => warnings.calls.map((call) => call.arguments[0]).join('\n');

function contextOf({ markdown = PAGE, locale = 'en', outDir = tempFolder(), ...siteConfig } = {}) {
  const siteDir = tempFolder({ 'docs/bread.md': markdown });
  return {
    siteDir,
    outDir,
    generatedFilesDir: join(siteDir, '.docusaurus'),
    baseUrl: locale === 'en' ? '/site/' : `/site/${locale}/`,
    i18n: { currentLocale: locale, defaultLocale: 'en', locales: ['en', 'de'], localeConfigs: {} },
    siteConfig: { onBrokenLinks: 'throw', onBrokenAnchors: 'warn', themeConfig: {}, ...siteConfig },
  };
}

function versionOf(path, { frontMatter = {}, ...version } = {}) {
  const doc = { id: 'bread', title: 'Bread', source: '@site/docs/bread.md', sourceDirName: '.', tags: [], frontMatter };
  const docs = [{ ...doc, permalink: `${path}/bread` }];
  return { versionName: 'current', path, isLast: true, sidebars: {}, docs, ...version };
}

async function load(context, options, instances = { default: [versionOf(`${context.baseUrl}docs`)] }) {
  const plugin = await askbook(context, { id: 'default', ...options });
  const docs = Object.fromEntries(Object.entries(instances).map(([id, loadedVersions]) => [id, { loadedVersions }]));
  const allContent = { askbook: { default: plugin.loadContent() }, 'docusaurus-plugin-content-docs': docs };
  await plugin.allContentLoaded({ allContent });
  return plugin;
}

async function build(context, options = {}, { html = BUILT, instances } = {}) {
  if (html) writeAtomically(join(context.outDir, 'docs/bread/index.html'), html);
  await (await load(context, { model: 'none', ...options }, instances)).postBuild();
}

describe('options', () => {
  const KEY = `sk-or-v1-${'0123456789'.repeat(3)}`;

  for (const [path, options] of [
    ['apiKey', { apiKey: KEY }],
    ['llm.apiKey', { llm: { endpoint: '/v1', apiKey: undefined } }],
    ['llm.api_key', { llm: { endpoint: '/v1', api_key: KEY } }],
    ['llm.headers.Authorization', { llm: { endpoint: '/v1', headers: { Authorization: `Bearer ${KEY}` } } }],
    ['llm.botToken', { llm: { endpoint: '/v1', botToken: KEY } }],
    ['report', { report: 'https://example.org/reports?token=0123456789' }],
    ['llm.model', { llm: { endpoint: '/v1', model: KEY } }],
    ['llm.endpoint', { llm: { endpoint: 'https://example.org/v1?key=0123456789' } }],
    ['embeddings.endpoint', { embeddings: { endpoint: 'https://me:0123456789@example.org/v1', model: 'm' } }],
  ]) {
    test(`a key in ${path} is refused, and not repeated`, async () => {
      const error = await load(contextOf(), options).catch((thrown) => thrown);
      assert.equal(error.code, 'key_in_options');
      assert.ok(error.message.includes(`"${path}"`));
      assert.doesNotMatch(error.message, /0123456789/);
    });
  }

  for (const [options, message] of [
    [{ exlude: [] }, /no option "exlude". Choose from .*exclude/],
    [{ constructor: 1 }, /no option "constructor"/],
    [{ exclude: 'internal/**' }, /"exclude" must be a list of strings/],
    [{ llm: { model: 'small' } }, /"llm.endpoint" is required/],
    [{ llm: { endpoint: 'example.org/v1' } }, /"llm.endpoint" must be an http\(s\) URL/],
    [{ llm: { endpoint: '/v1', botToken: () => '' } }, /"llm.botToken" must be the name of a function/],
    [{ report: 'reports' }, /"report" must be an http\(s\) URL/],
    [{ llm: () => 'answer' }, /"llm" must be an object/],
    [{ chunking: { maxChars: NaN } }, /"chunking.maxChars" must be a whole number/],
    [{ planner: () => ({}) }, /"planner" must be true or false/],
    [{ search: { currentPage: '/a' } }, /no option "search.currentPage"/],
    [{ search: { box: 'yes' } }, /"search.box" must be true or false/],
    [{ launcher: 'left' }, /one of floating, navbar, none, but is "left"/],
    [{ launcher: 'sk-1234' }, /navbar, none\.$/],
    [{ model: 'none', embeddings: { endpoint: 'https://example.org/v1', model: 'm' } }, /alternatives/],
    [{ study: ['quiz', 'copy'] }, /"study\[1]" must be one of quiz, translate, adapt, but is "copy"/],
    [{ study: 'quiz' }, /"study" must be true, false or a list of any of quiz, translate, adapt/],
    [{ selectionOnly: 'yes' }, /"selectionOnly" must be true or false/],
    [{ id: 'second' }, /one instance/],
  ]) {
    test(`${message.source}`, () => assert.rejects(load(contextOf(), options), { code: 'invalid_option', message }));
  }

  for (const options of [
    { llm: { endpoint: '/v1', maxRetries: 11 } },
    { llm: { endpoint: '/v1', timeoutMs: 2 ** 40 } },
    { llm: { endpoint: '/v1', provider: 'acme' } },
    { llm: { endpoint: 'https://example.org/my model/v1' } },
    { prompt: { maxChunks: 1001 } },
    { questionChars: { min: 9, max: 3 } },
    { prompt: { citationFormat: 'no placeholder' } },
  ]) {
    test(`${JSON.stringify(options)} fails the build, as it would fail each reader`, async () => {
      await assert.rejects(openBook({ ...options, retriever: async () => [] }), { code: 'invalid_option' });
      await assert.rejects(load(contextOf(), options), { code: 'invalid_option', message: /^\[askbook\] / });
    });
  }

  test('a theme that cannot show the study actions is warned of', async () => {
    await build(contextOf(), { study: true });
    assert.match(warned(), /"study" is on, but no built doc shows its buttons/);
  });

  test("an endpoint that only a page can resolve is the reader's browser's to resolve", async () => {
    const plugin = await load(contextOf(), { llm: { endpoint: '//example.org/v1', maxRetries: 10 } });
    assert.match(readFileSync(plugin.getClientModules()[0], 'utf8'), /"endpoint":"\/\/example.org\/v1"/);
  });

  test('the options for asking reach the widget, with the title of the site', async () => {
    const options = {
      llm: { endpoint: '/v1' },
      planner: false,
      encoder: 'always',
      search: { topK: 8 },
      questionChars: { max: 900 },
    };
    const plugin = await load(contextOf({ title: 'Baking' }), options);
    assert.ok(
      readFileSync(plugin.getClientModules()[0], 'utf8').includes(JSON.stringify({ ...options, title: 'Baking' })),
    );
  });

  for (const [search, hasBox] of [
    [undefined, false],
    [{ topK: 8 }, false],
    [true, true],
    [{ box: true, topK: 8 }, true],
  ]) {
    test(`search: ${JSON.stringify(search)} ${hasBox ? 'takes' : 'leaves'} the navbar's search slot`, async () => {
      const plugin = await load(contextOf(), { search });
      assert.equal('getThemePath' in plugin, hasBox);
      assert.equal(plugin.injectHtmlTags().headTags[0].attributes.src.includes('search'), hasBox);
      assert.doesNotMatch(readFileSync(plugin.getClientModules()[0], 'utf8'), /"box"/);
    });
  }

  test('words such as "key" and "token" are no keys', async () => {
    const llm = { endpoint: 'https://example.org/v1', maxTokens: 300, topK: 5 };
    const plugin = await load(contextOf(), { llm, suggestions: ['Where is my API key?'], exclude: ['secret/**'] });
    assert.match(readFileSync(plugin.getClientModules()[0], 'utf8'), /"maxTokens":300/);
  });

  test('the hash router is refused', () =>
    assert.rejects(load(contextOf({ future: { experimental_router: 'hash' } }), {}), { code: 'unsupported_router' }));
});

describe('indexing nothing is an error', () => {
  const NO_PAGES = { code: 'no_pages' };

  test('with no docs plugin', () => assert.rejects(load(contextOf(), {}, {}), NO_PAGES));

  for (const glob of ['bread.md', './*.md', 'docs/**', '/docs/*.md']) {
    test(`with the glob ${glob}`, () => assert.rejects(build(contextOf(), { exclude: [glob] }), NO_PAGES));
  }

  test('but not with a glob that is anchored elsewhere', async () => {
    const context = contextOf();
    await build(context, { exclude: ['/bread.md'] });
    assert.ok(existsSync(join(context.outDir, 'askbook/latest/manifest.json')));
  });

  test("with front matter that the site's own parser has added", () => {
    const instances = { default: [versionOf('/site/docs', { frontMatter: { unlisted: true } })] };
    return assert.rejects(build(contextOf(), {}, { instances }), NO_PAGES);
  });
});

test('front matter is published only if the option names it, and the build names what it left out', async () => {
  const context = contextOf({ markdown: `---\nlevel: easy\nreviewer: walrus\n---\n${PAGE}` });
  const version = versionOf('/site/docs');
  version.docs.push({ ...version.docs[0], id: 'own', source: '@site/docs/own.md', frontMatter: { askbook: false } });
  await build(context, { metadata: ['level'] }, { instances: { default: [version] } });
  const book = await openBook({ index: join(context.outDir, 'askbook/latest') });
  assert.deepEqual((await book.search('rye')).hits[0].metadata, { level: 'easy' });
  await book.close();
  const said = notes.calls.map((call) => call.arguments[0]).join('\n');
  assert.match(said, /opted out of search: docs\/own.md[^]*front matter: reviewer;.* the option metadata/);
});

describe('figures', () => {
  async function figuresIn(index) {
    const { stdout } = await command(['inspect', index, '--passages']);
    const passages = stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    return passages.flatMap(({ url, figures = [] }) => figures.map((it) => [url.split('#')[1], it.url]));
  }

  async function builtFigures(markdown, body, config) {
    const context = contextOf({ markdown, ...config });
    await build(context, {}, { html: `<article>${body}</article>` });
    return figuresIn(join(context.outDir, 'askbook/latest'));
  }

  for (const [trailingSlash, folder] of [
    [undefined, '/site/docs/'],
    [false, '/site/docs/'],
    [true, '/site/docs/bread/'],
  ]) {
    test(`a relative address starts at the page, when trailingSlash is ${trailingSlash}`, async () => {
      const images = '<figure><img src="images/a b.png" alt="A loaf" /></figure><img src="/img/b.png" />';
      const figures = await builtFigures(`${PAGE}\n${images}`, `${BUILT}<p>${PAGE.split('\n')[4]}</p>${images}`, {
        trailingSlash,
      });
      assert.deepEqual(
        figures.map(([, url]) => url),
        [`${folder}images/a%20b.png`, '/img/b.png'],
      );
    });
  }

  test('images with no alt text stay in their sections, and a themed pair counts once', async () => {
    const text = (name) => `The ${name} loaf is baked for an hour. `.repeat(12);
    const source = (name, image) => `## ${name}\n\n${text(name)}\n\n${image}\n\n`;
    const built = (name, image) => `<h2 id="${name}">${name}</h2><p>${text(name)}</p>${image}`;
    const themed = (theme) => `<img src="/${theme}.png" class="themedComponent_a themedComponent--${theme}_b">`;
    const figures = await builtFigures(
      `# Bread\n\n${source('rye', '<Chart />')}${source('oat', '![](./b.png)')}${source('corn', '![](./c.png)')}`,
      built('rye', themed('light') + themed('dark')) +
        built('oat', '<img src="/b-1.png">') +
        built('corn', '<img src="/c-1.png">'),
    );
    assert.deepEqual(figures, [
      ['rye', '/light.png'],
      ['oat', '/b-1.png'],
      ['corn', '/c-1.png'],
    ]);
  });

  test('without a built page, they have the addresses that the source tells', async () => {
    const cases = [
      ['<img src="images/a.png" />', '/site/docs/images/a.png'],
      ['<img src="/a.png?v=1&amp;w=2" />', '/a.png?v=1&w=2'],
      ['<picture><source srcSet="b.webp" /><img srcSet="a.png, b.png 2x" /></picture>', '/site/docs/a.png'],
      ["<img src={useBaseUrl('/img/a.png')} />", '/site/img/a.png'],
      ["<img src={useBaseUrl('https://example.org/a.png')} />", 'https://example.org/a.png'],
      ["<img src={require('@site/static/img/a.png').default} />", '/site/img/a.png'],
      ['<img src={loaf} />', '/site/img/loaf.png'],
      ["<ThemedImage sources={{ dark: useBaseUrl('d.png'), light: useBaseUrl('l.png') }} />", '/site/l.png'],
      ['![](/img/a.png#gh-light-mode-only) ![](/img/b.png#gh-dark-mode-only)', '/site/img/a.png#gh-light-mode-only'],
      ['![](../static/img/a.png)', '/site/img/a.png'],
      ['![](pathname:///a.png)', '/a.png'],
      ['![](static/a.png)', ''],
      ["<img src={require('./a.png').default} />", ''],
      ['<img src={`/img/${name}.png`} />', ''],
    ];
    const images = cases.map(([source]) => source).join('\n\n');
    const markdown = `import loaf from '@site/static/img/loaf.png';\n\n${PAGE}\n${images}`;
    const context = contextOf({ markdown, onBrokenLinks: 'ignore', onBrokenAnchors: 'ignore' });
    await build(context, {}, { html: '' });
    const figures = await figuresIn(join(context.outDir, 'askbook/latest'));
    assert.deepEqual(
      figures.map(([, url]) => url),
      cases.map(([, url]) => url),
    );
  });
});

describe('the link check', () => {
  // A page that showed other text would be indexed from its HTML, whose anchors cannot be wrong.
  const pageWith = (attributes) =>
    `<h1>Bread</h1><h2 ${attributes}>Rye &amp; spelt</h2><p>${PAGE.split('\n\n').at(-1)}</p>`;

  for (const attribute of ['id="rye--spelt"', 'id=rye--spelt', "id='rye--spelt'"]) {
    test(`finds ${attribute}`, async () => {
      await build(contextOf(), {}, { html: pageWith(`class=anchor ${attribute}`) });
      assert.equal(warned(), '');
    });
  }

  test('warns of a missing anchor, even if the text or another attribute mentions it', async () => {
    await build(contextOf(), {}, { html: `${pageWith('data-id="rye--spelt"')}<code> id="rye--spelt"</code>` });
    assert.match(warned(), /\/site\/docs\/bread#rye--spelt \(from docs\/bread.md\)/);
  });

  test('obeys onBrokenAnchors', () =>
    assert.rejects(build(contextOf({ onBrokenAnchors: 'throw' }), {}, { html: '<p>' }), {
      code: 'broken_citation_anchor',
    }));

  test('fails on a page that was not built', () =>
    assert.rejects(build(contextOf(), {}, { html: null }), {
      code: 'broken_citation_link',
      message: /docs\/bread.md/,
    }));

  test('agrees with anchors that keep their case', async () => {
    const context = { ...contextOf({ onBrokenAnchors: 'throw' }) };
    context.siteConfig.markdown = { anchors: { maintainCase: true } };
    await build(context, {}, { html: pageWith('id="Rye--spelt"') });
    assert.ok(existsSync(join(context.outDir, 'askbook/latest/manifest.json')));
  });
});

describe('models', () => {
  test('an unreachable one fails the build with the remedy in the options', async () => {
    const hub = await serve({});
    process.env.HF_ENDPOINT = hub.url;
    const built = build(contextOf(), { model: undefined }).finally(hub.close);
    await assert.rejects(built, { code: 'model_unreachable', message: /model: 'none'/ });
  });

  test("an untranslated locale is searched in the default one's language, with the same encoder files", async () => {
    const english = contextOf();
    const german = contextOf({ locale: 'de', outDir: join(english.outDir, 'de') });
    for (const context of [english, german]) await build(context, { model: MODEL });
    assert.ok(!existsSync(join(german.outDir, 'askbook/model')));

    const book = await openBook({ index: join(german.outDir, 'askbook/latest') });
    await book.loadEncoder();
    const { retrieval, hits } = await book.search('How long does rye bread keep?');
    assert.deepEqual([book.info.language, retrieval, hits[0].url], ['en', 'hybrid', '/site/de/docs/bread#rye--spelt']);
    await book.close();
  });

  for (const [kind, markdown, language] of [
    ['a copy of the original', PAGE.replace('# Bread', '# Brot'), 'en'],
    ['a translation', '# Brot\n\nRoggenbrot ist dicht, und es hält sich eine Woche in einem Beutel.', 'de'],
  ]) {
    test(`a locale whose file is ${kind} counts as "${language}"`, async () => {
      const context = contextOf({ locale: 'de' });
      const [contentPath, contentPathLocalized] = ['docs', 'i18n/de'].map((folder) => join(context.siteDir, folder));
      writeAtomically(join(contentPathLocalized, 'bread.md'), markdown);
      const version = versionOf('/site/de/docs', { contentPath, contentPathLocalized });
      version.docs[0].source = '@site/i18n/de/bread.md';
      await build(context, {}, { instances: { default: [version] } });
      const manifest = readFileSync(join(context.outDir, 'askbook/latest/manifest.json'), 'utf8');
      assert.equal(JSON.parse(manifest).language, language);
    });
  }

  test("the option `language` overrides the default locale's", async () => {
    const context = contextOf();
    await build(context, { language: 'fr' });
    const manifest = readFileSync(join(context.outDir, 'askbook/latest/manifest.json'), 'utf8');
    assert.equal(JSON.parse(manifest).language, 'fr');
  });

  test('a locale that is built alone has its own encoder files', async () => {
    const german = contextOf({ locale: 'de', outDir: join(tempFolder(), 'de') });
    await build(german, { model: MODEL });
    assert.ok(existsSync(join(german.outDir, 'askbook/model')));
  });
});

test('the route table puts each nested route before the one that holds it', async () => {
  const older = (path, versionName) => versionOf(path, { versionName, isLast: false });
  const plugin = await load(
    contextOf(),
    {},
    {
      default: [older('/site', '1.0'), older('/site/next', 'Next β'), versionOf('/site/2.0')],
      api: [versionOf('/site/api')],
    },
  );
  const [, settings] = /followRoutes\((.*), routes\);/.exec(readFileSync(plugin.getClientModules()[0], 'utf8'));
  assert.deepEqual(JSON.parse(settings).indexes, [
    ['/site/next/', 'default-_4eext_20_3b2'],
    ['/site/2.0/', 'latest'],
    ['/site/api/', 'latest'],
    ['/site/', 'default-1.0'],
    ['', 'latest'],
  ]);
});
