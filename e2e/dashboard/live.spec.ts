import type { Page } from '@playwright/test';
import { startOwnServer } from '../support/own-server.ts';
import { fill } from './fill.ts';
import { expect, rowOf, test } from './fixtures.ts';
import { addressOf, open, screens } from './pages.ts';
import { startStack } from './stack.ts';

const setVisibility = (tab: Page, value: string) =>
  tab.evaluate(
    `void Object.defineProperty(document, 'visibilityState', { value: '${value}', configurable: true })`,
  );

test('rows hold still under the pointer, and new ones are offered', async ({ page, stack }) => {
  const later = (delay: string) => stack.weir.enqueue('work', {}, { queue: 'still', delay });
  const first = await later('2h');
  await page.goto('/jobs?state=scheduled&queue=still');
  const rows = page.locator('tbody tr');
  await rows.first().hover();

  await later('1h');
  const offer = page.getByRole('button', { name: 'Show 1 new' });
  await expect(offer).toBeVisible();
  await expect(rows).toHaveText([new RegExp(`#${first.id}`)]);
  await offer.click();
  await expect(rows).toHaveCount(2);

  await rows.first().hover();
  await stack.weir.jobs.cancel(first.id);
  await expect(page.getByRole('button', { name: `Run now #${first.id}` })).toBeDisabled();
  await page.mouse.move(0, 0);
  await expect(rows).toHaveCount(1);
});

test('filters and pages live in the URL', async ({ page, stack }) => {
  await stack.weir.enqueueMany('work', Array(60).fill({}), { queue: 'paged', delay: '1h' });
  await stack.weir.enqueue('work', {}, { delay: '1h' });
  const rows = page.locator('tbody tr');
  await page.goto('/jobs');
  await expect(rows.first()).toBeVisible();
  await page.getByRole('combobox', { name: 'Queue' }).fill(' paged ');
  await page.keyboard.press('Enter');
  await page.getByRole('button', { name: 'Scheduled 60' }).click();
  await expect(page).toHaveURL('/jobs?queue=paged&state=scheduled');
  await expect(rows).toHaveCount(50);

  await page.getByRole('button', { name: 'Next' }).click();
  await expect(rows).toHaveCount(10);
  await expect(page).toHaveURL(/cursor=/);
  await page.reload();
  await expect(rows).toHaveCount(10);
  await page.getByRole('button', { name: 'First page' }).click();
  await expect(rows).toHaveCount(50);
});

test('large JSON starts folded', async ({ page, stack }) => {
  const lines = Array.from({ length: 5_000 }, (_, index) => `line ${index}`);
  const { id } = await stack.weir.enqueue('work', { lines }, { delay: '1h' });
  await page.goto(`/jobs/${id}`);
  const input = page.getByRole('region', { name: 'Input' });
  await input.getByRole('button', { name: '5,000 items' }).click();
  await expect(input).toContainText('"line 24",Show 4,975 more');
});

test('a slow answer is not asked for twice, and a hidden tab asks for nothing', async ({ page }) => {
  await page.clock.install();
  await page.goto('/queues');
  await expect(rowOf(page, 'providers')).toBeVisible();
  // Counted in the page, where a request starts in the same tick as its timer.
  await page.evaluate(() => {
    const { fetch } = window;
    const held: (() => void)[] = [];
    Object.assign(window, {
      held,
      // The sidebar's counts are a view of their own.
      fetch: (url: string) =>
        url.includes('/badges')
          ? fetch(url)
          : new Promise<void>((resolve) => held.push(resolve)).then(() => fetch(url)),
    });
  });
  await expect.poll(() => page.evaluate('held.length')).toBe(1);
  await page.clock.runFor(6_000);
  await expect(page.getByText(/Stale, \d+ s old/)).toBeVisible();
  expect(await page.evaluate('held.length')).toBe(1);

  await page.evaluate(`Object.defineProperty(document, 'visibilityState', { value: 'hidden' }); held[0]()`);
  await expect(page.getByText('Live', { exact: true })).toBeVisible();
  await page.clock.runFor(10_000);
  expect(await page.evaluate('held.length')).toBe(1);
});

test('a new install says what to type; an outage shows old figures with their age', async ({
  page,
  tolerate,
}) => {
  tolerate(/net::ERR_|503/);
  const stack = await startStack({ workers: false });
  try {
    await page.goto(await stack.signInLink('operator'));
    await expect(page.getByRole('region', { name: 'No jobs yet' })).toContainText('npx weir init');
    await stack.weir.enqueueMany('work', Array(37).fill({}), { queue: 'unserved' });
    await expect(page.getByRole('region', { name: 'Needs attention' })).toContainText(
      'No live worker serves queue unserved',
    );

    await stack.stopDashboard();
    await expect(page.getByText(/Showing data from \d+ s ago/)).toBeVisible();
    await expect(page.getByRole('table', { name: 'Queues' })).toContainText('37');
    await expect(page.getByText('Live', { exact: true })).toBeHidden();

    await stack.restartDashboard();
    await expect(page.getByText('Live', { exact: true })).toBeVisible();
  } finally {
    await page.close();
    await stack.stop();
  }
});

test('while Postgres is stopped every screen keeps its data and says its age; then each recovers by itself', {
  tag: '@long',
}, async ({ context }) => {
  test.setTimeout(180_000);
  const database = await startOwnServer();
  const stack = await startStack({ database });
  const complaints: string[] = [];
  context.on('console', (line) => {
    if (['error', 'warning'].includes(line.type()) && !line.text().includes('503'))
      complaints.push(line.text());
  });
  context.on('weberror', (fault) => complaints.push(fault.error().message));
  try {
    const fullest = await fill(stack);
    await stack.stopWorkers();
    await stack.weir.enqueueMany('work', Array(37).fill({}), { queue: 'unserved' });
    await context.request.get(await stack.signInLink('admin'), { maxRedirects: 0 });
    const tabs = new Map<string, { tab: Page; text: string[] }>();
    for (const path of screens) {
      const list = tabs.get(path.split('/[')[0]!)?.tab;
      const address = await addressOf(path, list, fullest);
      const tab = await context.newPage();
      await open(tab, stack.origin + address);
      tabs.set(path, { tab, text: await tab.locator('main :is(h2, th)').allTextContents() });
      // Twenty tabs that poll would slow the opening of the rest.
      await setVisibility(tab, 'hidden');
    }

    await database.stop();
    for (const { tab } of tabs.values()) await setVisibility(tab, 'visible');
    for (const [path, { tab, text }] of tabs) {
      await expect(tab.getByText(/^Stale, .+ old$/), path).toBeVisible({ timeout: 20_000 });
      await expect(tab.locator('main :is(h2, th)'), path).toHaveText(text);
    }
    const overview = tabs.get('/')!.tab;
    await expect(overview.getByText(/Showing data from .+ ago.*database is not answering/)).toBeVisible();
    await expect(overview.getByRole('table', { name: 'Queues' })).toContainText('37');
    expect(complaints).toEqual([]);
    const reloaded = tabs.get('/queues')!.tab;
    const asked = reloaded.waitForResponse('**/api/v1/me');
    await reloaded.reload();
    await expect(reloaded.getByRole('heading', { name: 'This page could not be loaded' })).toBeVisible();
    await asked;

    await database.start();
    for (const [path, { tab }] of tabs) {
      await expect(tab.getByText(/^Stale, |^Not connected$/), path).toBeHidden({ timeout: 20_000 });
    }
    await expect(rowOf(reloaded, 'unserved')).toContainText('37');
  } finally {
    await Promise.all(context.pages().map((tab) => tab.close()));
    await stack.stop();
  }
});
