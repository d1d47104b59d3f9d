/** What is known of the reader's connection. */

/** Present if the last download of Askbook's code was slow. A later visit has that code cached, and so cannot tell. */
const SLOW_KEY = 'askbook:slow-link';
/** At less than this, the encoder takes over 20 seconds. */
const SLOW_BYTES_PER_MS = 350;
/** The time of a smaller file says more of the distance than of the speed. */
const TELLING_BYTES = 200_000;

/** Only Chromium has this. */
const connection = () =>
  (globalThis.navigator as { connection?: { saveData?: boolean; type?: string; effectiveType?: string } } | undefined)
    ?.connection;

/** Whether the reader has asked the browser to use less data. */
export const savesData = (): boolean => connection()?.saveData === true;

function cameSlowly(): boolean {
  const speeds = (performance.getEntriesByType('resource') as PerformanceResourceTiming[])
    .filter(({ name, transferSize }) => name.includes('.wasm') && transferSize > TELLING_BYTES)
    .map(({ transferSize, duration }) => transferSize / duration);
  const isSlow = speeds.length > 0 && Math.max(...speeds) < SLOW_BYTES_PER_MS;
  try {
    if (isSlow) localStorage[SLOW_KEY] = true;
    else if (speeds.length > 0) localStorage.removeItem(SLOW_KEY);
    return SLOW_KEY in localStorage;
  } catch {
    return isSlow;
  }
}

export function isSlowOrMetered(): boolean {
  const { type, effectiveType = '' } = connection() ?? {};
  return type === 'cellular' || /[23]g/.test(effectiveType) || ('document' in globalThis && cameSlowly());
}
