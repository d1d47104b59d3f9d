/** Source pages that their project's own settings keep off the site. */
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { tempFolder } from '../support/books.mjs';
import { publish } from './published.mjs';

/** 2025-06-15 at 12:00 UTC. */
const NOW = { SOURCE_DATE_EPOCH: '1749988800' };
const YAML = (keys) => `---\n${keys}\n---\n`;

/**
 * Indexes `docs` in a project with these `settings`, and expects the `shown` pages in the index and the `hidden` ones in
 * the summary. A page is a path in `docs`, or a path with its front matter.
 */
async function check(settings, docs, { shown, hidden = [], flags = [], env = NOW }) {
  const pair = (page) => (Array.isArray(page) ? page : [page, '']);
  const files = (pages, text) => pages.map(pair).map(([path, keys]) => [join(docs, path), keys + text]);
  const names = (pages) => pages.map((page) => pair(page)[0]).sort();
  const pages = Object.fromEntries([...files(shown, 'The tide turns.'), ...files(hidden, 'A walrus.')]);
  const result = await publish(join(tempFolder({ ...settings, ...pages }), docs), ['--strict', ...flags], { env });
  assert.deepEqual([result.paths.sort(), result.leftOut('settings')], [names(shown), names(hidden)]);
  return result.stderr;
}

