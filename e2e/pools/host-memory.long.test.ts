import { expect, onTestFinished, test } from 'vitest';
import { storeFootprints } from '../../lib/pools/footprints.ts';
import { readSystemMemory } from '../../worker/admission/system-memory.ts';
import { startNode } from '../support/command.ts';
import { createApp } from '../support/scripted/app.ts';
import {
  completesInOneAttempt,
  decisionsOf,
  deferredFor,
  messagesOf,
  poolOf,
  trickle,
} from '../support/scripted/pools.ts';
import { peak } from '../support/scripted/trace.ts';

const megabyte = 2 ** 20;
const hogBytes = 700 * megabyte;
const onLinux = test.runIf(process.platform === 'linux');
const host = () => readSystemMemory()!;

/**
 * Defers a job by taking memory from the host, and lets it run by giving that back. Other programs take and free
 * memory too: it returns false if the readings show that they, and not the hog, decided what fits.
 */
async function deferBesideHog(basis: 'declared' | 'learned'): Promise<boolean> {
  const app = await createApp();
  const program = `globalThis.held = Buffer.alloc(${hogBytes}, 1); console.log('full'); setTimeout(() => {}, 60_000)`;
  const hog = startNode(app.folder, ['--eval', program]);
  await hog.prints(/full/);
  // The supervisor and its worker, which have yet to start, widen the gap.
  const needBytes = host().freeBytes + 100 * megabyte;
  if (basis === 'learned') {
    await storeFootprints(app.sql, [
      { name: 'heavy', runs: 1, totalMs: 1, aloneBytes: needBytes, sharedBytes: null },
    ]);
  }
  let mostFreeBytes = 0;
  const watch = setInterval(() => {
    mostFreeBytes = Math.max(mostFreeBytes, host().freeBytes);
  }, 5);
  onTestFinished(() => clearInterval(watch));

  const jobs = { job: {}, heavy: basis === 'declared' ? { memory: needBytes } : {} };
  const { id } = await app.weir.enqueue('heavy', '');
  const supervisor = app.work(['--workers', '1'], { settings: { jobs } });
  let hogging = true;
  try {
    await trickle(app);
    const explained = await app.weir.jobs.explain(id);
    const job = await app.weir.jobs.get(id);
    if (mostFreeBytes > needBytes - 32 * megabyte) return false;
    expect(explained).toMatchObject({ reason: 'memory', deferral: { cause: 'system_memory', needBytes } });
    expect(job).toMatchObject({ state: 'waiting', spentAttempts: 0, attempts: [] });
    expect(app.runs(id)).toEqual([]);

    process.kill(hog.pid, 'SIGKILL');
    hogging = false;
    await hog.exited;
    const crowdedAgain = () => host().freeBytes < needBytes;
    await expect.poll(() => app.runs(id).length > 0 || crowdedAgain(), { interval: 500 }).toBe(true);
    if (app.runs(id).length === 0) return false;
    await completesInOneAttempt(app, id);
    return true;
  } finally {
    clearInterval(watch);
    if (hogging) process.kill(hog.pid, 'SIGKILL');
    supervisor.signalAll('SIGKILL');
    await Promise.all([hog.exited, supervisor.exited]);
  }
}

onLinux.each(['declared', 'learned'] as const)(
  'a job whose %s memory is more than the host has free waits while light jobs flow, and runs once there is room',
  { timeout: 120_000 },
  async (basis) => {
    let undisturbed = false;
    for (let tries = 0; tries < 10 && !undisturbed; tries++) undisturbed = await deferBesideHog(basis);
    expect(undisturbed).toBe(true);
  },
);

onLinux('two workers do not both spend the same free memory', async () => {
  const app = await createApp({ jobs: { job: {}, heavy: { memory: Math.round(0.7 * host().freeBytes) } } });
  app.work(['--workers', '2', '--concurrency', '1']);
  await app.staffed(2);
  // They take none of what they declare, so the readings never show it.
  const [first, second] = (await app.enqueueMany('heavy', 2, 'until go')) as [string, string];
  await app.started(first);
  await deferredFor(app, second, 'system_memory');
  await trickle(app);

  app.open('go');
  await completesInOneAttempt(app, second);
  expect(peak(app.runs(first, second))).toBe(1);
});

onLinux(
  'a pool does not grow unless a whole worker fits, and a job bigger than the host is flagged',
  async () => {
    const tooMuch = 2 * host().totalBytes;
    const app = await createApp({
      jobs: { job: {}, huge: { memory: host().totalBytes + megabyte } },
      pools: { default: { maxWorkers: 3, concurrency: 2, memoryLimit: tooMuch } },
    });
    const huge = await app.enqueue('huge');
    await app.enqueueMany('job', 20, 'until never');
    app.work();

    await expect.poll(() => decisionsOf(app)).toContain('memory 1>1');
    await deferredFor(app, huge, 'never_fits');
    expect(await poolOf(app)).toMatchObject({ hosts: [{ size: 1, limitedBy: 'memory' }], workers: [{}] });
    expect(await messagesOf(app, 'memory')).toEqual([
      expect.stringMatching(/Each further worker needs .* was free/),
    ]);
  },
);

test('with systemMemory off, the host neither defers a job nor holds a pool back', async () => {
  const terabyte = 2 ** 40;
  const app = await createApp({
    systemMemory: false,
    jobs: { huge: { memory: 10 * terabyte } },
    pools: { default: { maxWorkers: 2, concurrency: 2, memoryLimit: 100 * terabyte } },
  });
  await app.enqueueMany('huge', 20, 'until never');
  app.work();

  await expect.poll(() => app.running()).toHaveLength(4);
  expect((await poolOf(app)).hosts).toMatchObject([{ size: 2, limitedBy: 'maximum', freeMemoryBytes: null }]);
});
