import { expect } from 'vitest';
import { patiently, type Tour } from './tour.ts';

const upTo = (count: number) => Array.from({ length: count }, (_, n) => n);

/** Uses each feature, all at once so that they contend, and gives an id or name for each kind of thing. */
export async function tryFeatures(tour: Tour): Promise<Record<string, string>> {
  const features = [jobs, keys, once, limits, batches, schedules, workflows, machines, failures];
  return Object.assign({}, ...(await Promise.all(features.map((use) => use(tour)))));
}

async function jobs({ weir, shop, reaches }: Tour) {
  const input = { text: 'a \\ "quoted" \'Straße\'' };
  const before = Date.now();
  const kept = await shop.begin((tx) => weir.enqueue('echo', input, { tx, delay: 200 }));
  const dropped = await shop.begin(async (tx) => {
    const job = await weir.enqueue('echo', input, { tx });
    await tx.rollback();
    return job;
  });
  const job = await reaches(kept.id, 'completed');
  expect(job.result).toEqual(input);
  expect(Number(new Date(job.createdAt))).toBeGreaterThanOrEqual(before - 1);
  expect(Number(new Date(job.finishedAt!))).toBeGreaterThanOrEqual(before + 199);
  expect(Number(new Date(job.finishedAt!))).toBeLessThanOrEqual(Date.now());
  expect(await weir.jobs.get(dropped.id)).toBeNull();

  const [bySql] = await shop`select weir.enqueue('echo', '7')::text as id`;
  expect((await reaches(bySql!.id, 'completed')).result).toBe(7);

  // The day and the month can be mistaken for each other.
  const runAt = new Date('2099-04-03T01:02:03.456Z');
  const later = await weir.enqueue('echo', null, { runAt });
  expect(JSON.stringify(await weir.jobs.get(later.id))).toContain(runAt.toISOString());
  expect(await weir.jobs.cancel(later.id)).toEqual({ count: 1 });
  expect(await weir.jobs.delete(later.id)).toEqual({ count: 1 });
}

async function keys({ weir, reaches }: Tour) {
  const repeats = await Promise.all(upTo(20).map(() => weir.enqueue('echo', 1, { idempotencyKey: 'one' })));
  expect(repeats.filter(({ created }) => created)).toHaveLength(1);
  expect(new Set(repeats.map(({ id }) => id)).size).toBe(1);

  const first = await weir.enqueue('echo', 1, { uniqueKey: 'only' });
  await reaches(first.id, 'completed');
  expect(await weir.enqueue('echo', 1, { uniqueKey: 'only' })).toMatchObject({ created: true });
}

async function once({ weir, shop, reaches }: Tour) {
  const charges = await weir.enqueueMany(
    'charge',
    upTo(12).map((n) => ({ order: n % 3 })),
  );
  const receipts = new Set();
  for (const { id } of charges) receipts.add((await reaches(id, 'completed')).result);
  expect(receipts.size).toBe(3);
  expect((await shop`select id from shop.charges order by id`).map(({ id }) => id)).toEqual([0, 1, 2]);
}

async function limits({ weir, reaches }: Tour) {
  const before = Date.now();
  const metered = await weir.enqueueMany('metered', upTo(11));
  const calls = await Promise.all(upTo(40).map((n) => weir.enqueue('call', { flaky: n % 4 === 0 })));
  await weir.groups.update('tenant:acme', { costBudget: 8 });
  await weir.queues.pause('providers', { note: 'For a moment' });
  await weir.queues.resume('providers');
  await weir.pools.update('default', { strategy: 'size' });

  for (const [n, { id }] of calls.entries()) {
    expect((await reaches(id, 'completed')).attempts).toHaveLength(n % 4 === 0 ? 2 : 1);
  }
  const ends = [];
  for (const { id } of metered) ends.push(Number(new Date((await reaches(id, 'completed')).finishedAt!)));
  expect(Math.max(...ends) - before).toBeGreaterThanOrEqual(2000);
  return { jobs: calls[0]!.id, queues: 'providers', groups: 'tenant:acme', pools: 'default' };
}

