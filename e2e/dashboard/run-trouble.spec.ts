import { expect, press, rowOf, test } from './fixtures.ts';
import { heading, region, transition } from './run-locators.ts';

test('a failed run shows its parallel step, what is being undone, and where a retry goes back to', async ({
  page,
  stack,
}) => {
  const { id } = await stack.weir.workflows.start('trip', { label: 'card' });
  await page.goto(`/workflows/${id}`);
  await expect(heading(page)).toContainText('Failing');
  await expect(region(page, 'Why it failed')).toContainText('The card was declined');
  await expect(region(page, 'Steps')).toContainText(/reserve\s*Compensating/);
  await expect(transition(page, 2)).toContainText(/book 2 in parallel.*\+56/);
  await expect(transition(page, 4)).toContainText('reserve compensation');

  stack.fix('card-undo');
  await expect(heading(page)).toContainText('Failed');
  await expect(region(page, 'Steps')).toContainText(/reserve\s*Compensated/);

  stack.fix('card');
  await press(page, 'Retry');
  await expect(heading(page)).toContainText('Completed');
  await expect(transition(page, 5)).toContainText(/retry goes back to .reserve/);
  await expect(region(page, 'Steps')).toContainText(/reserve\s*Completed ×2.*pay\s*Completed 2 cost/);
});

test('a run whose name no worker knows is stuck, in its list and on its screen', async ({ page, stack }) => {
  const { id } = await stack.weir.workflows.start('misspelt', {});
  await page.goto('/workflows');
  await expect(rowOf(page, `misspelt #${id}`)).toContainText('Stuck');
  await page.getByRole('link', { name: `misspelt #${id}` }).click();
  await expect(heading(page)).toContainText('Stuck');
  await expect(region(page, 'What it waits for')).toContainText(
    'No worker has loaded a workflow named "misspelt"',
  );
  await page.getByRole('button', { name: 'Cancel run' }).click();
  await press(page, 'Cancel run');
  await expect(heading(page)).toContainText('Cancelled');
});

test('so is one that needs a step that a deploy has removed', async ({ page, stack }) => {
  const { id } = await stack.weir.workflows.start('onboard', {});
  await page.goto(`/workflows/${id}`);
  await expect(region(page, 'What it waits for')).toContainText('It waits for the signal');

  const workers = async () => (await stack.sql`select id from weir.live_workers`).map((worker) => worker.id);
  const old = await workers();
  stack.fix('notify-removed');
  await stack.weir.pools.restart('main');
  await expect
    .poll(async () => (await workers()).map((worker) => old.includes(worker)), { timeout: 30_000 })
    .toEqual([false, false]);
  await stack.weir.workflows.signal(id, 'approval', {});

  await expect(heading(page)).toContainText('Stuck');
  await expect(region(page, 'What it waits for')).toContainText('It needs the step "notify"');
  await expect(region(page, 'Steps')).toContainText(/notify\s*Not deployed/);
  await stack.weir.workflows.cancel(id);
});
