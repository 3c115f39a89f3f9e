import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createApp, shortLeaseMs } from '../support/scripted/app.ts';
import { now } from '../support/scripted/trace.ts';

const budgeted = {
  jobs: { job: { timeout: '6h', concurrencyGroup: 'provider', costUnits: 5, maxAttempts: 1 } },
  groups: { provider: { costBudget: 5 } },
};

test('the jobs and budget of a killed worker come back without waiting for the lease', async () => {
  const app = await createApp({ ...budgeted, lease: '1h' });
  const id = await app.enqueue('job', ['until never', '']);
  const behind = await app.enqueue('job');
  app.work();
  process.kill((await app.started(id)).pid, 'SIGKILL');

  const job = await app.reaches(id, 'completed');
  expect(job).toMatchObject({ outcomes: ['crashed', 'completed'], spentAttempts: 0 });
  expect(job.attempts[0]!.error!.message).toBe('The worker process was killed by SIGKILL.');
  await app.reaches(behind, 'completed');
  expect(await app.weir.groups.get('provider')).toMatchObject({ running: 0, costInUse: 0 });
});

test('with its supervisor killed too, they come back within two leases', async () => {
  const app = await createApp({ ...budgeted, lease: shortLeaseMs });
  const id = await app.enqueue('job', ['until never', '']);
  const doomed = app.work();
  await app.started(id);
  app.work();
  await app.staffed(2);
  doomed.signalAll('SIGKILL');
  const killedAt = now();

  expect((await app.started(id, 2)).startedAt - killedAt).toBeLessThan(2 * shortLeaseMs);
  const job = await app.reaches(id, 'completed');
  expect(job).toMatchObject({ outcomes: ['crashed', 'completed'], spentAttempts: 0 });
  expect(job.attempts[0]!.error!.name).toBe('WorkerLost');
  expect(await app.weir.groups.get('provider')).toMatchObject({ running: 0, costInUse: 0 });
});

test.each([
  ['ignores its abort', 'deafUntil never'],
  ['blocks the event loop', 'spin Infinity'],
])(
  'a worker that outlives its supervisor is gone before its job moves, though the handler %s',
  async (_, script) => {
    const app = await createApp({ ...budgeted, lease: shortLeaseMs });
    const id = await app.enqueue('job', [script, '']);
    const orphaned = app.work();
    await app.started(id);
    process.kill(orphaned.pid, 'SIGKILL');
    app.work();

    await app.started(id, 2);
    expect(orphaned.processes()).toEqual([]);
    expect((await app.reaches(id, 'completed')).spentAttempts).toBe(0);
  },
);

test('a worker process that is frozen while its supervisor lives is killed and replaced', async () => {
  const app = await createApp({ ...budgeted, lease: shortLeaseMs });
  const id = await app.enqueue('job', ['until never', '']);
  const host = app.work();
  const { pid } = await app.started(id);
  process.kill(pid, 'SIGSTOP');

  expect((await app.reaches(id, 'completed')).attempts[0]!.error!.message).toMatch(/stopped answering/);
  expect(host.processes()).not.toContain(pid);
});

test.each(['work', 'workInProcess'] as const)(
  'a host that thaws after another took over changes nothing (%s)',
  async (start) => {
    const app = await createApp({ ...budgeted, lease: shortLeaseMs });
    // The first run is ready to return the moment it thaws, before anything else in its process can act.
    const id = await app.enqueue('job', ['spinUntil thawed', 'until finish']);
    const behind = await app.enqueue('job');
    const frozen = app[start]();
    const stale = await app.started(id);
    const [staleWorker] = await app.workers();
    frozen.signalAll('SIGSTOP');
    await app.weir.jobs.cancel(behind);

    app.work();
    const successor = await app.started(id, 2);
    await app.weir.jobs.retry(behind);
    const before = await app.weir.jobs.get(id);
    app.open('thawed');
    frozen.signalAll('SIGCONT');

    // The host has dealt with its loss once it works under a new lease.
    const workers = await app.staffed(2);
    expect(workers.map((worker) => worker.id)).not.toContain(staleWorker!.id);
    if (start === 'work') expect(frozen.processes()).not.toContain(stale.pid);
    else expect(app.runs(id)[0]!.endedAt).toBeDefined();
    expect(await app.weir.jobs.get(id)).toEqual(before);
    expect(await app.weir.groups.get('provider')).toMatchObject({ running: 1, costInUse: 5, waiting: 1 });
    expect([
      ...(await app.sql`select pid from weir.running join weir.live_workers on id = worker_id`),
    ]).toEqual([{ pid: successor.pid }]);
    expect(app.runs(behind)).toEqual([]);

    app.open('finish');
    expect(await app.reaches(id, 'completed')).toMatchObject({
      outcomes: ['crashed', 'completed'],
      result: { pid: successor.pid },
    });
    await app.reaches(behind, 'completed');
    expect(await app.weir.groups.get('provider')).toMatchObject({ running: 0, costInUse: 0 });
  },
);

test('a worker that loses its lease before its guard has loaded gets a new one', async () => {
  const app = await createApp({ lease: shortLeaseMs });
  const stall = JSON.stringify(join(import.meta.dirname, '../support/scripted/stall-first-guard.cjs'));
  app.workInProcess({}, { env: { NODE_OPTIONS: `--require ${stall}` } });

  // Nothing renews the first lease, which is worker 1's.
  await expect.poll(app.workers, { timeout: 20_000 }).toMatchObject([{ id: '2' }]);
  await app.reaches(await app.enqueue('job'), 'completed');
});

test('a worker whose supervisor dies while it is starting ends too', async () => {
  const app = await createApp({ lease: '1h' });
  const host = app.work();
  await expect.poll(() => host.processes(), { interval: 5 }).toHaveLength(2);
  process.kill(host.pid, 'SIGKILL');

  await expect.poll(() => host.processes()).toEqual([]);
});
