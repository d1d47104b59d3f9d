/** A slow network, made in the server because the browser's own throttling leaves out workers. */
import { setTimeout as sleep } from 'node:timers/promises';

const TICK_MS = 5;

/** Gives a function that resolves when a response of that many bytes would have arrived. Responses share the link. */
export function slowLink({ megabits, roundTripMs }) {
  const transfers = new Set();

  async function pump() {
    for (let last = performance.now(); transfers.size > 0;) {
      await sleep(TICK_MS);
      const now = performance.now();
      const share = ((now - last) * megabits * 125) / transfers.size;
      last = now;
      for (const transfer of transfers) {
        transfer.left -= share;
        if (transfer.left > 0 && !transfer.request.socket.destroyed) continue;
        transfers.delete(transfer);
        transfer.resolve();
      }
    }
  }

  return async (bytes, request) => {
    await sleep(roundTripMs);
    await new Promise((resolve) => {
      transfers.add({ left: bytes, request, resolve });
      if (transfers.size === 1) void pump();
    });
  };
}
