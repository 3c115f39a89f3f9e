import { expect, test } from 'vitest';
import { operations } from '../../lib/operations/index.ts';
import { perform } from '../../lib/operations/operation.ts';
import { createApp, shortLeaseMs } from '../support/scripted/app.ts';

const neighbourTimeoutMs = 2000;
const viewer = { name: 'test', role: 'viewer' } as const;

test.each([
  ['from its start', ''],
  ['after an await', 'sleep 20, '],
])('a handler that spins for three leases %s runs once, as do its neighbours', async (_, before) => {
  const spinMs = 3 * shortLeaseMs;
  const app = await createApp({
    lease: shortLeaseMs,
    jobs: { spinner: {}, patient: {}, hasty: { timeout: neighbourTimeoutMs } },
  });
  // The neighbours go first, so they are under way when the spin begins; they need the loop again after it.
  const script = 'sleep 200, sleep 200';
  const neighbours = [
    ...(await app.enqueueMany('patient', 2, script)),
    ...(await app.enqueueMany('hasty', 3, script)),
  ];
  const spinner = await app.enqueue('spinner', `${before}spin ${spinMs}`);
  app.work();
  await app.started(spinner);
  // A second host would take over the jobs if the lease lapsed.
  app.work();

  expect(await app.drained()).toEqual({ completed: 6 });
  for (const id of [spinner, ...neighbours]) {
    expect((await app.reaches(id, 'completed')).outcomes).toEqual(['completed']);
    const runs = app.runs(id);
    expect(runs).toHaveLength(1);
    expect(runs[0]!.endedAt! - runs[0]!.startedAt).toBeGreaterThanOrEqual(spinMs);
    expect(runs[0]!.abortedAt).toBeUndefined();
  }
});

test.each([
  ['from its start', 'spin Infinity'],
  ['after an await', 'sleep 20, spin Infinity'],
  ['on promises', 'spinOnPromises'],
])(
  'an endless spin %s is ended by its own timeout, and its neighbours spend no attempt',
  async (_, script) => {
    const timeoutMs = neighbourTimeoutMs + 1000;
    const app = await createApp({
      jobs: {
        spinner: { timeout: timeoutMs, maxAttempts: 1 },
        neighbour: { timeout: neighbourTimeoutMs, maxAttempts: 1 },
      },
    });
    const neighbours = await app.enqueueMany('neighbour', 5, ['until never', '']);
    const spinner = await app.enqueue('spinner', script);
    const host = app.work();

    const job = await app.reaches(spinner, 'failed');
    expect(job.attempts).toMatchObject([{ outcome: 'timeout', error: { name: 'TimeoutError' } }]);
    expect(app.runs(spinner)).toHaveLength(1);
    const spin = app.runs(spinner)[0]!;
    const metrics = () => perform(operations.metrics.get, { sql: app.sql, actor: viewer }, { range: '15m' });
    await expect
      .poll(async () => (await metrics()).handlers)
      .toContainEqual(expect.objectContaining({ name: 'spinner', failed: 1 }));
    expect(host.processes()).not.toContain(spin.pid);
    for (const id of neighbours) {
      const { outcomes, spentAttempts } = await app.reaches(id, 'completed');
      expect({ outcomes, spentAttempts }).toEqual({
        outcomes: ['interrupted', 'completed'],
        spentAttempts: 0,
      });
      expect(app.runs(id)[1]!.startedAt - spin.startedAt).toBeGreaterThan(timeoutMs);
    }
  },
);

test('an endless spin that cannot be traced to its job still ends that job alone', async () => {
  const app = await createApp({
    jobs: { spinner: { timeout: 300, maxAttempts: 1 }, neighbour: { maxAttempts: 1 } },
  });
  const neighbours = await app.enqueueMany('neighbour', 5, ['until never', '']);
  const spinner = await app.enqueue('spinner', 'spinInTimer Infinity');
  app.work();

  expect((await app.reaches(spinner, 'failed')).outcomes.at(-1)).toBe('timeout');
  for (const id of neighbours) expect((await app.reaches(id, 'completed')).spentAttempts).toBe(0);
});
