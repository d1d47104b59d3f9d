/** Orama's schema and tokenizer, for the side that builds its index and the side that loads it. */
import { create } from '@orama/orama';
import { DIMENSIONS } from './minilm.js';
import { STOP_WORDS } from './shared.js';

export function emptyDatabase() {
  return create({
    schema: { title: 'string', section: 'string', text: 'string', embedding: `vector[${DIMENSIONS}]` },
    components: { tokenizer: { stemming: true, stopWords: [...STOP_WORDS] } },
  });
}
