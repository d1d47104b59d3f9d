/** MiniSearch with stemming and stop words, from a prebuilt index that holds no passage text. */
import { stemmer } from '@orama/stemmers/english';
import MiniSearch from 'minisearch';
import { PEER_HITS, STOP_WORDS } from './shared.js';

export const OPTIONS = {
  fields: ['title', 'section', 'text'],
  processTerm: (term) => (STOP_WORDS.has(term.toLowerCase()) ? null : stemmer(term.toLowerCase())),
};

export async function open() {
  const index = MiniSearch.loadJSON(await (await fetch('/peers/minisearch.json')).text(), OPTIONS);
  return (question) =>
    index
      .search(question)
      .slice(0, PEER_HITS)
      .map(({ id }) => Number(id));
}
