import { expect, onTestFinished, test, vi } from 'vitest';
import { defineConfig, defineJob, defineMachine, defineWorkflow } from '../../lib/index.ts';
import { createTestWeir } from './index.ts';

const day = 86_400_000;

async function start(options) {
  const weir = await createTestWeir(defineConfig(options), { databaseUrl: process.env.WEIR_TEST_SERVER_URL });
  onTestFinished(() => weir.close());
  return weir;
}

test("time ends a workflow's sleeps, its waits for a signal and its deadline", async () => {
  const drip = defineWorkflow('drip', {})
    .sleep('first', '1d')
    .sleep('second', '1d')
    .step('send', { run: () => ({ sent: true }) });
  const approval = defineWorkflow('approval', {}).waitForSignal('approve', { timeout: '2d' });
  const overdue = defineWorkflow('overdue', { deadline: '3d' }).sleep('long', '30d');
  const weir = await start({ workflows: [drip, approval, overdue] });
  const runs = await Promise.all([drip, approval, overdue].map((flow) => weir.workflows.start(flow, {})));
  const statuses = () => Promise.all(runs.map(async ({ id }) => (await weir.workflows.get(id)).status));

  await weir.drain({ through: '47h' });
  expect(await statuses()).toEqual(['waiting', 'waiting', 'waiting']);
  await weir.drain({ through: '1h' });
  expect(await statuses()).toEqual(['completed', 'failed', 'waiting']);
  await weir.advance('1d');
  await weir.drain();
  expect(await statuses()).toEqual(['completed', 'failed', 'failed']);
});

test('no amount of time moves a paused run on', async () => {
  const run = vi.fn();
  const flow = defineWorkflow('flow', { deadline: '1d' }).sleep('rest', '1h').step('work', { run });
  const weir = await start({ workflows: [flow] });
  const { id } = await weir.workflows.start(flow, {});
  await weir.drain();
  await weir.workflows.pause(id);

  await weir.drain({ through: '50y' });
  expect(run).not.toHaveBeenCalled();
  await weir.workflows.resume(id);
  await weir.drain();
  expect(await weir.workflows.get(id)).toMatchObject({ status: 'completed' });
});

test("time fires a machine's timer", async () => {
  const order = defineMachine('order', {
    initial: 'pending',
    states: { pending: { after: { delay: '1d', to: 'expired' } }, expired: { final: 'cancelled' } },
  });
  const weir = await start({ machines: [order] });
  const { id } = await weir.machines.start(order, {});

  await weir.drain({ through: '23h' });
  expect(await weir.machines.get(id)).toMatchObject({ state: 'pending' });
  await weir.advance('1h');
  await weir.drain();
  expect(await weir.machines.get(id)).toMatchObject({ state: 'expired', status: 'cancelled' });
});

test('a schedule fires at each tick of the time drained through, and once after a jump', async () => {
  const ticks: string[] = [];
  const report = defineJob('report', { run: (at: string) => ticks.push(at) });
  const weir = await start({
    jobs: [report],
    schedules: {
      nightly: { cron: '30 2 * * *', job: report, input: ({ scheduledFor }) => scheduledFor.toISOString() },
    },
  });

  await weir.drain({ through: '3d' });
  expect(ticks).toEqual(Array(3).fill(expect.stringContaining('T02:30:00.000Z')));
  expect(ticks.map((at) => Date.parse(at) - Date.parse(ticks[0]))).toEqual([0, day, 2 * day]);

  await weir.advance('3d');
  expect(await weir.enqueued(report)).toHaveLength(1);
  await weir.schedules.pause('nightly');
  expect(await weir.drain({ through: '3d' })).toHaveLength(1);
});

test('time opens a rate window', async () => {
  const call = defineJob('call', { concurrencyGroup: 'api', run() {} });
  const weir = await start({ jobs: [call], groups: { api: { rateLimit: { units: 2, per: '1h' } } } });
  await weir.enqueueMany(call, Array(7).fill(null));

  expect(await weir.drain()).toHaveLength(2);
  expect(await weir.drain({ through: '55m' })).toHaveLength(0);
  await weir.advance('10m');
  expect(await weir.drain()).toHaveLength(2);
  expect(await weir.drain({ through: '3h' })).toHaveLength(3);
});

test('time forgets what was done once', async () => {
  const send = vi.fn();
  const greet = defineJob('greet', { run: (_, ctx) => ctx.once('hello', send) });
  const weir = await start({ jobs: [greet] });
  await weir.run(greet);

  await weir.advance('29d');
  await weir.run(greet);
  expect(send).toHaveBeenCalledTimes(1);
  await weir.advance('2d');
  await weir.run(greet);
  expect(send).toHaveBeenCalledTimes(2);
});
