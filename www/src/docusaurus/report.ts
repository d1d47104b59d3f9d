/** How the plugin speaks to the author. */
import type { Severity } from './docusaurus-types.js';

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

/** Reports a problem as loudly as one of the site's `onBroken…` settings asks. */
export function report(severity: Severity, code: string, message: string): void {
  if (severity === 'throw') throw pluginError(code, message);
  if (severity === 'warn') warn(message);
  if (severity === 'log') inform(message);
}
