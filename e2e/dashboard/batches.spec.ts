import { expect, press, rowOf, test } from './fixtures.ts';

test('a batch with failures is found, inspected and retried until it succeeds', async ({ page, stack }) => {
  stack.fix('batch-fine');
  const inputs = ['fine', 'fine', 'fine', 'broken'].map((kind) => ({ label: `batch-${kind}` }));
  const name = 'Invoices <b>May</b>';
  const { id } = await stack.weir.enqueueBatch('sync-invoice', inputs, { name, onSuccess: 'work' });
  await stack.weir.enqueueBatch('work', [{}], { name: 'Another' });

  await page.goto('/');
  await page.getByRole('link', { name: 'Batches', exact: true }).click();
  await expect(rowOf(page, 'Another')).toContainText('Completed');
  await page.getByRole('combobox', { name: 'Status' }).selectOption('Failed');
  await page.getByRole('searchbox', { name: 'Search batches' }).fill('may');
  await expect(page).toHaveURL(/search=may/);
  await expect(page.getByRole('row')).toHaveCount(2);
  await page.getByRole('link', { name }).click();

  const progress = page.getByRole('region', { name: 'Progress' });
  await expect(progress).toContainText('3 of 4 sync-invoice jobs completed');
  await expect(progress).toContainText('not enqueued');
  await page.getByRole('button', { name: 'Failed 1' }).click();
  await expect(page.getByRole('table', { name: 'Jobs' })).toContainText('503 <b>Service</b> Unavailable');

  stack.fix('batch-broken');
  await page.getByRole('button', { name: 'Retry 1 failed' }).click();
  await press(page, 'Retry 1 job');
  await expect(page.getByRole('button', { name: 'Completed 4' })).toBeVisible();
  expect(stack.events('batch-fine')).toHaveLength(3);
  await progress.getByRole('link', { name: 'work' }).click();
  await expect(page.getByRole('region', { name: 'Input' })).toContainText(`"${id}"`);
});

test('a batch is cancelled, and the rest of it is run later', async ({ page, stack }) => {
  const { id } = await stack.weir.enqueueBatch('held', Array(40).fill({ label: 'batch-held' }));
  await page.goto(`/batches/${id}`);
  await page.getByRole('button', { name: 'Cancel batch' }).click();
  await press(page, 'Cancel 40 jobs');
  await expect(page.getByRole('button', { name: 'Cancelled 40' })).toBeVisible();

  stack.fix('batch-held');
  await page.getByRole('button', { name: 'Run the rest' }).click();
  await press(page, 'Run 40 jobs');
  await expect(page.getByRole('button', { name: 'Completed 40' })).toBeVisible();
});

test('an operator says how an at-most-once call ended, and the retry goes on with that', async ({
  page,
  stack,
}) => {
  const { id } = await stack.weir.enqueue('send-text', { to: '555 0100' });
  await page.goto(`/jobs/${id}`);
  await expect(page.getByRole('region', { name: 'Unknown outcomes' })).toContainText('text:555 0100');
  await page.getByRole('button', { name: 'It happened' }).click();
  await page.getByRole('textbox', { name: 'What it returned' }).fill('{"sid": "SM1"}');
  await press(page, 'Record');
  await expect(page.getByRole('region', { name: 'Unknown outcomes' })).toBeHidden();
  await press(page, `Retry #${id}`);
  await expect(page.getByRole('region', { name: 'Result' })).toContainText('SM1');
});
