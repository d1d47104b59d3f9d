/** The options of the MCP handler, and their check. */
import type { BaseProxyOptions } from '../proxy/options.js';
import { type Access, accessOf, demand } from '../proxy/settings.js';

/** The options of `createMcpHandler`. Each limit is a whole number above 0. */
export interface McpOptions extends Pick<BaseProxyOptions, 'store' | 'client'> {
  /** The address of the published site or of its index. On a host with a file system, it may also be a folder. */
  index: string;
  /** The site's address, which makes the links in results absolute. Default: where the index is published. */
  site?: string;
  /**
   * The web pages that may call from a browser, such as `https://example.org`. Assistants send no origin, and are
   * always served. Default: none.
   */
  origins?: string[];
  /** The most bytes in one request. Default: 131,072. */
  maxBodyBytes?: number;
  /** The most requests that one client may make in a minute. Connecting takes up to three. Default: 120. */
  requestsPerMinute?: number;
  /** The most tool calls in a day, from midnight UTC, for all clients together. Default: 10,000. */
  requestsPerDay?: number;
  /**
   * The most tool calls that one client may make in a day. A hosted assistant calls for all its users from a few
   * addresses, so raise this and `requestsPerMinute` if many readers use one. Default: a tenth of `requestsPerDay`, and
   * at least 100.
   */
  requestsPerClientPerDay?: number;
}

/** A call costs no tokens, so there may be more than the proxy allows. */
const DEFAULTS = { requestsPerMinute: 120, requestsPerDay: 10_000 };
const LIMITS = ['maxBodyBytes', 'requestsPerMinute', 'requestsPerDay', 'requestsPerClientPerDay'];
const NAMES = ['index', 'site', 'origins', 'store', 'client', ...LIMITS];

export const isWebAddress = (text: string): boolean => /^https?:\/\//i.test(text) && URL.canParse(text);

/** @internal */
export function checkOptions(options: McpOptions): Access {
  demand(typeof options?.index === 'string' && options.index, "index must be the site's address, or a folder.");
  const unknown = Object.keys(options).find((name) => !NAMES.includes(name));
  demand(!unknown, `there is no option "${unknown}". Choose from ${NAMES.join(', ')}.`);
  demand(options.site === undefined || isWebAddress(options.site), 'site must be an address, with https://.');
  return accessOf(options, DEFAULTS);
}