describe('patterns', () => {
  test("MkDocs's are those of .gitignore, in two lists", async () => {
    const exclude = 'exclude_docs: |\n  private/  # Anywhere.\n  /top.md\n  *.old.md\n  !keep.old.md';
    const settings = { 'mkdocs.yml': `docs_dir: text\n${exclude}\ndraft_docs: |\n  drafts/\n  !top.md` };
    const stderr = await check(settings, 'text', {
      shown: ['a/top.md', 'a/templates/a.md', 'keep.old.md', 'private.md'],
      hidden: ['a/private/b.md', 'b.old.md', 'drafts/a.md', 'templates/a.md', 'top.md'],
    });
    assert.match(stderr, /hidden by the site's settings: .*; to index one, change the pattern/);
  });

  test('they count from above and below their folder, and through INHERIT', async () => {
    const settings = { 'mkdocs.yml': 'INHERIT: base.yml', 'base.yml': 'INHERIT: mkdocs.yml\nexclude_docs: /en/b.md' };
    await check(settings, 'docs/en', { shown: ['a.md'], hidden: ['b.md'] });
    await check(settings, '.', { shown: ['docs/en/a.md', 'en/b.md'], hidden: ['docs/en/b.md'] });
  });

  test("Sphinx's start at the top, and only two stars match a slash", async () => {
    const conf = `# exclude_patterns = ['a.md']
extensions = ['a.md']; exclude_patterns: list[str] = [
    'private.md',  # Don't publish 'a.md'.
    r"old/*.md", '**/notes', '**.tmp.md'
]
exclude_patterns += ['more']
if not tags.has('staff'):
    exclude_patterns.append('staff/**')
templates_path = ['a.md']`;
    const stderr = await check({ 'src/conf.py': conf }, 'src', {
      shown: ['a.md', 'b/private.md', 'notes/a.md', 'old/new/a.md'],
      hidden: ['b/c/d.tmp.md', 'b/c/notes/a.md', 'd.tmp.md', 'more/a.md', 'old/a.md', 'private.md', 'staff/a/b.md'],
    });
    assert.doesNotMatch(stderr, /cannot be read/);
    await check({ '_config.yml': 'exclude_patterns: [b.md]' }, '.', { shown: ['a.md'], hidden: ['b.md'] });
  });

  test("Jekyll's are prefixes, or have stars that match a slash", async () => {
    const config = 'exclude: [notes.md, /old/, "*.tmp.md", READ, keep.md]\ninclude: [keep.md, old/a.md]';
    await check({ '_config.yml': config }, '.', {
      shown: ['a/notes.md', 'keep.md', 'old/a.md', 'older.md'],
      hidden: ['README.md', 'a/b/c.tmp.md', 'notes.md', 'old/b.md', 'vendor/bundle/a.md'],
    });
  });

  test("VitePress's start at its srcDir", async () => {
    const config = `export default defineConfig({
  // srcExclude: ['a.md'],
  srcDir: './src',
  srcExclude: ['**/README.md', /* 'a.md', */ "{old,new}/**"], ignoreDeadLinks: ['a.md'],
})`;
    for (const file of ['config.mts', 'config/shared.ts'])
      await check({ [`docs/.vitepress/${file}`]: config }, 'docs/src', {
        shown: ['a.md', 'b/old/a.md'],
        hidden: ['README.md', 'b/README.md', 'old/a.md'],
      });
  });

  test("Docusaurus's start at the path of their own instance", async () => {
    const config = `const old = ['old/**'];
const docs = { exclude: ['internal/**', '**/*.tmp.{md,mdx}', 'api', ...old] };
export default async function createConfig() {
  return {
    presets: [['classic', { docs, pages: false, blog: { path: 'news', exclude: ['b.md'] }, sitemap: { exclude: ['a.md'] } } satisfies Options]],
    plugins: [
      [require.resolve('@docusaurus/plugin-content-docs'), { id: 'api', path: './docs/api', exclude: ['b.md'] }],
      ['content-pages', { exclude: ['b.md'] }],
      ['askbook/docusaurus', { exclude: ['**/a.md', computed()] }],
      ['other', { docs: { exclude: ['a.md'] } }],
    ],
  };
}`;
    const settings = { 'docusaurus.config.ts': config };
    const stderr = await check(settings, '.', {
      shown: ['docs/a.md', 'docs/api/a.md', 'docs/b.md', 'docs/c/internal/a.md', 'news/a.md', 'news/old/a.md'],
      hidden: [
        ...['docs/api/b.md', 'docs/c/d.tmp.md', 'docs/internal/a.md', 'docs/old/a.md', 'news/b.md', 'src/pages/b.md'],
        ...['api_versioned_docs/version-1/b.md', 'versioned_docs/version-1/internal/a.md'],
        'i18n/de/docusaurus-plugin-content-docs/current/internal/a.md',
      ],
    });
    assert.doesNotMatch(stderr, /cannot be read/);
    await check(settings, 'docs', { shown: ['a.md', 'api/a.md'], hidden: ['api/b.md', 'internal/a.md'] });
    const only = "export default { plugins: [['content-docs', { include: ['open/**'] }]] }";
    await check({ 'docusaurus.config.js': only }, 'docs', { shown: ['open/a.md'], hidden: ['b.md'] });
    const beside = "module.exports = { presets: [['classic', { docs: { path: '../docs', exclude: ['b.md'] } }]] }";
    await check({ 'website/docusaurus.config.cjs': beside }, 'docs', { shown: ['a.md'], hidden: ['b.md'] });
  });

  test("what Docusaurus's config computes is noted", async () => {
    for (const [docs, hidden, code = ''] of [
      ["{ exclude: live ? [...more, 'b.md'] : [] }", ['b.md']],
      ["{ exclude: ['@(c|d).md', 'b.md'] }", ['b.md']],
      ['{ exclude }', ['b.md'], "const exclude = ['b.md']; exclude.push(more);"],
      ["{ path: find(), exclude: ['a.md'] }", []],
      ["{ include: [...more, 'b.md'] }", []],
      ['imported', []],
    ]) {
      const settings = {
        'docusaurus.config.mjs': `${code} export default { presets: [['classic', { docs: ${docs} }]] }`,
      };
      assert.match(await check(settings, 'docs', { shown: ['a.md'], hidden }), /cannot be read/);
    }
  });

  test("Hugo's are regular expressions, found anywhere in the path of a file or a folder", async () => {
    const config = String.raw`ignorefiles = ['\.tmp\.md$', 'content/old/', '/v\d+$', '(?i)readme']`;
    const stderr = await check({ 'hugo.toml': config }, 'content', {
      shown: ['a/old/a.md', 'a-tmp.md', 'v2.md'],
      hidden: ['README.md', 'a/b.tmp.md', 'old/a.md', 'v2/a.md'],
    });
    assert.doesNotMatch(stderr, /cannot be read/);
    const broken = { 'hugo.yaml': "ignoreFiles: ['(', '/b[.]md']" };
    assert.match(await check(broken, 'content', { shown: ['a.md'], hidden: ['b.md'] }), /cannot be read/);
  });

  test('a computed one is noted, fails no build, and costs no other', async () => {
    const python = "exclude_patterns = [os.path.join('a', 'x'), 'a' + x, f'{x}', 'b.md'] + find('a') + ['[', '{']";
    const script = "export default { srcExclude: live\n ? [...more, `a${x}`, 'b.md']\n : [] }";
    for (const settings of [{ 'conf.py': python }, { '.vitepress/config.js': script }])
      assert.match(await check(settings, '.', { shown: ['a/a.md'], hidden: ['b.md'] }), /cannot be read/);
  });

  test('what is excluded is indexed only if the author spells out its name', async () => {
    const settings = { 'conf.py': "exclude_patterns = ['_build', 'api', 'b.md']" };
    await check(settings, '_build/html', { shown: ['a.html'] });
    const flags = ['--include', '*.md', '--include', 'api/**'];
    await check(settings, '.', { shown: ['a.md', 'api/a.md'], hidden: ['b.md'], flags });
  });

  test('only the nearest project around the folder counts', async () => {
    await check({ '_config.yml': 'exclude: ["*.md"]', 'mkdocs.yml': '' }, 'docs', { shown: ['a.md'] });
  });
});

describe('inherited front matter', () => {
  test('.meta.yml hands down every key, and the nearest value wins', async () => {
    const settings = {
      'mkdocs.yml': '',
      'docs/.meta.yml': 'tags: [sea]',
      'docs/staff/.meta.yml': 'search:\n  exclude: true',
      'docs/staff/open/.meta.yml': 'search:\n  exclude: false',
      'docs/locked/.meta.yml': 'password: walrus',
    };
    await check(settings, 'docs', {
      shown: ['a.md', 'staff/open/a.md', ['staff/own.md', YAML('search: {exclude: false}')]],
      hidden: ['locked/a.md', 'staff/a.md', 'staff/deep/a.md'],
    });
    await check(settings, 'docs/staff/deep', { shown: [['b.md', YAML('search: {exclude: false}')]], hidden: ['a.md'] });
  });

  test("Hugo's cascade reaches its section, or each rule's target", async () => {
    const rules = "[[cascade]]\ncolor = 'red'\n[[cascade]]\ndraft = true\n[cascade.target]\npath = '/old/**'";
    const list = 'cascade:\n- {build: {render: never}, _target: {kind: page}}\n- {draft: true, target: {path: /x}}';
    await check({ 'hugo.toml': rules }, 'content', {
      shown: ['a.md', ['internal/open.md', YAML('draft: false')], ['parts/_index.md', YAML(list)]],
      hidden: [['internal/_index.md', YAML('cascade:\n  draft: true')], 'internal/a/pay.md', 'old/a.md', 'parts/a.md'],
    });
  });

  test("Jekyll's defaults reach their scope", async () => {
    const defaults = `defaults:
- {scope: {path: staff/open}, values: {published: true}}
- {scope: {path: staff}, values: {published: false}}
- {scope: {path: "", type: posts}, values: {search_exclude: true}}`;
    await check({ '_config.yml': defaults }, '.', { shown: ['a.md', 'staff/open/a.md'], hidden: ['staff/a.md'] });
  });

  test('it hides the built page too', async () => {
    const sources = { 'content/a.md': 'A', 'content/b/_index.md': YAML('cascade: {searchHidden: true}') };
    const project = { 'hugo.toml': '', ...sources, 'content/b/c.md': 'C' };
    await check(project, 'public', { shown: ['a/index.html'], hidden: ['b/c/index.html'] });
  });
});

describe('dates', () => {
  const dated = (pages) => Object.entries(pages).map(([name, keys]) => [`${name}.md`, YAML(keys)]);

  test('Hugo shows a page from its publishDate or date until its expiryDate', async () => {
    const shown = dated({
      east: 'date: 2025-06-15T13:30:00+02:00',
      event: 'date: 2031-01-01\npublishDate: 2025-06-15',
      offer: 'expiryDate: 2025-06-15T12:00:01.5Z',
      vague: 'date: some day in spring',
    });
    const hidden = [
      ...dated({ a: 'publishdate: 2031-01-01', b: 'expiryDate: 2020-01-01', west: 'date: 2025-06-15 08:00 -0500' }),
      ['toml.md', '+++\ndate = 2025-06-16T00:00:00Z\n+++\n'],
    ];
    await check({ 'hugo.toml': '' }, 'content', { shown, hidden });
    await check({ 'config.toml': 'baseURL = "/"' }, 'content', { shown, hidden });
    await check({ 'hugo.toml': 'buildFuture = true\nbuildExpired = true' }, 'content', { shown: hidden });
  });

  test('Jekyll holds back posts, but not pages', async () => {
    const future = ['2031-01-01-a.md', ...dated({ b: 'date: 2031-01-01' })];
    await check({ '_config.yml': '' }, '_posts', { shown: ['2020-01-01-a.md'], hidden: future });
    await check({ '_config.yml': 'future: true' }, '_posts', { shown: future });
    await check({ '_config.yml': '' }, '.', { shown: future });
  });

  test('elsewhere a date hides nothing, and the clock stands in for SOURCE_DATE_EPOCH', async () => {
    const hidden = dated({ b: 'publishDate: 2999-01-01', c: 'expiryDate: 2020-01-01' });
    const shown = dated({ a: 'date: 2999-01-01', d: 'publishDate: 2020-01-01' });
    await check({ 'config.toml': 'base_url = "/"' }, 'content', { shown, hidden, env: {} });
  });
});

test('hidden: true hides a page, but not in a sidebar', async () => {
  const { paths, leftOut } = await publish({
    'a.mdx': `${YAML('hidden: true')}A walrus.`,
    'b.mdx': `${YAML('sidebar:\n  hidden: true')}The tide turns.`,
  });
  assert.deepEqual([paths, leftOut('unlisted')], [['b.mdx'], ['a.mdx']]);
});

test('ordinary projects lose no page', async () => {
  const settings = {
    'mkdocs.yml': 'nav: [a.md]\nnot_in_nav: b.md\nplugins:\n- search: {exclude: [b.md]}\nx: !ENV [X, false]',
    'docs/conf.py': "exclude_patterns = ['_build', 'Thumbs.db', '.DS_Store']\nexclude_trees = ['b.md']",
    'docs/_config.yml': 'exclude: [Gemfile, "", /]\ndefaults: [{scope: {path: ""}, values: {layout: page}}]',
    'docs/.vitepress/config.js': 'export default { srcExclude: [] }',
  };
  assert.doesNotMatch(await check(settings, 'docs', { shown: ['a.md', 'b.md', 'build/c.md'] }), /cannot be read/);
});
