import { setTimeout as sleep } from 'node:timers/promises';
import { now, quantile } from '../harness/timing.ts';
import { loadQueue } from '../systems/index.ts';
import { allPeers, postgresPeers, type Row, scaled } from './row.ts';

const trickle = { trickle: true };

/** From the call that enqueues a job to the start of its handler, in a worker with nothing else to do. */
export const latency: Row = {
  systems: ['weir', ...allPeers],
  figures: {
    p50: {
      title: 'Enqueue to start, idle, p50',
      unit: 'ms',
      lowerIsBetter: true,
      targets: [{ atMost: 0.7, peers: postgresPeers, of: 'the best on Postgres' }],
    },
    p95: { title: 'Enqueue to start, idle, p95', unit: 'ms', lowerIsBetter: true },
  },
  prepare: async ({ system, url }) => (await loadQueue(system)).install(url),
  async measure(trial) {
    const queue = await loadQueue(trial.system);
    const producer = await queue.connect(trial.url, trickle, trial.overrides);
    const faults = new Set<string>();
    let sent = -1;
    let onStart: ((at: number) => void) | undefined;
    const handler = async ({ n }: { n: number }) => {
      if (n === sent && onStart) onStart(now());
      else faults.add('a job ran twice');
      onStart = undefined;
    };
    await queue.work(trial.url, trickle, handler, trial.overrides);

    async function sample(count: number, pauseMs: (index: number) => number, capMs: number) {
      const waits: number[] = [];
      for (const end = now() + capMs; waits.length < count && now() < end;) {
        await sleep(pauseMs(waits.length));
        const started = new Promise<number>((resolve) => {
          onStart = resolve;
        });
        const calledAt = now();
        const [startedAt] = await Promise.all([started, producer.add({ n: ++sent })]);
        waits.push(startedAt - calledAt);
      }
      return waits;
    }

    await sample(scaled(100, trial), () => 2, 1000);
    const count = scaled(100, trial);
    // The pause lets the last job settle, and varies so that it keeps step with no poll.
    const waits = await sample(count, (index) => 15 + ((index * 7) % 11), trial.capSeconds * 1000);
    const values = { p50: quantile(waits, 0.5), p95: quantile(waits, 0.95) };
    return { values, capped: waits.length < count, faults: [...faults] };
  },
};
