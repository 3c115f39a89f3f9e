import { expect, test } from './fixtures.ts';

test('the keyboard alone goes to a screen, a queue, a group, a pool and a job, and pauses a queue', async ({
  page,
  stack,
}) => {
  const queue = 'palette/<b> 50% طابور';
  const { id } = await stack.weir.enqueue('work', {}, { queue, concurrencyGroup: 'tenant:palette' });
  await stack.reaches(id, 'completed');
  const heading = page.getByRole('heading', { level: 1 });
  async function type(text: string) {
    await expect(page.getByRole('dialog')).toBeHidden();
    await page.keyboard.press('Control+k');
    await expect(page.getByRole('combobox', { name: 'Search or jump to' })).toBeFocused();
    await page.keyboard.type(text);
  }

  await page.goto('/queues');
  await expect(page.getByText('Live', { exact: true })).toBeVisible();
  // Enter comes before the server has answered.
  for (const [text, title] of [
    ['audit', 'Audit log'],
    ['50% ط', `Queues / ${queue}`],
    ['tenant:palette', 'Groups / tenant:palette'],
    ['main', 'Pools / main'],
    [`#${id}`, `#${id}`],
  ]) {
    await type(`${text}\n`);
    await expect(heading).toContainText(title!);
  }

  const isPaused = async () => (await stack.weir.queues.get(queue)).paused;
  await type(`pause ${queue}\n`);
  await expect.poll(isPaused).toBe(true);
  await type('resume palette/');
  await expect(page.getByRole('option', { name: `Resume ${queue}` })).toBeVisible();
  await page.keyboard.press('Enter');
  await expect.poll(isPaused).toBe(false);

  await type('');
  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('Enter');
  await expect(heading).toHaveText('Queues');

  const search = page.getByRole('searchbox');
  await search.focus();
  await type('zzz');
  await page.keyboard.press('Escape');
  await expect(search).toBeFocused();
});

test('the sidebar counts what has failed', async ({ page, stack }) => {
  const { id } = await stack.weir.enqueue('sync-stock', { label: 'badge' });
  await stack.reaches(id, 'failed');
  await page.goto('/queues');
  await expect(page.getByRole('link', { name: 'Failures' })).toHaveAccessibleDescription(/^[1-9]\d* failed$/);
});

test.describe('a viewer', () => {
  test.use({ role: 'viewer' });

  test('is offered no change, and no screen that is closed to them', async ({ page }) => {
    await page.goto('/queues');
    await expect(page.getByText('Live', { exact: true })).toBeVisible();
    await page.getByRole('button', { name: 'Find a job, queue or tag' }).click();
    await expect(page.getByRole('option', { name: 'Audit log' })).toBeVisible();
    await expect(page.getByRole('option', { name: 'Access' })).toHaveCount(0);
    await page.keyboard.type('pause providers');
    await expect(page.getByRole('dialog').getByRole('status')).toHaveText('This needs the operator role.');
    await expect(page.getByRole('dialog').getByRole('option')).toHaveCount(0);
  });
});
