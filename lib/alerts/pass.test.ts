import { expect, test } from 'vitest';
import { setUpAlerts } from '../../e2e/support/alerts.ts';
import { put } from '../../e2e/support/hand-worker.ts';
import { defineJob, defineMachine, defineWorkflow, PermanentError } from '../index.ts';
import { operations } from '../operations/index.ts';
import { getBadges } from '../overview/badges.ts';

test('10,000 failures are one message, however many passes race, and one notice ends them', async () => {
  const { sql, fail, pass, passAfter, webhook, titles, open } = await setUpAlerts();
  await fail('sync', 7, { ago: '1 day' });
  await fail('sync', 6000, { ago: '1 minute' });
  await Promise.all([pass(), pass(), pass()]);
  await fail('sync', 4000, { error: '503' });
  await pass();
  await pass();
  expect(titles()).toEqual(['6,000 "sync" jobs failed']);
  expect(webhook.messages()[0].alerts[0].url).toBe('https://ops.example.com/queue/failures?name=sync');
  expect(await open()).toMatchObject([{ finding: { count: 10_000, error: '503' }, told: ['webhook'] }]);

  await sql`update weir.finished set finished_at = finished_at - interval '16 minutes'`;
  await passAfter('16 minutes');
  await pass();
  expect(titles().slice(1)).toEqual(['Resolved: 10,000 "sync" jobs failed']);
  await fail('sync');
  await pass();
  expect(titles().slice(2)).toEqual(['1 "sync" job failed']);
});

test('what failed while nobody looked is told, in one message for all names', async () => {
  const { sql, fail, pass, passAfter, webhook, open } = await setUpAlerts();
  await pass();
  await sql`update weir.alert_watch set checked_at = now() - interval '3 hours'`;
  for (const name of ['a', 'b', 'c']) await fail(name, 1, { ago: '2 hours' });
  await pass();
  await passAfter('1 minute');
  expect(webhook.messages()).toMatchObject([{ title: expect.stringContaining('and 2 other alerts') }]);
  expect(await open()).toHaveLength(3);
});

test('an alert opens only after its threshold, reminds daily, and survives a short gap', async () => {
  const { sql, weir, pass, passAfter, titles, open } = await setUpAlerts();
  await put(sql, 'a', { queue: 'mail' });
  await pass();
  await passAfter('20 seconds');
  expect(await open()).toEqual([]);
  await passAfter('20 seconds');
  await weir.jobs.cancel({ all: true });
  await pass();
  await put(sql, 'b', { queue: 'mail' });
  await passAfter('25 hours');
  await weir.jobs.cancel({ all: true });
  await passAfter('20 seconds');
  const title = 'No worker serves the queue "mail"';
  expect(titles()).toEqual([title, `Still open: ${title}`, `Resolved: ${title}`]);
});

test('jobs that can never start are alerts, and neither they nor paused ones hide a long wait', async () => {
  const { sql, weir, work, hold, counted, pass, open } = await setUpAlerts({ thresholds: { no_worker: 0 } });
  const ask = defineJob('ask', { run: hold });
  const groups = {
    small: { costBudget: 5 },
    slow: { rateLimit: { units: 3, per: '1m' } },
    full: { costBudget: 1 },
  };
  await weir.groups.pause('tenant:*');
  await weir.enqueue(ask, null, { concurrencyGroup: 'tenant:a' });
  await weir.enqueue('unknown', null);
  await weir.enqueue(ask, null, { concurrencyGroup: 'small', costUnits: 9 });
  await weir.enqueue(ask, null, { concurrencyGroup: 'slow', costUnits: 4 });
  await sql`update weir.jobs set ready_at = now() - interval '1 day'`;
  const [, late] = await weir.enqueueMany(ask, [1, 2], { concurrencyGroup: 'full' });
  await work({ jobs: [ask], groups });
  await counted({ running: 1 });
  await pass();
  expect((await open()).map(({ kind, finding }) => `${kind} ${finding.kind}`).sort()).toEqual([
    'never_fits exceeds_budget',
    'never_fits exceeds_rate',
    'no_worker no_handler',
  ]);

  await sql`update weir.jobs set ready_at = now() - interval '6 minutes' where id = ${late.id}`;
  await pass();
  expect((await open())[0]).toMatchObject({
    title: 'A job in the queue "default" has waited 6 minutes',
    text: expect.stringContaining('full'),
    path: '/queues/default',
  });
});

