/** Keeps reports in PostgreSQL, through whichever driver the author uses. */
import type { ReportSink } from './options.js';

/** Runs one statement, with `values` for its `$1` and so on. */
export type PostgresQuery = (statement: string, values: string[]) => PromiseLike<unknown>;

const UNDEFINED_TABLE = '42P01';

const CREATE = `create table if not exists askbook_reports (
  id bigint generated always as identity primary key,
  received_at timestamptz not null default now(),
  report jsonb not null
)`;
// By way of text, since some drivers would encode a jsonb parameter a second time.
const INSERT = 'insert into askbook_reports (report) values ($1::text::jsonb)';

/** Adds a row to `askbook_reports` for each report. It makes that table if it is missing. */
export function postgresSink(query: PostgresQuery): ReportSink {
  if (typeof query !== 'function') {
    throw new TypeError(
      'askbook proxy: postgresSink takes a function such as (text, values) => pool.query(text, values).',
    );
  }
  return async (report) => {
    const insert = async () => query(INSERT, [JSON.stringify(report)]);
    await insert().catch(async (error: { code?: string } | undefined) => {
      if (error?.code !== UNDEFINED_TABLE) throw error;
      // Another instance may be making it too, in which case this fails and the insert works.
      const [created] = await Promise.allSettled([query(CREATE, [])]);
      await insert().catch((cause: unknown) => Promise.reject(created.status === 'rejected' ? created.reason : cause));
    });
  };
}
