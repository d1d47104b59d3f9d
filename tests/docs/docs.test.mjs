/** What can be checked of the README and the docs without running them. */
import assert from 'node:assert/strict';
import { existsSync, readFileSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import Slugger from 'github-slugger';
import { marked } from 'marked';
import { ROOT } from '../support/books.mjs';

const docs = readdirSync(join(ROOT, 'docs')).filter((name) => name.endsWith('.md'));
const PAGES = ['README.md', 'CHANGELOG.md', ...docs.map((name) => `docs/${name}`)].map((path) => join(ROOT, path));

function tokensOf(path, type) {
  const found = [];
  marked.walkTokens(marked.lexer(readFileSync(path, 'utf8')), (token) => token.type === type && found.push(token));
  return found;
}

test('every link leads to a file, and to a heading there', () => {
  for (const page of PAGES) {
    for (const { href } of tokensOf(page, 'link').filter(({ href }) => !/^\w+:/.test(href))) {
      const [file, anchor] = href.split('#');
      const [target, slugger] = [file ? join(dirname(page), file) : page, new Slugger()];
      assert.ok(existsSync(target), `${page}: ${href}`);
      const anchors = anchor && tokensOf(target, 'heading').map(({ text }) => slugger.slug(text));
      assert.ok(!anchor || anchors.includes(anchor), `${page}: ${href}`);
    }
  }
});

test('no page has a reader fetch the name from the registry, or another version than this', () => {
  const { version } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  for (const page of PAGES) {
    const text = readFileSync(page, 'utf8');
    assert.doesNotMatch(text, /npx askbook|npm (i|install) askbook|npm:askbook/, page);
    for (const [, named] of text.matchAll(/askbook-([\d.]+)\.tgz/g)) assert.equal(named, version, page);
  }
});
