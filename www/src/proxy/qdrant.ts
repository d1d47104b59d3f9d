/** Reads a reader's search and writes a new one for Qdrant. It can only read, and only the book's collections. */
import { type Fields, invalid, isObject, readNumber } from './body.js';
import { Refusal } from './refusal.js';
import type { Settings } from './settings.js';
import type { Outgoing } from './upstream.js';

/** These follow crates/chat/src/qdrant, which sends no more. */
const MAX_SEARCHES = 32;
const MAX_LIMIT = 200;
const VECTORS: unknown[] = ['meaning', 'terms', 'rarities'];
const FIELDS: unknown[] = ['id', 'labels'];

const foreign = () => invalid("That is not one of Askbook's searches.");

function listOf(type: 'number' | 'string', value: unknown): unknown[] {
  if (Array.isArray(value) && value.every((item) => typeof item === type)) return value;
  throw foreign();
}

function readVector(query: unknown): unknown {
  if (!isObject(query)) return listOf('number', query);
  return { indices: listOf('number', query.indices), values: listOf('number', query.values) };
}

function readFilter(filter: unknown): Fields {
  if (!isObject(filter) || !Array.isArray(filter.must)) throw foreign();
  const must = filter.must.map((condition: unknown) => {
    if (!isObject(condition) || !FIELDS.includes(condition.key) || !isObject(condition.match)) throw foreign();
    return { key: condition.key, match: { any: listOf('string', condition.match.any) } };
  });
  return { must };
}

/** Whole payloads are only for a search that comes alone, which bounds the size of a reply. */
function readSearch(search: unknown, isAlone: boolean): Fields {
  if (!isObject(search)) throw foreign();
  const { query, using, filter, with_payload: payload, with_vector: vector } = search;
  if (query !== undefined && !VECTORS.includes(using)) throw foreign();
  return {
    ...(query !== undefined && { query: readVector(query), using }),
    filter: filter === undefined ? undefined : readFilter(filter),
    limit: readNumber(search, 'limit', 1, MAX_LIMIT),
    with_payload: (payload === true && isAlone) || (payload ? ['id'] : undefined),
    with_vector: vector ? ['rarities'] : undefined,
  };
}

export function searchRequest({ searches }: Fields, collection: string, { qdrant }: Settings): Outgoing {
  if (!qdrant?.collections.includes(collection)) {
    throw new Refusal(404, 'not_found', "That is not among this proxy's Qdrant collections. Its author can add it.");
  }
  if (!Array.isArray(searches) || searches.length > MAX_SEARCHES) throw foreign();
  return {
    service: qdrant,
    route: `/collections/${collection}/points/query/batch`,
    headers: qdrant.apiKey ? { 'api-key': qdrant.apiKey } : {},
    body: { searches: searches.map((search) => readSearch(search, searches.length === 1)) },
  };
}
