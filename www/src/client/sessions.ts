/** `book.sessions`: checks arguments and forwards them. */
import type { BookEvent } from '../types/book.js';
import type { Session, Sessions, Turn } from '../types/history.js';
import type { Connection } from './connection.js';
import * as options from './options.js';
import { check, flag, name, oneOf, text, type Rule } from './rules.js';

/** A turn as the engine sends it. */
export type StoredTurn = Omit<Turn, 'citations'>;

/** Adds `citations`, which would double the size of a record if it were stored. */
export function withCitations(turn: StoredTurn): Turn {
  const cited = turn.references.filter((reference) => reference.cited);
  return { ...turn, citations: cited.length > 0 ? cited : [...turn.references] };
}

/** Checks a session's fields. Unlike other options, a `state` of `null` is a value. */
function checkFields<T extends Partial<Session> | undefined>(rule: Rule, given: T, name: string): T {
  return { ...check(rule, given, name), ...(given?.state === null && { state: null }) };
}

export function createSessions(engine: Connection, emit: (event: BookEvent) => void): Sessions {
  const update = async (id: string, changes: object) => {
    await engine.call('sessions.update', { id: check(text, id, 'id'), changes });
  };
  return {
    list: async (given) => engine.call('sessions.list', check(options.list, given, 'options')),
    async get(id) {
      type Stored = { session: Session; turns: StoredTurn[]; damagedTurns: number } | null;
      const stored = await engine.call<Stored>('sessions.get', { id: check(text, id, 'id') });
      if (!stored) return undefined;
      return { ...stored.session, turns: stored.turns.map(withCitations), damagedTurns: stored.damagedTurns };
    },
    async create(given) {
      return engine.call('sessions.create', checkFields(options.newSession, given ?? {}, 'options'));
    },
    update: async (id, changes) => update(id, checkFields(options.sessionChanges, changes, 'changes')),
    rename: async (id, title) => update(id, { title: check(name, title, 'title') }),
    archive: async (id, archived = true) => update(id, { archived: check(flag, archived, 'archived') }),
    end: (id) => update(id, { ended: true }),
    reopen: (id) => update(id, { ended: false }),
    async rate(turnId, rating) {
      if (rating !== null) check(oneOf('up', 'down'), rating, 'rating');
      const turn = await engine.call<StoredTurn>('sessions.rate', { id: check(text, turnId, 'turnId'), rating });
      emit({ type: 'rating', turn: withCitations(turn) });
    },
    async delete(id) {
      await engine.call('sessions.delete', { id: check(text, id, 'id') });
    },
    async clear() {
      await engine.call('sessions.clear');
    },
    export: async (given) => engine.call('sessions.export', check(options.exporting, given, 'options')),
    import: async (json) => engine.call('sessions.import', { json: check(text, json, 'json') }),
    summary: () => engine.call('sessions.summary'),
  };
}
