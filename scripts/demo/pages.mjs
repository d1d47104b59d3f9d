/** Writes the demo's home page and a page for each chapter, at the addresses that the index links to. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { listFiles, writeAtomically } from '../lib/files.mjs';
import { SAMPLE_BOOK } from '../lib/paths.mjs';
import { admonition, renderChapter } from './markdown.mjs';

/** @typedef {{ route: string, title: string, description: string, markdown: string }} Chapter */

const BOOK_TITLE = 'A Small Book of Robotics';
const QUESTIONS = [
  'What is inverse kinematics?',
  'How does a lidar measure distance?',
  'Why does my controller overshoot after the motor saturates?',
];
const KEYWORDS_NOTE = admonition(
  'note',
  '<p>The embedding model could not be downloaded, so search uses keywords alone. Run <code>npm start</code> again when you are online.</p>',
);

/** @returns {Chapter[]} */
function readChapters() {
  return listFiles(SAMPLE_BOOK).map((file) => {
    const source = readFileSync(join(SAMPLE_BOOK, file), 'utf8');
    return {
      route: `/${file.replace(/^\d+-|\.mdx?$/g, '')}`,
      title: /^# (.+)/m.exec(source)?.[1] ?? file,
      description: /^description: (.+)/m.exec(source)?.[1] ?? '',
      markdown: source.replace(/^---\n[^]*?\n---\n/, ''),
    };
  });
}

/** @param {Chapter[]} chapters */
function cards(chapters) {
  const links = chapters.map(
    ({ route, title, description }) => `<a href="${route}">${title} <span>${description}</span></a>`,
  );
  return `<div class="cards">${links.join('')}</div>`;
}

/** @param {Chapter[]} chapters */
function home(chapters) {
  return `<h1>Ask this book a question</h1>
<p class="lead">Each answer cites the passages that it rests on. Search runs in your browser, and your chats stay there.</p>
<div class="questions">${QUESTIONS.map((question) => `<button data-question>${question}</button>`).join('')}</div>
<p>Or open a chapter, select a sentence and choose “Ask about this”. Answers are quotations from the book until you
connect a model in the chat’s settings.</p>
<h2>Chapters</h2>${cards(chapters)}`;
}

/**
 * @param {string} site A folder whose index.html is the frame, as Trunk has processed it.
 * @param {{ hasModel: boolean }} options
 */
export function writePages(site, { hasModel }) {
  const frame = readFileSync(join(site, 'index.html'), 'utf8');
  const chapters = readChapters();

  /** @type {(route: string, title: string, content: string) => void} */
  const writePage = (route, title, content) => {
    const links = chapters.map(
      (chapter, position) =>
        `<a href="${chapter.route}"${chapter.route === route ? ' aria-current="page"' : ''}>${position + 1}. ${chapter.title}</a>`,
    );
    /** @type {Record<string, string>} */
    const slots = { title, chapters: links.join(''), content: (hasModel ? '' : KEYWORDS_NOTE) + content };
    writeAtomically(
      join(site, route, 'index.html'),
      frame.replace(/\{\{(title|chapters|content)\}\}/g, (_, name) => slots[name] ?? ''),
    );
  };

  writePage('/', BOOK_TITLE, home(chapters));
  for (const [position, { route, title, markdown }] of chapters.entries()) {
    const neighbours = chapters.filter((_, other) => Math.abs(other - position) === 1);
    writePage(route, `${title} · ${BOOK_TITLE}`, `<article>${renderChapter(markdown)}</article>${cards(neighbours)}`);
  }
}
