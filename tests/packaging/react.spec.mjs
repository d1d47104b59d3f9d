/** `askbook/react`, in an app that Vite builds. */
import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { ROOT, sampleIndex } from '../support/books.mjs';
import { ask } from '../support/reader.mjs';
import { serve } from '../support/server.mjs';
import { copyFixture, install, newProject, run } from './project.mjs';

const ON_SERVER = `import { createElement } from 'react'; import { renderToString } from 'react-dom/server';
  import { AskBook } from 'askbook/react';
  console.log(renderToString(createElement(AskBook, { index: '/i/', bookId: 'b', options: {} })));`;

for (const major of [18, 19]) {
  test(`React ${major} checks the types, and renders with inline options start no further worker`, async ({ page }) => {
    const packages = ['react', 'react-dom', '@types/react', '@types/react-dom'].map((name) => `${name}@${major}`);
    const app = await install(copyFixture('react', newProject()), 'vite@8.4.5', ...packages);
    expect(await run(app, [join(ROOT, 'node_modules/.bin/tsc')])).toBe('');
    expect(await run(app, ['node', '--input-type=module', '--eval', ON_SERVER])).toBe(
      '<ask-book index="/i/" book-id="b"></ask-book>\n',
    );
    // Only React's development build runs each effect twice.
    await run(app, ['npx', '--no', 'vite', 'build', '--mode', 'development'], { NODE_ENV: 'development' });

    const site = await serve({ '/': join(app, 'dist'), '/askbook/': await sampleIndex({ model: 'none' }) });
    const press = (name) => page.getByRole('button', { name, exact: true }).click();
    let started = 0;
    page.on('worker', () => started++);
    try {
      await page.goto(site.url);
      await expect(page.getByLabel('Found')).toContainText('Sensors');
      await press('Help');
      await expect(page.getByText('Ask away')).toBeVisible();
      for (const count of [1, 2, 3]) {
        await press('Render');
        await ask(page, 'How does a lidar measure distance?');
        await expect(page.getByLabel('Answered')).toHaveText(`${count}: Written at render ${count} [1].`);
      }
      expect(started).toBe(2);
      await expect(page.locator('ask-book[selection-only]')).toHaveJSProperty('reader', {
        background: 'Seen 3 renders',
      });

      await press('Break');
      await expect(page.getByLabel('Found')).toHaveText('index_missing');
      await press('Leave');
      await expect.poll(() => page.workers().length).toBe(1);
    } finally {
      await site.close();
    }
  });
}
