/** The search box beside Pagefind, on short searches: what is found, the bytes to the first result, and a keystroke. */
import { sample } from '../lib/questions.mjs';
import { atMost, faster, mean, median, printTable, size, time } from '../lib/report.mjs';
import { ISOLATED, withReader, withSite } from '../lib/site.mjs';

const SEARCHES = 40;
/** Pagefind's own box shows the first number of results, and Askbook's the second. */
const RESULTS = [5, 12];

/** Each system's own interface. */
const BOXES = {
  askbook: {
    path: '/widget-with-search',
    field: async (page) => (await page.keyboard.press('Control+k'), page.getByRole('combobox')),
    result: '.search [role=group] [role=option]',
  },
  pagefind: { path: '/pagefind', field: async (page) => page.locator('input'), result: '.pagefind-ui__result-link' },
};

/** The two longest words of a heading, in their order, with the page that has it. */
function shortSearches(passages) {
  const searches = passages.flatMap(({ section, path }) => {
    const words = section.toLowerCase().match(/[a-z]{4,}/g) ?? [];
    const longest = words.toSorted((a, b) => b.length - a.length).slice(0, 2);
    return longest.length < 2 ? [] : [[words.filter((word) => longest.includes(word)).join(' '), path]];
  });
  return sample([...new Map(searches)], SEARCHES);
}

/** Types every search twice over. The second time, the files that it needs have been fetched. */
async function typeInLibrary([script, texts, count]) {
  const lookup = await (await import(`/pages/${script}.js`)).openBox(count);
  const [times, found] = [[], []];
  for (const text of texts) {
    for (const isTimed of [false, true]) {
      for (let letters = 1; letters <= text.length; letters++) {
        const start = performance.now();
        await lookup(text.slice(0, letters));
        if (isTimed) times.push(performance.now() - start);
      }
    }
    found.push(await lookup(text));
  }
  return { times, found };
}

async function longTasksInBox(page, field, texts) {
  await page.evaluate(() => {
    window.tasks = [];
    new PerformanceObserver((list) => window.tasks.push(...list.getEntries())).observe({ type: 'longtask' });
  });
  for (const text of texts) {
    await field.selectText();
    await page.keyboard.type(text, { delay: 60 });
  }
  return page.evaluate(() => window.tasks.length);
}

export default async function (book) {
  const searches = shortSearches(book.passages);
  const texts = searches.map(([text]) => text);
  const [rows, keystrokes, downloads] = [[], {}, {}];
  await withSite(await book.peerMounts(), { headers: ISOLATED }, async (site) => {
    for (const [system, box] of Object.entries(BOXES)) {
      site.forget();
      await withReader(async (visit) => {
        const page = await visit(site.url + box.path);
        const field = await box.field(page);
        await field.fill(texts[0]);
        await page.locator(box.result).first().waitFor();
        await site.settled();
        const bytes = (downloads[system] = site.bytes());
        if (system === 'askbook') {
          const count = await longTasksInBox(page, field, texts.slice(1, 11));
          atMost('Main-thread tasks over 50 ms while typing in the search box', count, 0, String);
        }
        for (const count of RESULTS) {
          const blank = await visit(`${site.url}/blank`);
          const { times, found } = await blank.evaluate(typeInLibrary, [system, texts, count]);
          keystrokes[`${system} ${count}`] = median(times);
          rows.push({
            System: system,
            Results: count,
            'Page found': mean(searches.map(([, path], at) => Number(found[at].includes(path)))).toFixed(2),
            'Download to first result': size(bytes),
            'Median keystroke': time(median(times)),
            'Mean keystroke': time(mean(times)),
          });
        }
      });
    }
  });
  printTable(`${book.name}: ${searches.length} searches of two words`, rows);
  atMost("Bytes to the search box's first results, beside Pagefind's", downloads.askbook, downloads.pagefind, size);
  for (const count of RESULTS) {
    const [ours, theirs] = Object.keys(BOXES).map((system) => keystrokes[`${system} ${count}`]);
    faster(`A keystroke with ${count} results, files cached`, ours, 'Pagefind', theirs, 3);
  }
}
