import { type Job, PgBoss } from 'pg-boss';
import { groupOf, type Payload, slots, type Workload } from '../harness/workloads.ts';
import { openCounter } from './counter.ts';
import type { Handler, Queue } from './index.ts';

const name = 'bench';

const tuned = ({ groups, trickle }: Workload) => ({
  // A fetch yields one job for each free group, so the two workers take half of the groups each.
  batchSize: groups ? groups / 2 : 2000,
  localConcurrency: trickle ? 1 : 2,
  maxPoolSize: 10,
});

function start(connectionString: string, max = 10): Promise<PgBoss> {
  return new PgBoss({ connectionString, max, useListenNotify: true }).on('error', console.error).start();
}

/** A handler of pg-boss gets a whole batch, so it is here that the batch is held to its share of the slots. */
async function runBatch(jobs: Job<Payload>[], share: number, handler: Handler): Promise<void> {
  const unstarted = jobs.values();
  const fillSlot = async () => {
    for (const job of unstarted) await handler(job.data, job.id);
  };
  await Promise.all(Array.from({ length: share }, fillSlot));
}

/** pg-boss fetching in bursts of large batches. Its group limit is the one that holds across hosts, as Weir's does. */
export const queue: Queue = {
  async install(url) {
    const boss = await start(url);
    await boss.createQueue(name, { notify: true });
    await boss.stop();
  },

  async connect(url, workload, overrides) {
    const { maxPoolSize } = { ...tuned(workload), ...overrides };
    // A producer neither listens nor does upkeep.
    const boss = new PgBoss({ connectionString: url, max: maxPoolSize, supervise: false, schedule: false });
    await boss.on('error', console.error).start();
    // With no worker to wake, a notification would only make commits wait for each other.
    if (workload.callers) await boss.updateQueue(name, { notify: false });
    const toJob = (data: Payload) => {
      const id = groupOf(workload, data.n);
      return id ? { data, group: { id } } : { data };
    };
    return {
      add: (payload) => boss.send(name, payload),
      addMany: (payloads) => boss.insert(name, payloads.map(toJob)),
      stop: () => boss.stop(),
    };
  },

  async hold(url, handler) {
    const boss = await start(url);
    return boss.work<Payload>(name, (jobs) => runBatch(jobs, 1, handler));
  },

  async work(url, workload, handler, overrides) {
    const { batchSize, localConcurrency, maxPoolSize } = { ...tuned(workload), ...overrides };
    const options = {
      batchSize,
      localConcurrency,
      burstWhenBatchFull: true,
      // The shortest that it allows.
      pollingIntervalSeconds: 0.5,
      notifyPollingIntervalSeconds: 0.5,
      ...(workload.groups ? { groupConcurrency: 1 } : {}),
    };
    const boss = await start(url, maxPoolSize);
    return boss.work<Payload>(name, options, async (jobs) => {
      await runBatch(jobs, Math.floor(slots / localConcurrency), handler);
      // Busy groups make batches short, and a short batch ends a burst; this skips the wait for the next poll.
      if (workload.groups) for (const { id } of boss.getWipData()) boss.notifyWorker(id);
    });
  },

  async inspect(url) {
    const count = await openCounter(url);
    const jobs = `pgboss.job where name = '${name}'`;
    return {
      isSettled: async (jobId) => (await count(`${jobs} and state = 'completed' and id = $1`, jobId)) > 0,
      countSettled: () => count(`${jobs} and state = 'completed'`),
      countStored: () => count(jobs),
    };
  },
};
