import postgres from 'postgres';
import { launch, type Stop } from '../harness/launch.ts';
import { createReferee } from '../harness/referee.ts';
import { range, timeUntilCounted, until } from '../harness/timing.ts';
import { blockedNumber, type Workload, workloads } from '../harness/workloads.ts';
import { loadQueue, type Queue, type SystemName } from '../systems/index.ts';
import { allPeers, postgresPeers, type Row, scaled, type Target, type Trial } from './row.ts';

const jobsPerCall = 5000;

/** Free BullMQ has no groups. */
const peersWithGroups: SystemName[] = ['graphile', 'pg-boss'];

function sizesOf(workload: Workload, queue: Queue, trial: Trial) {
  const size = scaled(200_000 * (queue.backlogShare ?? 1), trial);
  const blocked = workload.blocked ? scaled(500_000, trial) : 0;
  return { size, blocked, added: size + (blocked && blocked + 1) };
}

async function fill(workload: Workload, trial: Trial, defer: (stop: Stop) => void): Promise<void> {
  const queue = await loadQueue(trial.system);
  const { size, blocked } = sizesOf(workload, queue, trial);
  await queue.install(trial.url);
  const producer = await queue.connect(trial.url, workload, trial.overrides);
  async function add(count: number, numberOf: (index: number) => number): Promise<void> {
    for (let first = 0; first < count; first += jobsPerCall) {
      const indexes = range(Math.min(jobsPerCall, count - first), first);
      await producer.addMany(indexes.map((index) => ({ n: numberOf(index) })));
    }
  }

  try {
    if (blocked) {
      await add(1, () => blockedNumber);
      defer((await launch(new URL('hold.ts', import.meta.url), trial, 60)).stop);
      await add(blocked, () => blockedNumber);
    }
    await add(size, (index) => index);
  } finally {
    await producer.stop();
  }
  if (trial.system === 'bullmq-redis') return;
  const sql = postgres(trial.url, { max: 1, onnotice() {} });
  await sql`analyze; checkpoint`.simple().finally(() => sql.end());
}

/** Opens a repeatable-read transaction, and returns a way to ask whether it is still open. */
async function holdSnapshot(url: string): Promise<() => Promise<boolean>> {
  const sql = postgres(url, { max: 1 });
  await sql`begin isolation level repeatable read`;
  await sql`select count(*) from pg_class`;
  return async () =>
    (await sql`select where current_setting('transaction_isolation') = 'repeatable read'`).length > 0;
}

async function measure(workload: Workload, trial: Trial) {
  const queue = await loadQueue(trial.system);
  const { size, added } = sizesOf(workload, queue, trial);
  const ledger = await queue.inspect(trial.url);
  const { handler, allRan, faults } = createReferee(workload, size);
  const snapshotIsOpen = workload.snapshot ? await holdSnapshot(trial.url) : undefined;

  const work = async () => {
    await queue.work(trial.url, workload, handler, trial.overrides);
    const lastJobId = await allRan;
    await until(() => ledger.isSettled(lastJobId), 1);
  };
  const count = () => ledger.countSettled(added);
  const { seconds, counted, capped } = await timeUntilCounted(work, count, size, trial.capSeconds);

  if (counted > size) faults.add('more jobs were settled than should have run');
  if (snapshotIsOpen && !(await snapshotIsOpen())) faults.add('the snapshot did not last the run');
  return { values: { rate: counted / seconds }, capped, faults: [...faults] };
}

function drainRow(
  title: string,
  workload: Workload,
  peers: SystemName[],
  atLeast: number,
  ...more: Target[]
): Row {
  const targets = [{ atLeast, peers, of: 'the best peer' }, ...more];
  return {
    systems: ['weir', ...peers],
    figures: { rate: { title, unit: 'jobs/s', targets } },
    prepare: (trial, defer) => fill(workload, trial, defer),
    measure: (trial) => measure(workload, trial),
  };
}

/** The four rows that fill a queue and time a new worker draining it. */
export const drains = {
  drain: drainRow('Drain', workloads.drain, allPeers, 2),
  groups: drainRow('Drain over 1,000 groups, limit 1 each', workloads.groups, peersWithGroups, 2),
  blocked: drainRow('The same behind blocked jobs', workloads.blocked, peersWithGroups, 10, {
    atLeast: 0.8,
    row: 'groups',
    of: 'its unblocked rate',
  }),
  snapshot: drainRow('Drain with a snapshot held open', workloads.snapshot, postgresPeers, 3),
};
