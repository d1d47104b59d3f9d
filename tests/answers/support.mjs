/** What the tests of answers share: books that close themselves, and a model that records its prompts. */
import { after } from 'node:test';
import { openBook } from 'askbook';
import { caseFolder } from '../cli/commands.mjs';
import { buildIndex, sampleIndex } from '../support/books.mjs';

export const LIDAR = 'How does a lidar measure distance?';

const opened = [];
after(() => Promise.all(opened.map((book) => book.close())));

export async function open(options) {
  return opened[opened.push(await openBook(options)) - 1];
}

/** The sample book on keywords alone. */
export const openSample = async (options) => open({ index: await sampleIndex({ model: 'none' }), ...options });

export const openCase = async (name, options) => open({ index: await buildIndex(caseFolder(name)), ...options });

/** An `llm` that always says `text`. Its `prompt` is the last message that it got, and `system` the first. */
export function recordingModel(text = 'So it is [1].') {
  const llm = ({ messages }) => {
    Object.assign(llm, { system: messages[0].content, prompt: messages.at(-1).content, calls: llm.calls + 1 });
    return text;
  };
  return Object.assign(llm, { calls: 0 });
}

/** An `llm` that gives `replies` in turn, a letter at a time, and then repeats the last. It keeps each call's messages. */
export function scripted(...replies) {
  const calls = [];
  async function* llm({ messages }) {
    const reply = replies[Math.min(calls.push(messages), replies.length) - 1];
    yield* typeof reply === 'function' ? reply(messages) : reply;
  }
  return Object.assign(llm, { calls, last: (call) => calls[call].at(-1).content });
}

/** Asks the questions in one session, and resolves to their turns. */
export async function converse(book, questions, options) {
  const turns = [];
  for (const question of questions)
    turns.push(await book.ask(question, { ...options, sessionId: turns[0]?.sessionId }));
  return turns;
}

export const on = (currentPage) => ({ search: { currentPage } });
export const distinct = (references, field) => [...new Set(references.map((reference) => reference[field]))];

/** A paragraph of about 600 characters that shares no word with any question. */
export const filler = (n) => `Lorem ipsum ${n} dolor sit amet, consectetur adipiscing elit sed eiusmod. `.repeat(8);