test('failed workflows and machines, and held runs, are alerts and need attention', async () => {
  const { weir, work, call, pass, passAfter, open } = await setUpAlerts();
  const run = () => Promise.reject(new PermanentError('no stock'));
  const ship = defineWorkflow('ship', {}).step('pack', { run });
  const dear = defineWorkflow('dear', { maxCostUnits: 2 }).step('buy', { costUnits: 5, run() {} });
  const order = defineMachine('order', {
    initial: 'new',
    states: { new: { entry: { run }, on: { done: 'done' } }, done: { final: 'completed' } },
  });
  await work({ jobs: [], workflows: [ship, dear], machines: [order] });
  const failed = await weir.workflows.start(ship, {});
  const held = await weir.workflows.start(dear, {});
  const machine = await weir.machines.start(order, {});
  const paths = async () => {
    await pass();
    return (await open())
      .flatMap(({ kind, path }) => (kind === 'failed_jobs' ? [] : `${kind} ${path}`))
      .sort();
  };
  await expect
    .poll(paths)
    .toEqual([
      `failed_runs /machines/${machine.id}`,
      `failed_runs /workflows/${failed.id}`,
      `over_budget /workflows/${held.id}`,
    ]);
  expect((await call(operations.overview.get)).attention.slice(-3)).toMatchObject([
    { kind: 'failed_runs', count: 1, error: expect.stringContaining('no stock') },
    { kind: 'failed_runs', count: 1 },
    { kind: 'over_budget', name: 'dear', runs: 1, limit: 'maxCostUnits', max: 2, needs: 5 },
  ]);
  expect(await call(getBadges)).toEqual({ failures: 2, workflows: 1, machines: 0, alerts: 5 });

  await weir.workflows.resume(held.id, { maxCostUnits: 5 });
  await expect.poll(async () => (await weir.workflows.get(held.id))?.status).toBe('completed');
  await passAfter('20 seconds');
  expect((await open()).map(({ kind }) => kind)).not.toContain('over_budget');
});

test('runs that are held by the limit of one that has finished are an alert, which raising that ends', async () => {
  const { weir, work, hold, release, pass, passAfter, open } = await setUpAlerts();
  const child = defineWorkflow('child', {})
    .step('wait', { costUnits: 0, run: hold })
    .step('buy', { costUnits: 50, run() {} });
  const parent = defineWorkflow('parent', { maxCostUnits: 10 }).startWorkflows('spawn', {
    workflow: child,
    inputs: () => [{}, {}],
    wait: 'none',
  });
  await work({ jobs: [], workflows: [parent, child] });
  const { id } = await weir.workflows.start(parent, {});
  await expect.poll(async () => (await weir.workflows.get(id))?.status).toBe('completed');
  release();
  const children = async (status) => (await weir.workflows.list({ name: 'child', status })).items;
  await expect.poll(() => children('over_budget')).toHaveLength(2);
  await pass();
  expect(await open()).toMatchObject([{ kind: 'over_budget', subject: 'parent', path: `/workflows/${id}` }]);

  await weir.workflows.resume(id, { maxCostUnits: 200 });
  await expect.poll(() => children('completed')).toHaveLength(2);
  await passAfter('20 seconds');
  expect(await open()).toEqual([]);
});

test('a job that declares more memory than any worker has is an alert until it is gone', async () => {
  const { weir, work, pass, passAfter, webhook, titles } = await setUpAlerts();
  const huge = defineJob('huge', { memory: '900GB', run() {} });
  await weir.enqueueMany(huge, [1, 2]);
  await work({ jobs: [huge] });
  await expect.poll(() => pass().then(titles)).toEqual(['The job "huge" fits in no worker']);
  expect(webhook.messages()[0].alerts).toMatchObject([
    {
      kind: 'never_fits',
      text: expect.stringMatching(
        /^It declares 900 GB of memory and no worker has room for more than \d.*2 jobs/,
      ),
      url: 'https://ops.example.com/queue/jobs?state=waiting&name=huge',
    },
  ]);
  await weir.jobs.cancel({ name: 'huge' });
  await passAfter('20 seconds');
  expect(titles().slice(1)).toEqual(['Resolved: The job "huge" fits in no worker']);
});

test('schedules that are late, missed ticks or could not fire are alerts; paused ones are not', async () => {
  const { sql, pass, open } = await setUpAlerts();
  await sql`
    insert into weir.schedules (name, cron, timezone, kind, target, overlap, since, next_at, paused)
    select name, '0 * * * *', 'UTC', 'job', 'report', 'skip', now(), now() - late::interval, name = 'paused'
    from (values ('late', '5 min'), ('due', '5 s'), ('paused', '5 min'), ('missed', '-1 h'), ('broken', '-1 h')) s (name, late)`;
  await sql`
    insert into weir.schedule_ticks (schedule, scheduled_for, outcome, missed, first_missed_at, error) values
      ('missed', now(), 'fired', 3, now() - interval '3 hours', null), ('broken', now(), 'failed', 0, null, 'no key')`;
  await pass();
  expect((await open()).map(({ title }) => title).sort()).toEqual([
    'The schedule "broken" could not fire',
    'The schedule "late" is 5 minutes late',
    'The schedule "missed" missed 3 ticks',
  ]);
});

test('stalled tasks are one alert, unless a worker that is just starting catches up', async () => {
  const { sql, pass, titles } = await setUpAlerts();
  const stall = (tasks: string[]) => sql`
    insert into weir.maintenance (task, due_at, succeeded_at)
    select unnest(${tasks}::text[]), now(), now() - interval '2 hours'`;
  await stall(['rescue']);
  await pass();
  await sql`update weir.maintenance set succeeded_at = now() where task = 'rescue'`;
  await pass();
  await stall(['prune', 'tidy']);
  await pass();
  expect(titles()).toEqual([]);
  await pass();
  expect(titles()).toEqual(['Maintenance is 2 hours overdue']);
});
