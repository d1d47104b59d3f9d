/** The options of the MCP handler, and their check. */
import type { BaseProxyOptions } from '../proxy/options.js';
import { type Access, accessOf, demand } from '../proxy/settings.js';

export interface McpOptions extends Pick<BaseProxyOptions, 'store' | 'client'> {
  /** The address of the published site or of its index. Where there are files, also a folder. */
  index: string;
  /** The site's address, which makes links absolute. By default, where the index is published. */
  site?: string;
  /** The web pages that may call, such as `https://example.org`. Assistants send no origin, and are always served. */
  origins?: string[];
  /** The largest request. Default 131,072. */
  maxBodyBytes?: number;
  /** For each client, with the handshake. Default 120. */
  requestsPerMinute?: number;
  /** The daily budget of tool calls, for all clients together, from midnight UTC. Default 10,000. */
  requestsPerDay?: number;
  /** One client's share of that budget. By default a tenth, and at least 100. */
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