async function batches({ weir }: Tour) {
  const { id } = await weir.enqueueBatch('echo', upTo(200), { name: 'May', onFinish: 'report' });
  await expect.poll(() => weir.batches.get(id), patiently).toMatchObject({ completed: 200, pending: 0 });
  const reports = async () => (await weir.jobs.list({ name: 'report', state: 'completed' })).items;
  await expect.poll(reports, patiently).toHaveLength(1);
  return { batches: id };
}

async function schedules({ weir, reaches }: Tour) {
  const ticksOf = async (name: string) =>
    (await weir.schedules.history(name)).items.filter(({ jobId }) => jobId);
  await expect.poll(async () => (await ticksOf('often')).length, patiently).toBeGreaterThan(1);
  for (const { jobId, scheduledFor } of await ticksOf('often')) {
    expect((await reaches(jobId!, 'completed')).result).toBe(new Date(scheduledFor).toISOString());
  }
  await weir.schedules.run('yearly');
  await expect.poll(() => ticksOf('yearly'), patiently).toHaveLength(1);
  expect(JSON.stringify(await weir.schedules.get('yearly'))).toContain('-04-03T10:00:00.000Z');
  return { schedules: 'often' };
}

async function workflows({ weir }: Tour) {
  const runs = await Promise.all(upTo(10).map(() => weir.workflows.start('flow', {})));
  await weir.workflows.pause(runs[0]!.id);
  await Promise.all(runs.map(({ id }) => weir.workflows.signal(id, 'approve', 'Ada')));
  await weir.workflows.resume(runs[0]!.id);
  const state = { squares: [1, 4, 9], kids: [{ n: 4, twice: 8 }], approver: 'Ada' };
  for (const { id } of runs) {
    await expect.poll(() => weir.workflows.get(id), patiently).toMatchObject({ status: 'completed', state });
  }
  const { id } = await weir.workflows.start('flow', {});
  await weir.workflows.cancel(id);
  await expect.poll(() => weir.workflows.get(id), patiently).toMatchObject({ status: 'cancelled' });
  return { workflows: runs[0]!.id };
}

async function machines({ weir }: Tour) {
  const { id } = await weir.machines.start('order', {});
  await weir.machines.send(id, 'pay');
  const sent = { status: 'completed', state: 'sent', data: { packed: true } };
  await expect.poll(() => weir.machines.get(id), patiently).toMatchObject(sent);
  return { machines: id };
}

/** Failures reach a cause, an alert and a channel, and an operator deals with them. */
async function failures({ weir, receiver, reaches, maintain }: Tour) {
  const failed = await weir.enqueueMany('picky', new Array(30).fill({}));
  for (const { id } of failed) await reaches(id, 'failed');
  await maintain();
  await expect.poll(() => JSON.stringify(receiver.messages()), patiently).toContain('picky');
  const alerts = await weir.alerts.list({ kind: 'failed_jobs' });
  await weir.alerts.unsilence((await weir.alerts.silence({ kind: 'failed_jobs' })).id);

  await weir.jobs.edit(failed[0]!.id, { fixed: true });
  await reaches(failed[0]!.id, 'completed');
  const { id } = await weir.bulk.retry({ name: 'picky', state: 'failed' });
  await expect.poll(() => weir.bulk.get(id), patiently).toMatchObject({ status: 'completed', count: 29 });
  for (const { id } of failed.slice(1)) expect((await reaches(id, 'failed')).attempts).toHaveLength(2);
  const causes = async () => (await weir.failures.list()).items;
  await expect.poll(causes, patiently).toHaveLength(1);
  return { alerts: alerts.items[0]!.id, 'bulk-actions': id, failures: (await causes())[0]!.id };
}
