import { expect, press, test } from './fixtures.ts';

test('what happened to this job?', async ({ page, stack }) => {
  const input = { label: 'story', customer: { id: 'Ω-17' }, file: 'missing.csv' };
  const { id } = await stack.weir.enqueue('import-file', input, { maxAttempts: 2 });
  const noise = await stack.weir.enqueue('work', { label: 'story', customer: { id: 'Ω-17' } });
  await stack.reaches(id, 'failed');
  await stack.reaches(noise.id, 'completed');

  await page.goto('/');
  await page.getByRole('link', { name: 'Jobs', exact: true }).click();
  await page.getByLabel('Input', { exact: true }).fill('customer.id');
  await expect(page.locator('datalist option[value="customer.id=Ω-17"]')).toBeAttached();
  await page.getByLabel('Input', { exact: true }).fill('customer.id=Ω-17');
  await page.getByLabel('Time', { exact: true }).selectOption('Last 15 minutes');
  const links = page.getByRole('table', { name: 'Jobs' }).getByRole('link', { name: /#\d+/ });
  await expect(links).toHaveText([`import-file #${id}`, `work #${noise.id}`]);
  await page.getByRole('button', { name: 'Hide handlers' }).click();
  await page.getByRole('checkbox', { name: 'work', exact: true }).check();
  await page.getByRole('button', { name: 'Apply' }).click();
  await expect(page).toHaveURL(/hide=/);
  await page.reload();
  await expect(links).toHaveText([`import-file #${id}`]);
  await links.click();

  const timeline = page.getByRole('table', { name: 'Timeline' }).getByRole('row');
  await expect(timeline).toHaveText([/Outcome/, /Failed.*:\d+/, /Failed.*:\d+/]);
  await expect(page.getByRole('region', { name: 'Errors' })).toContainText(
    /Cannot open missing.csv.*weir.config.ts/s,
  );
  await expect(page.getByRole('region', { name: 'Logs' })).toContainText(
    /Attempt 1.*Opening <b>missing.csv.*Attempt 2.*Opening <b>missing.csv/,
  );

  await page.getByRole('button', { name: 'Edit input' }).click();
  const box = page.getByRole('dialog').getByLabel('Input');
  await box.fill('{ "file": ');
  await page.getByRole('button', { name: 'Save and retry' }).click();
  await expect(page.getByRole('dialog').getByRole('alert')).toContainText('not JSON');
  await box.fill(JSON.stringify({ ...input, file: 'orders.csv' }));
  await press(page, 'Save and retry');
  await expect(page.getByRole('region', { name: 'Progress' })).toContainText('40% done');
  stack.fix('story');
  await expect(page.getByRole('region', { name: 'Result' })).toContainText('orders.csv');
  await expect(timeline).toHaveText([/Outcome/, /Failed/, /Failed/, /Completed/]);
});

test('a job is enqueued by hand, says why it waits, and is run now', async ({ page, stack }) => {
  await page.goto('/jobs');
  await page.getByRole('button', { name: 'Enqueue a job' }).click();
  const form = page.getByRole('dialog');
  await form.getByLabel('Handler').fill('work');
  await form.getByLabel('Input').fill('{ "label": "by hand" }');
  await form.getByText('Options').click();
  await form.getByLabel('Delay').fill(' 2h ');
  await press(page, 'Enqueue');
  await expect(page.getByRole('region', { name: 'Why it waits' })).toContainText('Scheduled');
  await press(page, /^Run now/);
  await expect.poll(() => stack.events('by hand').length).toBe(2);
});

test('what is failing, and since when?', async ({ page, stack }) => {
  const files = Array.from({ length: 14 }, (_, n) => (n < 12 ? `missing-${n}/report` : 'missing-key'));
  const inputs = files.map((file) => ({ label: 'causes', file }));
  await stack.weir.enqueueMany('import-file', inputs, { maxAttempts: 1, queue: 'imports' });

  await page.goto('/');
  await page.getByRole('link', { name: /^Failures/ }).click();
  await page.getByLabel('Search failures').fill('open missing-');
  const rows = page.getByRole('table', { name: 'Causes' }).getByRole('row');
  await expect(rows).toHaveText([
    /Cause.*Failed.*Trend.*First seen.*Last seen.*Release/,
    /Cannot open missing-\d+\/report.*import-file in imports.*12.*(ago|now)[0-9a-f]{12}/,
    /Cannot open missing-key.*2/,
  ]);
  await expect(rows.nth(1).getByRole('img', { name: '12 failures in this range' })).toBeVisible();
  await rows.nth(1).getByRole('link').click();
  await expect(page.getByRole('region', { name: 'Latest error' })).toContainText('weir.config.ts');
  await expect(page.getByRole('region', { name: 'Details' })).toContainText(/First seen\d\d:\d\d/);

  stack.fix('causes');
  const cause = page.getByRole('region', { name: 'Cause', exact: true });
  await page
    .getByRole('button', { name: /^Retry #/ })
    .first()
    .click();
  await expect(cause).toContainText('11 jobs');
  await page.getByRole('button', { name: 'Retry a sample' }).click();
  await page.getByLabel('How many').fill('3');
  await press(page, 'Retry 3 jobs');
  await expect(cause).toContainText('8 jobs');

  await page.getByRole('button', { name: 'Retry all' }).click();
  await page.getByRole('button', { name: 'Retry 8 jobs' }).dblclick();
  await expect(cause).toContainText('Cleared');
  await page.mouse.move(0, 0);
  await expect(page.getByRole('region', { name: 'Bulk actions' })).toContainText(/Retried\s*8 jobs/);
  const completed = { queue: 'imports', state: 'completed' } as const;
  await expect.poll(async () => (await stack.weir.jobs.list(completed)).items).toHaveLength(12);
  expect(stack.events('causes')).toHaveLength(14 + 12);
  await stack.weir.jobs.delete({ queue: 'imports' });
});
