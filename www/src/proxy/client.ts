/** Who is calling. */
import { inTime } from './deadline.js';
import type { Access } from './settings.js';

/** The name of all the callers of a host that gives no address. */
export const EVERYONE = 'unknown';
const LOOPBACK = /^(::1|(::ffff:)?127(\.\d+){3})$/;

/** A port changes with each connection, and one household holds a whole /64 of IPv6 addresses, so neither counts. */
function network(written: string): string {
  const address = /^\[(.*)\](:\d+)?$/.exec(written)?.[1] ?? written;
  const ipv4 = /(?:^|:)(\d+(?:\.\d+){3})(?::\d+)?$/.exec(address)?.[1];
  if (ipv4 || !address.includes(':')) return ipv4 ?? address;
  const [head = [], tail = []] = address.split('::').map((half) => half.split(':').filter(Boolean));
  const groups = [...head, ...Array<string>(Math.max(0, 8 - head.length - tail.length)).fill('0'), ...tail];
  return groups
    .slice(0, 4)
    .map((group) => parseInt(group, 16).toString(16))
    .join(':');
}

/** The header that can be believed: Cloudflare's own, or that of a reverse proxy on this machine. */
function trustedHeader(request: Request, peer = ''): string | undefined {
  if ('cf' in request) return 'cf-connecting-ip';
  return LOOPBACK.test(peer) ? 'x-forwarded-for' : undefined;
}

export async function clientOf(request: Request, host: unknown, { client }: Access): Promise<string> {
  if (typeof client === 'function') return inTime('client', client(request));
  const peer = (host as { remoteAddr?: { hostname?: string } } | undefined)?.remoteAddr?.hostname;
  const header = client ?? trustedHeader(request, peer);
  // In a list, only the last address was written by the nearest proxy.
  const forwarded = header && request.headers.get(header)?.split(',').at(-1)?.trim();
  return network(forwarded || peer || EVERYONE);
}
