/** `book.sessions`: forwards each method to the engine. */
import { ruleFor } from '../options/index.js';
import type { BookEvent } from '../types/book.js';
import type { Sessions, Turn } from '../types/history.js';
import type * as protocol from '../protocol/types.js';
import { check } from './check.js';
import type { Connection } from './connection.js';

/** Adds `citations`, which would double the size of a record if it were stored or sent. */
export function withCitations(turn: protocol.Turn): Turn {
  const cited = turn.references.filter((reference) => reference.cited);
  return { ...turn, citations: cited.length > 0 ? cited : [...turn.references] };
}

export function createSessions(engine: Connection, emit: (event: BookEvent) => Promise<boolean>): Sessions {
  return {
    list: (options = {}) => engine.call('listSessions', { options }),
    async get(id, options = {}) {
      const conversation = await engine.call('getSession', { id, options });
      return conversation ? { ...conversation, turns: conversation.turns.map(withCitations) } : undefined;
    },
    create: (options = {}) => engine.call('createSession', { options }),
    update: (id, changes) => engine.call('updateSession', { id, changes }),
    rename: (id, title) => engine.call('renameSession', { id, title }),
    archive: (id, archived = true) => engine.call('archiveSession', { id, archived }),
    end: (id) => engine.call('endSession', { id, ended: true }),
    reopen: (id) => engine.call('endSession', { id, ended: false }),
    async rate(turnId, rating, given = {}) {
      const options = check(ruleFor('RateOptions'), given, 'options');
      const turn = withCitations(await engine.call('rateTurn', { turnId, rating }));
      return { reported: emit({ type: 'rating', ...options, turn }) };
    },
    delete: (id) => engine.call('deleteSession', { id }),
    clear: () => engine.call('clearHistory', {}),
    async export(options = {}) {
      let file = '';
      const onProgress = (progress: protocol.Progress) => (file += progress.type === 'text' ? progress.piece : '');
      await engine.call('exportHistory', { options, pageUrl: globalThis.location?.href }, { onProgress });
      return file;
    },
    import: (json, options = {}) => engine.call('importHistory', { json, options }),
    summary: () => engine.call('summarizeHistory', {}),
  };
}
