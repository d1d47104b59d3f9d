/** Counters and reports in PostgreSQL, through whichever driver the author uses. */
import type { CounterStore, ReportSink } from '../options.js';
import { type ReportRow, inPages } from './rows.js';
import { sweeper } from './sweeper.js';

/** Runs one statement, with `values` for its `$1` and so on. It resolves to the rows, or to `{ rows }`. */
export type PostgresQuery = (statement: string, values: string[]) => PromiseLike<unknown>;

const UNDEFINED_TABLE = '42P01';

/**
 * Hosts such as Supabase and Neon can serve a table over HTTP unless it has row-level security. Their callers act under
 * a role that they did not log in with, so the policy leaves them nothing, and leaves other roles their grants.
 */
const setUp = (table: string, columns: string) => `do $$ begin
  perform pg_advisory_xact_lock(hashtext('${table}'));
  if to_regclass('${table}') is null then create table if not exists ${table} (${columns}); end if;
  if (select not relrowsecurity and pg_has_role(relowner, 'usage') from pg_class where oid = '${table}'::regclass) then
    alter table ${table} enable row level security;
    drop policy if exists logged_in on ${table};
    create policy logged_in on ${table} using (current_user = session_user);
  end if;
end $$`;

/** Gives what runs statements on a table, which it first makes and secures if that is needed. */
function onTable(query: PostgresQuery, table: string, columns: string) {
  if (typeof query !== 'function') {
    throw new TypeError('askbook: give PostgreSQL as a function such as (text, values) => pool.query(text, values).');
  }
  let isSetUp = false;
  return async function run<Row>(statement: string, ...values: string[]): Promise<Row[]> {
    const wasSetUp = isSetUp;
    try {
      if (!isSetUp) await query(setUp(table, columns), []);
      isSetUp = true;
      const result = (await query(statement, values)) as Row[] | { rows: Row[] } | undefined;
      return Array.isArray(result) ? result : (result?.rows ?? []);
    } catch (error) {
      if (!wasSetUp || (error as { code?: string } | undefined)?.code !== UNDEFINED_TABLE) throw error;
      // The author has dropped it, to start afresh.
      isSetUp = false;
      return run(statement, ...values);
    }
  };
}

/**
 * A `store` that counts in the PostgreSQL table `askbook_counters`, which it makes. Give it
 * `(text, values) => pool.query(text, values)`.
 */
export function postgresStore(query: PostgresQuery): CounterStore {
  const run = onTable(
    query,
    'askbook_counters',
    'key text primary key, count bigint not null, expires timestamptz not null',
  );
  const add = `insert into askbook_counters as old values ($1, $2::text::bigint, now() + $3::text::interval)
    on conflict (key) do update set count = old.count + excluded.count returning count`;
  const sweep = sweeper(() => run('delete from askbook_counters where expires <= now()'));
  return {
    async increment(key, ttlSeconds, amount) {
      await sweep();
      const [row] = await run<{ count: string }>(add, key, String(amount), `${ttlSeconds} seconds`);
      return Number(row?.count);
    },
  };
}

/**
 * A sink for `reports` that adds a row for each to the PostgreSQL table `askbook_reports`. It makes the table if its
 * role may.
 */
export function postgresSink(query: PostgresQuery): ReportSink {
  const columns = `id bigint generated always as identity primary key,
    received_at timestamptz not null default now(), report jsonb not null`;
  const run = onTable(query, 'askbook_reports', columns);
  // By way of text, since some drivers would encode a jsonb parameter a second time.
  const insert = 'insert into askbook_reports (report) values ($1::text::jsonb)';
  const page = 'select id, report::text from askbook_reports where id > $1::text::bigint order by id limit 1000';
  const sink: ReportSink = (report) => run(insert, JSON.stringify(report));
  sink.list = () => inPages((id) => run<ReportRow>(page, id));
  return sink;
}
