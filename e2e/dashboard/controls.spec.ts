import { expect, press, rowOf, test } from './fixtures.ts';
import type { HandlerEvent, Stack } from './stack.ts';

const promisedMs = 2_000;
const often = { intervals: [50] };

const startsAfter = (stack: Stack, label: string, time: number) =>
  stack.events(label).filter(({ event, at }) => event === 'start' && at >= time);

/** The most handlers that were running at once, at any start from `time` on. */
function mostAtOnce(events: HandlerEvent[], time = 0): number {
  let running = 0;
  let most = 0;
  for (const { event, at } of events) {
    running += event === 'start' ? 1 : -1;
    if (event === 'start' && at >= time) most = Math.max(most, running);
  }
  return most;
}

const stream = (stack: Stack, label: string, options: object) =>
  stack.weir.enqueueMany('work', Array(3_000).fill({ label, ms: 150 }), options);

test('workers obey a lowered budget within 2 s', async ({ page, stack }) => {
  // The budget has room for more jobs than one worker has slots, so both take part.
  await stream(stack, 'budget', { queue: 'providers' });
  await expect.poll(() => new Set(stack.events('budget').map(({ pid }) => pid)).size, often).toBe(2);
  await expect.poll(() => mostAtOnce(stack.events('budget')), often).toBeGreaterThan(4);

  await page.goto('/');
  await page.getByRole('button', { name: 'Edit limits of providers' }).click();
  await page.getByRole('textbox', { name: 'Cost budget' }).fill('4');
  const deadline = (await press(page, 'Save')) + promisedMs;

  await expect.poll(() => startsAfter(stack, 'budget', deadline).length, often).toBeGreaterThan(10);
  // The most only ever rises, so a fifth job at once fails this however long the fourth takes to come.
  await expect.poll(() => mostAtOnce(stack.events('budget'), deadline), often).toBe(4);
  expect(mostAtOnce(stack.events('budget'))).toBeLessThanOrEqual(12);
  await expect(rowOf(page, 'providers')).toContainText('/ 4');
  const chart = page.getByRole('region', { name: 'Jobs per minute' });
  await expect(chart).toContainText('providers budget 12 → 4');
  await chart.hover();
  await expect(chart.getByRole('status')).toContainText(/Completed.*Failed attempts/);
});

test('workers obey a pause and a resume within 2 s', async ({ page, stack }) => {
  await stream(stack, 'paused', { queue: 'mail', concurrencyGroup: 'mailer', concurrencyLimit: 2 });
  await stream(stack, 'witness', { queue: 'other', concurrencyGroup: 'witness', concurrencyLimit: 2 });
  await expect.poll(() => startsAfter(stack, 'paused', 0).length, often).toBeGreaterThan(2);

  await page.goto('/queues');
  const deadline = (await press(page, 'Pause mail')) + promisedMs;
  // The other queue shows that the workers had every chance to start more.
  await expect.poll(() => startsAfter(stack, 'witness', deadline).length, often).toBeGreaterThan(10);
  expect(startsAfter(stack, 'paused', deadline)).toEqual([]);
  await expect(rowOf(page, 'mail')).toContainText('Paused');

  const resumed = await press(page, 'Resume mail');
  await expect.poll(() => startsAfter(stack, 'paused', deadline).length, often).toBeGreaterThan(0);
  expect(startsAfter(stack, 'paused', deadline)[0]!.at - resumed).toBeLessThan(promisedMs);
});

test('a worker runs a retried job within 2 s', async ({ page, stack }) => {
  const { id } = await stack.weir.enqueue('sync-invoice', { label: 'retry' });
  await stack.reaches(id, 'failed');

  await page.goto('/');
  await page
    .getByRole('listitem')
    .filter({ hasText: 'sync-invoice' })
    .getByRole('link', { name: 'Inspect' })
    .click();
  await page.getByRole('table', { name: 'Causes' }).getByRole('link', { name: /^503/ }).first().click();
  await page.getByRole('link', { name: `sync-invoice #${id}` }).click();
  const errors = page.getByRole('region', { name: 'Errors' });
  await expect(errors).toContainText('503 <b>Service</b> Unavailable');
  await expect(errors).toContainText('weir.config.ts');

  stack.fix('retry');
  const retried = await press(page, `Retry #${id}`);
  await expect(page.getByRole('table', { name: 'Timeline' }).getByRole('row')).toHaveText([
    /Outcome/,
    /Failed/,
    /Completed/,
  ]);
  const [, second] = startsAfter(stack, 'retry', 0);
  expect(second!.id).toBe(id);
  expect(second!.at - retried).toBeLessThan(promisedMs);
});

test('the overview retries all of a handler’s failed jobs, after showing how many', async ({
  page,
  stack,
}) => {
  await stack.weir.enqueueMany('sync-stock', Array(3).fill({ label: 'bulk' }));
  await page.goto('/');
  const notice = page.getByRole('listitem').filter({ hasText: '3 sync-stock jobs failed' });
  await notice.getByRole('button', { name: 'Retry 3' }).click();
  stack.fix('bulk');
  await press(page, 'Retry 3 jobs');
  await expect
    .poll(async () => (await stack.weir.jobs.list({ name: 'sync-stock', state: 'completed' })).items)
    .toHaveLength(3);
});

test.describe('as an admin', () => {
  test.use({ role: 'admin' });

  test('a scheduled job is run now, cancelled while it runs, and deleted', async ({
    page,
    stack,
    tolerate,
  }) => {
    // A poll that is already on its way may arrive after the delete.
    tolerate(/404/);
    const { id } = await stack.weir.enqueue('work', { label: 'long', ms: 60_000 }, { delay: '1h' });
    await page.goto(`/jobs/${id}`);
    await expect(page.getByRole('region', { name: 'Why it waits' })).toContainText('Scheduled');
    await press(page, `Run now #${id}`);
    await expect.poll(() => stack.events('long'), often).toHaveLength(1);
    await press(page, 'Cancel job');
    await expect(page.getByRole('table', { name: 'Timeline' })).toContainText('Cancelled');
    expect(stack.events('long')).toHaveLength(2);

    await page.getByRole('button', { name: 'Delete' }).click();
    await press(page, 'Delete job');
    await expect(page).toHaveURL('/jobs?state=cancelled');
    expect(await stack.sql`select from weir.jobs where id = ${id}`).toHaveLength(0);
  });
});
