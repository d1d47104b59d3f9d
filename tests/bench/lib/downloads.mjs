/** What readers download, counted from a browser's requests. The benchmark reports it and CI enforces it. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { askWithEncoder, openChat } from '../../support/reader.mjs';
import { withReader, withSite } from './site.mjs';

/**
 * In gzipped bytes. Each is up to 5% over the measured size, as a guard against accidents. A change that needs more
 * raises it, and says what the reader gets for it. Those that start with `first` are for the Rust book.
 */
export const BUDGETS = {
  idlePage: 7_300,
  idlePageInUrdu: 8_100,
  code: 1_410_000,
  firstResults: 345_000,
  firstPassages: 980_000,
  firstHybrid: 8_950_000,
  vector: 205,
};

const withBook = (dist, index, work) => withSite({ '/dist/': dist, '/askbook/': index }, {}, work);

/** A page with the widget, on which the reader does nothing. */
export function idlePage(dist, index, path = '/widget') {
  return withBook(dist, index, (site) =>
    withReader(async (visit) => {
      const page = await visit(site.url + path);
      await page.getByRole('button').first().waitFor();
      await site.settled();
      const layoutShift = await page.evaluate(() => {
        const observer = new PerformanceObserver(() => {});
        observer.observe({ type: 'layout-shift', buffered: true });
        return observer.takeRecords().reduce((total, { value }) => total + value, 0);
      });
      return { bytes: site.bytes(), paths: site.paths(), layoutShift };
    }),
  );
}

/** A reader opens the widget and gets a hybrid answer, then does the same on another visit. */
export function twoVisits(dist, index, question, path = '/widget') {
  return withBook(dist, index, (site) =>
    withReader(async (visit) => {
      async function ask() {
        site.forget();
        const page = await visit(site.url + path);
        await openChat(page);
        await askWithEncoder(page, question);
        await site.settled();
        return {
          all: site.bytes(),
          code: site.bytes(/^\/dist\/(?!wasm\/embedder)/),
          encoder: site.bytes(/\/model\/|embedder/),
        };
      }
      return { first: await ask(), next: await ask() };
    }),
  );
}

/** For each question, what a new reader downloads, code included, to get passages through `openBook`. */
export function firstPassages(dist, index, questions) {
  return withBook(dist, index, async (site) => {
    const counts = [];
    for (const question of questions) {
      site.forget();
      await withReader(async (visit) => {
        const page = await visit(`${site.url}/blank`);
        await page.evaluate(async (question) => {
          const { openBook } = await import('/dist/index.js');
          // The encoder would start to download after this search, and blur the count.
          const book = await openBook({ index: '/askbook/', encoder: 'manual' });
          await book.search(question);
        }, question);
      });
      counts.push(site.bytes());
    }
    return counts;
  });
}

/** For each text, what a new reader downloads, code included, until the search box shows its results. */
export function firstResults(dist, index, texts) {
  return withBook(dist, index, async (site) => {
    const counts = [];
    for (const text of texts) {
      site.forget();
      await withReader(async (visit) => {
        const page = await visit(`${site.url}/widget-with-search`);
        await page.keyboard.press('Control+k');
        await page.getByRole('combobox').fill(text);
        await page.getByRole('group').getByRole('option').first().waitFor();
        await site.settled();
      });
      counts.push(site.bytes());
    }
    return counts;
  });
}

export function bytesPerVector(index) {
  const { encoder, passages } = JSON.parse(readFileSync(join(index, 'manifest.json'), 'utf8'));
  return encoder.vectors.bytes / passages;
}
