// A proxy resets connections, or drops only the reply to a commit.
import { expect, onTestFinished, test } from 'vitest';
import { createClient } from '../../lib/index.ts';
import { startProxy } from '../support/proxy.ts';
import { createApp } from '../support/scripted/app.ts';
import { peak } from '../support/scripted/trace.ts';
import { signInToDashboard } from '../support/tour/dashboard.ts';

test('resets under load cost no job, no worker and no limit, and listening resumes', async () => {
  const app = await createApp({ lease: '1m', jobs: { job: { concurrencyLimit: 6, maxAttempts: 1 } } });
  const proxy = await startProxy(app.url);
  onTestFinished(proxy.close);
  app.work(['--workers', '2'], proxy);
  const workers = await app.staffed(2);
  const listeners = () => app.sql`
    select pid from pg_stat_activity where datname = current_database() and query = 'listen weir'`;
  await expect.poll(listeners).toHaveLength(1);
  const [first] = await listeners();

  const ids = await app.enqueueMany('job', 400, 'sleep 10');
  for (let started = 20; started < ids.length; started += 40) {
    await app.started(ids[started]!);
    proxy.reset();
  }
  expect(await app.drained()).toEqual({ completed: 400 });
  expect(app.runs()).toHaveLength(400);
  expect(peak(app.runs())).toBeLessThanOrEqual(6);
  expect([...(await app.workers())]).toEqual([...workers]);
  await expect.poll(async () => (await listeners()).map(({ pid }) => pid !== first!.pid)).toEqual([true]);
});

/** A proxy that drops the next reply which ends this command, each time that it is armed. */
async function droppingReplyTo(command: string, url: string) {
  let armed = false;
  const proxy = await startProxy(url, (reply) => {
    const drop = armed && reply.includes(`${command}\0Z`);
    if (drop) armed = false;
    return drop;
  });
  onTestFinished(proxy.close);
  return {
    ...proxy,
    arm() {
      armed = true;
    },
  };
}

test('an enqueue whose reply is lost says so and is not sent again, and its key makes a retry safe', async () => {
  const app = await createApp();
  const proxy = await droppingReplyTo('SELECT 1', app.url);
  const weir = createClient({ databaseUrl: proxy.databaseUrl });
  onTestFinished(weir.close);
  const enqueue = (idempotencyKey: string) => weir.enqueue(app.definition('job'), '', { idempotencyKey });
  await enqueue('first');

  proxy.arm();
  await expect(enqueue('second')).rejects.toMatchObject({ name: 'WeirError', code: 'unavailable' });
  expect(await app.sql`select from weir.jobs`).toHaveLength(2);
  expect(await enqueue('second')).toMatchObject({ created: false });
  expect(await app.sql`select from weir.jobs`).toHaveLength(2);
});

test("the dashboard answers 503 when a commit's reply is lost, has made the change once, and carries on", async () => {
  const app = await createApp();
  const proxy = await droppingReplyTo('COMMIT', app.url);
  const send = await signInToDashboard(proxy.databaseUrl);

  proxy.arm();
  expect(await send('PATCH', '/queues/mail', { costBudget: 7 })).toMatchObject({ status: 503 });
  expect(JSON.parse((await send('GET', '/queues/mail')).text)).toMatchObject({ costBudget: 7 });
  const { items } = await app.weir.audit.list();
  expect(items.filter(({ action }) => action === 'queues.update')).toHaveLength(1);

  proxy.reset();
  await expect.poll(() => send('GET', '/overview')).toMatchObject({ status: 200 });
});
