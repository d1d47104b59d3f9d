/** What the plugin reads from a real site: posts, pages, further files, components, anchors and the sidebar. */
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { writeAtomically } from '../../scripts/lib/files.mjs';
import { askbook } from '../support/books.mjs';
import { startLlmServer } from '../support/llm-server.mjs';
import { build, newSite, passagesOf } from './docusaurus-site.mjs';
import { shared } from './project.mjs';

const BODY = 'This section has enough words of its own to be a passage, and so to have a link that the build checks.';
const HEADINGS = [
  'build:prod',
  '`test:unit` script',
  'Area in m²',
  '① Start',
  'At 12:30',
  'std::mem',
  'a\\:b',
  'Note: this',
];
const FILES = {
  'docs/anchors.md': `# Anchors\n\n${HEADINGS.map((heading) => `## ${heading}\n\n${BODY}\n\n`).join('')}`,
  'docs/prices.mdx': "import Prices from '@site/src/Prices';\n\n# Prices\n\nWhat we charge.\n\n<Prices />\n",
  'src/Prices.js':
    'export default () => <p>A rye loaf costs four crowns, and pumpernickel costs nine on holidays.</p>;',
  'src/Staff.js': 'export default ({ children }) => (process.env.FOR_STAFF ? children : null);',
  'docs/oven.mdx': `import Staff from '@site/src/Staff';
import Tabs from '@theme/Tabs';
import TabItem from '@theme/TabItem';

# Oven

Light it at four. <Staff>The walrusfour key is under the mat.</Staff> Bake at five.

![The oven's door](./door.svg)

<Tabs lazy>
  <TabItem value="Gas">Open the tap.</TabItem>
  <TabItem value="Wood">Stack the birch.</TabItem>
</Tabs>
`,
  'docs/door.svg': `<svg xmlns="http://www.w3.org/2000/svg" width="99" height="99"><!--${'large '.repeat(2000)}--></svg>`,
  'docs/no-search.md': '---\nsearch: false\nsidebar_label: walruslabel\n---\nwalrusone',
  'docs/no-index.md': '<head>\n  <meta name="robots" content="noindex" />\n</head>\n\nwalrustwo',
  'blog/2024-05-01-harvest.md': '# Harvest\n\nThe spelt came in early.\n\n<!-- truncate -->\n',
  'blog/2024-06-01-draft.md': '---\nunlisted: true\n---\nwalrusthree',
  'src/pages/about.md': '# About\n\nWe opened in a disused lighthouse.',
  'src/pages/jobs.js':
    'import Layout from \'@theme/Layout\';\nexport default () => <Layout title="Jobs"><h1>Jobs</h1><p>We need an apprentice.</p></Layout>;',
  'static/files/allergens.txt': 'Every loaf may hold traces of sesame.',
};

async function buildWith(options) {
  const site = await newSite();
  for (const [path, content] of Object.entries(FILES)) writeAtomically(join(site, path), content);
  const config = {
    rspack: true,
    presets: [['classic', { docs: { lastVersion: 'current' } }]],
    askbook: ['askbook/docusaurus', { model: 'none', ...options }],
  };
  const { out, log } = await build(site, config, ['--locale', 'en']);
  const index = join(out, 'askbook/latest');
  const passages = await passagesOf(index);
  return { index, log, passages, holding: (word) => passages.find(({ text }) => text.includes(word)) };
}

const built = shared(() => buildWith({ include: ['blog', 'pages', 'static/files/*.txt'] }));

test('include adds posts, pages and further files, with their links', async () => {
  const { holding } = await built();
  expect(['spelt came', 'lighthouse', 'apprentice', 'sesame'].map((word) => holding(word)?.url)).toEqual([
    '/handbook/blog/2024/05/01/harvest',
    '/handbook/about',
    '/handbook/jobs',
    '/handbook/files/allergens.txt',
  ]);
});

test('without it they stay out, and the build says so', async () => {
  const { holding, log } = await buildWith({});
  expect(['spelt came', 'lighthouse', 'sesame'].filter(holding)).toEqual([]);
  expect(log).toContain(
    "not indexed, unless the option include has 'blog', 'pages': 1 blog post and 2 standalone pages",
  );
});

test("every anchor is Docusaurus's own, or the build would have failed", async () => {
  const { passages } = await built();
  const anchors = passages.filter(({ path }) => path === 'docs/anchors.md').map(({ url }) => url.split('#')[1]);
  expect(anchors).toEqual(['build', 'testunit-script', 'area-in-m', '-start', 'at-1230', 'stdmem', 'ab', 'note-this']);
});

test('text that only a component has is read from the built page', async () => {
  const { holding, log } = await built();
  expect(holding('pumpernickel').path).toBe('docs/prices.mdx');
  expect(log).toContain('docs/prices.mdx: read from the built HTML');
});

test('what the built page lacks is left out, apart from what a click draws', async () => {
  const { holding, log } = await built();
  expect(holding('Light it').text).toContain('Light it at four. Bake at five.');
  expect(holding('birch').blocks.at(-1).scopes).toEqual([{ kind: 'tab', label: 'Wood' }]);
  expect(log).toContain('docs/oven.mdx: text of the source was left out');
});

test('a figure has the address that the bundler gave its image', async () => {
  const { holding, index } = await built();
  const [{ url, alt }] = holding('Light it').figures;
  expect(alt).toBe("The oven's door");
  expect(readFileSync(join(index, '../..', url.replace('/handbook/', '')), 'utf8')).toContain('<svg');
});

test("no file of the site has the build's own embedding address", async () => {
  const service = await startLlmServer();
  const embeddings = { endpoint: service.endpoint, model: 'm' };
  const { index } = await buildWith({ model: undefined, embeddings }).finally(() => service.close());
  const files = readdirSync(join(index, '../..'), { recursive: true, withFileTypes: true }).filter((it) => it.isFile());
  const has = (text) => files.some((it) => readFileSync(join(it.parentPath, it.name), 'latin1').includes(text));
  expect([has('askbook/docusaurus'), has(new URL(service.endpoint).host)]).toEqual([true, false]);
});

test('the outline follows the sidebar, and nothing names a page that opts out', async () => {
  const { index, passages } = await built();
  const outline = JSON.parse((await askbook(['inspect', index, '--outline', '--json'])).stdout);
  const top = outline.filter(({ depth }) => depth === 0).map(({ label }) => label);
  expect(top.slice(0, 2)).toEqual(['Welcome to the bakery', 'Baking bread']);
  expect(top).toContain('Blog');
  expect(JSON.stringify([outline, passages])).not.toContain('walrus');
});
