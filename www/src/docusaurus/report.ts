/** How the plugin speaks to the author. */
import type { Severity } from './docusaurus-types.js';

const MOST_LISTED = 20;

/** An error with a stable code, as the rest of the package throws. */
export function pluginError(code: string, message: string): Error {
  return Object.assign(new Error(`[askbook] ${message}`), { code });
}

export function inform(message: string): void {
  console.log(`[askbook] ${message}`);
}

export function warn(message: string): void {
  console.warn(`[askbook] Warning: ${message}`);
}

/** The end of a message: its items, one on each line. */
export function listing(lines: string[]): string {
  const more = lines.length > MOST_LISTED ? [`and ${lines.length - MOST_LISTED} more`] : [];
  return [...lines.slice(0, MOST_LISTED), ...more].map((line) => `\n  - ${line}`).join('');
}

/** Reports a problem as loudly as one of the site's `onBroken…` settings asks. */
export function report(severity: Severity, code: string, message: string): void {
  if (severity === 'throw') throw pluginError(code, message);
  if (severity === 'warn') warn(message);
  if (severity === 'log') inform(message);
}
