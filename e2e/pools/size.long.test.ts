import { expect, test } from 'vitest';
import { createApp } from '../support/scripted/app.ts';
import { decisionsOf, messagesOf, poolOf, trickle } from '../support/scripted/pools.ts';
import { now } from '../support/scripted/trace.ts';

const processesOf = (runs: { pid: number }[]) => new Set(runs.map(({ pid }) => pid)).size;

test('a burst takes the pool to its maximum within 3 s, and it returns to its minimum after the grace', async () => {
  const idleGrace = 2000;
  const app = await createApp({ pools: { default: { maxWorkers: 3, concurrency: 2, idleGrace } } });
  const launchedAt = now();
  const host = app.work();
  await app.reaches(await app.enqueue('job'), 'completed');
  // How long a process takes to start is up to the machine. That was two of them, one after the other.
  const allowedMs = Math.max(3000, 2 * (now() - launchedAt));
  await expect.poll(() => poolOf(app)).toMatchObject({ hosts: [{ queues: [{ backlog: 0 }] }] });

  const burstAt = now();
  await app.enqueueMany('job', 40, 'until go');
  await expect.poll(() => decisionsOf(app)).toContain('demand 1>3');
  expect(now() - burstAt).toBeLessThan(3000);
  await expect.poll(() => app.running()).toHaveLength(6);
  expect(processesOf(app.running())).toBe(3);
  expect(app.running().at(-1)!.startedAt - burstAt).toBeLessThan(allowedMs);
  expect((await poolOf(app)).hosts).toMatchObject([{ limitedBy: 'maximum', workersWanted: 20 }]);

  app.open('go');
  const calmAt = now();
  await app.staffed(1);
  // The grace runs from the last look that found work, which may be some way before the gate opened.
  expect(now() - calmAt).toBeGreaterThan(idleGrace / 2);
  await expect.poll(host.processes).toHaveLength(2);
  expect((await decisionsOf(app)).join()).toMatch(/^started 0>1,demand 1>3,(idle 3>1|idle 3>2,idle 2>1)$/);
  expect(await messagesOf(app, 'demand')).toEqual([
    expect.stringMatching(/^40 jobs running or ready to start/),
  ]);
  expect(await app.drained()).toEqual({ completed: 41 });
});

test('a pool grows only as far as its work needs', async () => {
  const app = await createApp({ pools: { default: { maxWorkers: 6, concurrency: 2 } } });
  await app.enqueueMany('job', 3, 'until never');
  app.work();
  await expect.poll(() => app.running()).toHaveLength(3);
  await trickle(app);
  expect(await decisionsOf(app)).toEqual(['started 0>1', 'demand 1>2']);
});

test('a pool grows although its only worker has been blocked since its first job', async () => {
  const app = await createApp({ pools: { default: { maxWorkers: 2, concurrency: 1 } } });
  await app.enqueueMany('job', 2, 'spinUntil go');
  app.work();
  await expect.poll(() => app.running()).toHaveLength(2);
});

test('bounds follow edits live, an override beats the flags, and a reset drops it', async () => {
  const app = await createApp({ pools: { default: { concurrency: 1, idleGrace: 0 } } });
  app.work(['--min-workers', '1', '--max-workers', '2']);
  await app.staffed(1);

  await app.weir.pools.update('default', { minWorkers: 3, maxWorkers: 3 });
  const editedAt = now();
  await expect.poll(() => decisionsOf(app)).toContain('minimum 1>3');
  expect(now() - editedAt).toBeLessThan(2000);
  await app.staffed(3);
  await app.weir.pools.update('default', { maxWorkers: 5 });
  await expect.poll(() => decisionsOf(app)).toContain('bounds 3>3');

  await app.weir.pools.reset('default');
  await app.staffed(1);
  expect((await poolOf(app)).hosts).toMatchObject([{ minWorkers: 1, maxWorkers: 2, size: 1 }]);
});

test('weir work --queue providers --min-workers 2 --max-workers 6 works as it reads', async () => {
  const app = await createApp({ pools: { default: { idleGrace: 500 } } });
  await app.enqueueMany('job', 500, '', { queue: 'elsewhere' });
  app.work('--queue providers --min-workers 2 --max-workers 6'.split(' '));
  await app.staffed(2);
  await app.reaches(await app.enqueue('job', 'sleep 1000', { queue: 'providers' }), 'completed');
  expect(await decisionsOf(app)).toEqual(['started 0>2']);

  const ids = await app.enqueueMany('job', 100, 'until go', { queue: 'providers' });
  await expect.poll(() => app.running(), { timeout: 40_000 }).toHaveLength(60);
  expect(processesOf(app.running())).toBe(6);
  app.open('go');
  await app.reaches(ids.at(-1)!, 'completed');
  await app.staffed(2);
  expect((await app.weir.queues.get('elsewhere')).waiting).toBe(500);
});

test('two pools of one supervisor are sized apart', async () => {
  const bounds = { maxWorkers: 2, concurrency: 2 };
  const app = await createApp({
    pools: { mail: { queues: ['mail'], ...bounds }, reports: { queues: ['reports:*'], ...bounds } },
  });
  await app.enqueueMany('job', 50, 'until never', { queue: 'reports:eu' });
  app.work();

  await expect.poll(() => app.running()).toHaveLength(4);
  await app.reaches(await app.enqueue('job', '', { queue: 'mail' }), 'completed');
  expect(await decisionsOf(app, 'reports')).toEqual(['started 0>1', 'demand 1>2']);
  expect(await decisionsOf(app, 'mail')).toEqual(['started 0>1']);
});

test('two supervisors split a backlog, and one takes over the part of the other when that stops', async () => {
  const app = await createApp({ shutdownGrace: 0, pools: { default: { maxWorkers: 4, concurrency: 2 } } });
  const hosts = [app.work(), app.work()];
  await app.staffed(2);
  await expect.poll(async () => (await poolOf(app)).hosts).toHaveLength(2);
  await app.enqueueMany('job', 8, 'until never');

  await expect.poll(() => app.running()).toHaveLength(8);
  // The first host to start a worker may take a job that the other had counted on, but neither sizes for all.
  const sizes = (await poolOf(app)).hosts.map(({ size }) => size);
  expect(Math.min(...sizes)).toBe(2);
  expect(Math.max(...sizes)).toBeLessThan(4);

  hosts[0]!.signalAll('SIGTERM');
  expect(await hosts[0]!.exited).toBe(0);
  await expect.poll(() => app.running()).toHaveLength(8);
  expect((await poolOf(app)).hosts).toMatchObject([{ pid: hosts[1]!.pid, size: 4 }]);
  expect(await messagesOf(app, 'stopped')).toEqual(['The supervisor stopped.']);
});
