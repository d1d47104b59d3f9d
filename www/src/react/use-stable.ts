/** Lets options be written inline, though each render then makes them anew. */
import { useEffect, useMemo, useRef } from 'react';

type Fields = Record<string, unknown>;

const isPlain = (value: unknown): value is Fields => (value as object | null)?.constructor === Object;

/** A copy of `value` in which each function calls whichever now stands in its place. */
function following(value: unknown, current: () => unknown): unknown {
  if (typeof value === 'function') {
    return Object.assign((...args: unknown[]) => (current() as typeof value | undefined)?.(...args), value);
  }
  if (!isPlain(value)) return value;
  const follow = ([name, field]: [string, unknown]) => [name, following(field, () => (current() as Fields)?.[name])];
  return Object.fromEntries(Object.entries(value).map(follow));
}

/** Functions count by their properties alone, and bytes by their length. */
function comparable(_: string, value: unknown): unknown {
  return typeof value === 'function' ? { ...value } : ArrayBuffer.isView(value) ? value.byteLength : value;
}

/** The same object for as long as `value` holds the same data. Its functions are always those of the last render. */
export function useStable<T>(value: T): T {
  const latest = useRef(value);
  useEffect(() => void (latest.current = value));
  return useMemo(() => following(value, () => latest.current) as T, [JSON.stringify(value, comparable)]);
}
