/** Each site generator's recipe, built by that generator for a sub-path. A reader then follows a citation. */
import { existsSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { expect, test } from '@playwright/test';
import { INTEGRATIONS } from '../../scripts/integrations.mjs';
import { run } from '../packaging/project.mjs';
import { askbook, tempFolder } from '../support/books.mjs';
import { ask, openChat, openInBook } from '../support/reader.mjs';
import { serve } from '../support/server.mjs';
import { highlightedSentence } from '../widget/site.mjs';
import { fromRecipe } from './support.mjs';

const SENTENCE = 'Grease keeps the teeth from wearing, and must be renewed every thousand hours.';
const HEADING = "Oil & grease: what's needed";
const FILLER = 'A gearbox trades the speed of a motor for torque.\n\n'.repeat(40);

const pages = (folder) => ({
  [`${folder}/index.md`]: '# Machines\n\nThis book is about small machines.\n',
  [`${folder}/sensing/lidar.md`]: '# Lidar\n\nA lidar measures distance by timing pulses of light.\n',
  [`${folder}/own.md`]: '---\naskbook: false\n---\n# Own\n\nA walrus opts out.\n',
  [`${folder}/staff.md`]: '---\nsearch: false\n---\n# Staff\n\nA walrus opts out of search.\n',
  [`${folder}/drive/gears.md`]: `# Gears\n\n${FILLER}## ${HEADING}\n\n${SENTENCE} Use one that is made for plastics if the gears are printed.\n`,
});

const GENERATORS = {
  mdbook: {
    files: {
      ...pages('src'),
      'book.toml': '[book]\ntitle = "Machines"\n',
      'src/SUMMARY.md':
        '- [Machines](index.md)\n- [Lidar](sensing/lidar.md)\n- [Gears](drive/gears.md)\n- [Own](own.md)\n',
      'src/solutions.md': '# Solutions\n\nA walrus is not listed.\n',
    },
    bin: () => dirname(INTEGRATIONS.mdbook()),
    out: 'book',
    start: 'sensing/lidar.html',
  },
  mkdocs: {
    files: {
      ...pages('docs'),
      'mkdocs.yml':
        'site_name: Machines\nextra_javascript: [askbook.mjs]\ntheme: { name: mkdocs, highlightjs: false }\n',
    },
    bin: INTEGRATIONS.python,
    out: 'site',
    start: 'sensing/lidar/',
  },
  vitepress: {
    files: pages('docs'),
    packages: ['vitepress@1.6.4'],
    out: 'docs/.vitepress/dist',
    start: 'sensing/lidar.html',
  },
};

for (const [name, { files, packages = [], bin = tempFolder, out, start }] of Object.entries(GENERATORS)) {
  test(`the ${name} recipe`, async ({ page }) => {
    const project = tempFolder({ 'package.json': '{ "private": true, "type": "module" }', ...files });
    await fromRecipe(name, project, ...packages);
    const env = { PATH: bin() + delimiter + process.env.PATH, BASE: '/machines/' };
    for (let builds = 0; builds < 2; builds++)
      await run(project, ['sh', 'build.sh', '--model', 'none', '--strict'], env);
    expect(existsSync(join(project, out, 'askbook-code/dist'))).toBe(false);
    const { stdout: passages } = await askbook(['inspect', join(project, out, 'askbook'), '--passages']);
    expect(passages).not.toContain('walrus');

    const site = await serve({ '/machines/': join(project, out) });
    const errors = [];
    page.on('pageerror', (error) => errors.push(error.message));
    try {
      await page.goto(`${site.url}/machines/${start}`);
      await openChat(page);
      const { references } = await ask(page, 'How often is grease renewed?');
      expect(references.filter(({ fullText }) => fullText.includes(SENTENCE))).toHaveLength(1);
      await openInBook(page);
      await expect(page).toHaveURL(/\/machines\/drive\/gears.*#./);
      await expect.poll(() => page.evaluate(highlightedSentence).catch(() => null)).toContain(SENTENCE);
      const anchor = decodeURIComponent(new URL(page.url()).hash.slice(1));
      await expect(page.locator(`[id="${anchor}"]`)).toContainText('grease');
      await expect(page.getByRole('log')).toContainText('How often is grease renewed?');
      expect(errors).toEqual([]);
    } finally {
      await site.close();
    }
  });
}
