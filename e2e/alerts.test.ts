import { expect, test } from 'vitest';
import { startChannels } from './support/alerts.ts';
import { createProject, runWeir, startWeir } from './support/command.ts';
import { createTestDatabase } from './support/database.ts';
import { secret } from './support/receivers.ts';
import { createApp } from './support/scripted/app.ts';

test('with every worker killed, dashboards tell each channel once, though the first delivery fails', async () => {
  const { webhook, slack, mail, channels } = await startChannels();
  const app = await createApp({ lease: '1s', alerts: { channels, thresholds: { no_worker: 0 } } });
  const host = app.work(['--workers', '1']);
  await expect
    .poll(async () => (await app.weir.alerts.settings()).channels, { timeout: 40_000 })
    .toHaveLength(3);
  host.signalAll('SIGKILL');
  await host.exited;
  await app.staffed(0);
  await app.enqueue('job');
  webhook.failures.push(500);
  mail.failures.push(451);

  // Passes are ten seconds apart, and a dashboard makes its first at once. A second one saves that wait.
  const startDashboard = async () => {
    await app.sql`update weir.maintenance set due_at = now()`;
    return startWeir(app.folder, ['dashboard', '--port', '0'], { DATABASE_URL: app.url });
  };
  const errors = async () => (await app.weir.alerts.deliveries()).items.filter(({ error }) => error).length;
  const first = await startDashboard();
  const origin = await first.prints(/Dashboard: (\S+)\n/);
  await expect.poll(errors, { timeout: 40_000 }).toBe(2);
  await app.sql`update weir.alert_deliveries set next_attempt_at = now() where error is not null`;
  const second = await startDashboard();
  await expect.poll(errors, { timeout: 40_000 }).toBe(0);

  expect(webhook.messages()).toMatchObject([
    { alerts: [{ kind: 'no_worker', url: `${origin}/queues/default` }] },
  ]);
  expect(slack.messages()).toHaveLength(1);
  expect(mail.mails).toMatchObject([{ subject: '[Weir] No worker serves the queue "default"' }]);
  expect(host.output() + first.output() + second.output()).not.toContain(secret);
});

test('a --once run tells of its failures before it exits, and the command line manages alerts', async () => {
  const { webhook, channels } = await startChannels();
  const app = await createApp({ alerts: { channels: [channels[0]] } });
  await app.enqueue('job', 'fail oops', { maxAttempts: 1 });
  expect(await app.work(['--once']).exited).toBe(0);
  expect(webhook.messages()).toMatchObject([{ title: '1 "job" job failed' }]);

  const weir = (command: string) => runWeir(app.folder, command.split(' '), { DATABASE_URL: app.url });
  webhook.failures.push(404);
  const results = await Promise.all(
    [
      'alerts list',
      'alerts threshold long_wait 90s',
      'alerts silence long_wait --until 1h',
      'alerts test',
      'database',
    ].map(weir),
  );
  expect(results).toEqual([
    { code: 0, output: expect.stringMatching(/open +failed_jobs .* webhook +1 "job" job failed/) },
    { code: 0, output: 'The threshold of long_wait is 90 seconds.\n' },
    { code: 0, output: expect.stringContaining('Silenced long_wait alerts until') },
    { code: 2, output: 'webhook  Failed. The receiver answered 404 Not Found.\n' },
    { code: 0, output: expect.stringMatching(/LISTEN +working/) },
  ]);
});

test('doctor says what to do about each fault, and its exit code says how bad it is', async () => {
  const config = `import { defineConfig, defineJob } from 'weir-queue';
    export default defineConfig({
      jobs: [defineJob('a', { queue: 'mail:eu', run() {} }), defineJob('b', { queue: 'odd', run() {} })],
      pools: { main: { queues: ['mail:*'] } },
    });`;
  const [app, empty] = await Promise.all([createApp(), createTestDatabase({ migrated: false })]);
  const doctor = async (url: string, folder = app.folder, ...flags: string[]) => {
    const { code, output } = await runWeir(folder, ['doctor', '--json', ...flags], { DATABASE_URL: url });
    return { code, failed: JSON.parse(output).checks.filter(({ status }) => status === 'fail') };
  };
  const failure = (name: string, advice: string) => [
    { name, status: 'fail', message: expect.stringContaining(advice) },
  ];
  const results = await Promise.all([
    doctor(app.url),
    doctor(app.url, app.folder, '--strict'),
    doctor(app.url, createProject({ 'weir.config.mjs': config })),
    doctor(empty.url),
    doctor(`${empty.url}_missing`),
  ]).finally(empty.drop);
  expect(results).toEqual([
    { code: 0, failed: [] },
    { code: 2, failed: [] },
    { code: 2, failed: failure('pools', 'No pool serves the queue "odd"') },
    { code: 2, failed: failure('schema', 'Run `weir migrate`') },
    { code: 5, failed: failure('database', 'Check DATABASE_URL') },
  ]);
});
