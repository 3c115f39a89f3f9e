import { now, range } from '../harness/timing.ts';
import { loadQueue, type Producer } from '../systems/index.ts';
import { allPeers, postgresPeers, type Row, type Target } from './row.ts';

/** Node takes some thousands of calls to compile a path fully. */
const warmUpMs = 3000;
const measuredMs = 1500;

function enqueueRow(title: string, callers: number, jobsPerCall: number, target: Target): Row {
  const add = (producer: Producer, first: number) =>
    jobsPerCall === 1
      ? producer.add({ n: first })
      : producer.addMany(range(jobsPerCall, first).map((n) => ({ n })));
  return {
    systems: ['weir', ...allPeers],
    figures: { rate: { title, unit: 'jobs/s', targets: [target] } },
    prepare: async ({ system, url }) => (await loadQueue(system)).install(url),
    async measure({ system, url, scale, overrides }) {
      const queue = await loadQueue(system);
      const producer = await queue.connect(url, { callers }, overrides);
      let added = 0;
      /** Calls that are under way at the end are waited for, and counted. */
      async function rateOver(ms: number): Promise<number> {
        const [before, startedAt] = [added, now()];
        const call = async () => {
          while (now() - startedAt < ms) {
            added += jobsPerCall;
            await add(producer, added - jobsPerCall);
          }
        };
        await Promise.all(range(callers).map(call));
        return ((added - before) / (now() - startedAt)) * 1000;
      }

      await rateOver(warmUpMs * scale);
      const rate = await rateOver(measuredMs * scale);
      const stored = await (await queue.inspect(url)).countStored();
      return { values: { rate }, faults: stored === added ? [] : [`${stored} of ${added} jobs were stored`] };
    },
  };
}

/** The three rows that time enqueues, with no worker running. */
export const enqueues = {
  bulk: enqueueRow('Bulk enqueue, 5,000 a call', 1, 5000, {
    atLeast: 2,
    peers: allPeers,
    of: 'the best peer',
  }),
  callers: enqueueRow('Enqueue from 100 callers', 100, 1, {
    atLeast: 2,
    peers: ['bullmq-redis'],
    of: 'BullMQ on Redis',
  }),
  single: enqueueRow('Enqueue one at a time', 1, 1, {
    atLeast: 1.5,
    peers: postgresPeers,
    of: 'the best on Postgres',
  }),
};
