/** Indexes the large books that several evaluations share. */
import { evalIndex } from './indexes.mjs';

for (const name of ['ray-docs', 'rust-book']) await evalIndex(name);
