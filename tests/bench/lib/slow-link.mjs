/** A slow network, made in the server because the browser's own throttling leaves out workers. */
import { setTimeout as sleep } from 'node:timers/promises';

const TICK_MS = 5;

export const bytesPerMs = ({ megabits }) => megabits * 125;

/** Gives a function that sends a body after a round trip, at the pace of the link. Responses share it equally. */
export function slowLink(link) {
  const transfers = new Set();

  async function pump() {
    for (let last = performance.now(); transfers.size > 0;) {
      await sleep(TICK_MS);
      const now = performance.now();
      const share = Math.round(((now - last) * bytesPerMs(link)) / transfers.size);
      last = now;
      for (const transfer of transfers) {
        const { response, body, sent } = transfer;
        response.write(body.subarray(sent, (transfer.sent += share)));
        if (transfer.sent < body.length && !response.destroyed) continue;
        transfers.delete(transfer);
        response.end();
      }
    }
  }

  return async (response, body) => {
    await sleep(link.roundTripMs);
    transfers.add({ response, body, sent: 0 });
    if (transfers.size === 1) void pump();
  };
}
