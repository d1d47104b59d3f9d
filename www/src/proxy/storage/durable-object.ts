/** Counters and reports in the SQLite database of a Cloudflare Durable Object. */
import type { CounterStore, ReportSink } from '../options.js';
import { type ReportRow, inPages } from './rows.js';
import { sweeper } from './sweeper.js';

/** A Durable Object's `ctx.storage.sql`. */
export interface DurableSql {
  exec(statement: string, ...values: (string | number)[]): { toArray(): unknown[] };
}

/** A `store` that counts in a Cloudflare Durable Object's database. Give it `ctx.storage.sql`. */
export function durableObjectStore(sql: DurableSql): CounterStore {
  // With a rowid, the key's index would double the rows written, which the free plan counts.
  sql.exec('create table if not exists counters (key text primary key, count integer, expires integer) without rowid');
  const add = 'insert into counters values (?, ?, ?) on conflict do update set count = count + excluded.count';
  const sweep = sweeper(() => sql.exec('delete from counters where expires <= ?', Date.now()));
  return {
    increment(key, ttlSeconds, amount) {
      sweep();
      const [row] = sql.exec(`${add} returning count`, key, amount, Date.now() + ttlSeconds * 1000).toArray();
      return (row as { count: number }).count;
    },
  };
}

/** A sink for `reports` that keeps them in a Cloudflare Durable Object's database. */
export function durableObjectSink(sql: DurableSql): ReportSink {
  sql.exec('create table if not exists reports (id integer primary key, report text not null)');
  const sink: ReportSink = (report) => sql.exec('insert into reports (report) values (?)', JSON.stringify(report));
  const page = 'select id, report from reports where id > ? order by id limit 200';
  sink.list = () => inPages((id) => sql.exec(page, Number(id)).toArray() as ReportRow[]);
  return sink;
}
