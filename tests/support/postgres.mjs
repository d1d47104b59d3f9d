/** A real PostgreSQL of a test's own, on loopback. */
import { execFileSync } from 'node:child_process';
import { chmodSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { findPostgres } from '../../scripts/lib/system-packages.mjs';
import { freePort, startProgram } from './programs.mjs';

/** PostgreSQL refuses to run as root. */
const USER = process.getuid() === 0 ? { uid: 65_534, gid: 65_534 } : {};

/** Resolves to `{ url, psql, stop }`, where `psql` gives the rows of a statement as text. */
export async function startPostgres() {
  const bin = findPostgres();
  if (!bin) throw new Error('PostgreSQL is missing. `npm run test:integration` installs it.');
  const folder = mkdtempSync(join(tmpdir(), 'askbook-postgres-'));
  chmodSync(folder, 0o777);
  const [data, port, options] = [
    join(folder, 'data'),
    await freePort(),
    { ...USER, cwd: folder, env: { LC_ALL: 'C' } },
  ];
  execFileSync(join(bin, 'initdb'), ['-D', data, '-U', 'author', '-A', 'trust', '-E', 'UTF8', '--no-sync'], options);
  const command = [join(bin, 'postgres'), '-D', data, '-h', '127.0.0.1', '-p', port, '-k', ''];
  const server = await startProgram(command, /ready to accept/, options);
  const url = `postgres://author@127.0.0.1:${port}/postgres`;
  return {
    url,
    psql: (statement) => execFileSync(join(bin, 'psql'), [url, '-XAtc', statement], { encoding: 'utf8' }),
    async stop() {
      execFileSync(join(bin, 'pg_ctl'), ['stop', '-D', data, '-m', 'immediate'], options);
      await server.stop();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
