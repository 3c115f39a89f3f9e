import { createApp } from './app.ts';
import { fullestWindow } from './rates.ts';
import type { Run } from './trace.ts';

/** Four workers on two hosts, and more than so many windows' work behind both a group's rate and a queue's. */
export async function saturateRates(rateLimit: { units: number; per: number }, windows: number) {
  const { units, per } = rateLimit;
  const app = await createApp({ groups: { 'api:*': { rateLimit } }, queues: { metered: { rateLimit } } });
  app.work(['--workers', '2', '--concurrency', '4']);
  app.work(['--workers', '2', '--concurrency', '4']);
  await app.staffed(4);

  async function saturate(places: object[]) {
    const costOf = new Map<string, number>();
    for (const [index, place] of places.entries()) {
      const costUnits = index + 1;
      const ids = await app.enqueueMany('job', units * windows, 'sleep 20', { ...place, costUnits });
      for (const id of ids) costOf.set(id, costUnits);
    }
    const cost = ({ id }: Run) => costOf.get(id)!;
    const runs = () => app.runs().filter(({ id }) => costOf.has(id));
    /** The start that took the total past so many windows' units. */
    const opening = (window: number) => {
      let started = 0;
      return runs().find((run) => {
        started += cost(run);
        return started > units * window;
      });
    };
    return {
      fullestWindow: () => fullestWindow(runs(), per, cost),
      workersUsed: () => new Set(app.runs().map(({ pid }) => pid)).size,
      /** How much of the rate was used from the opening of one window to that of a later one; 0 until then. */
      shareUsed(first: number, last: number) {
        const end = opening(last);
        return end ? (per * (last - first)) / (end.startedAt - opening(first)!.startedAt) : 0;
      },
    };
  }
  return [
    await saturate([{ concurrencyGroup: 'api:a' }, { concurrencyGroup: 'api:a', queue: 'other' }]),
    await saturate([{ queue: 'metered' }, { queue: 'metered', concurrencyGroup: 'open' }]),
  ];
}
