import { expect, press, rowOf, test } from './fixtures.ts';

test('limits are read as typed, previewed, saved beside their default and reset', async ({ page, stack }) => {
  const { weir } = stack;
  const budget = page.getByRole('textbox', { name: 'Cost budget' });
  const dialog = page.getByRole('dialog');
  const edit = () => page.getByRole('button', { name: 'Edit limits of edited' }).click();
  await weir.queues.pause('edited');
  await weir.enqueueMany('work', [{}, {}, {}], { queue: 'edited', costUnits: 15 });
  await page.goto('/queues/edited');

  await edit();
  await expect(dialog).toContainText('Default 20');
  for (const [typed, problem] of [
    ['', 'Cost budget is empty'],
    ['1.000', '“1.000” is not'],
  ] as const) {
    await budget.fill(typed);
    await budget.press('Enter');
    await expect(dialog).toContainText(problem);
  }
  expect((await weir.queues.get('edited')).override).toEqual({});

  await budget.fill(' 12 ');
  await expect(dialog).toContainText('3 waiting jobs cost more than this');
  await press(page, 'Save');
  expect((await weir.queues.get('edited')).override).toEqual({ costBudget: 12 });

  await edit();
  await page.getByRole('textbox', { name: 'Concurrency limit' }).fill('1,000');
  await page.getByLabel('Lasts').selectOption('1 hour');
  await page.getByLabel('Note').fill('provider incident');
  await press(page, 'Save');
  const saved = await weir.queues.get('edited');
  expect(saved.override).toEqual({ costBudget: 12, concurrencyLimit: 1000 });
  expect(Math.round((saved.overrideUntil!.getTime() - Date.now()) / 600_000)).toBe(6);
  await expect(page.getByRole('region', { name: 'Status' })).toContainText('provider incident');

  await edit();
  await page.getByRole('checkbox', { name: 'No limit on units' }).check();
  await press(page, 'Save');
  expect(await weir.queues.get('edited')).toMatchObject({
    costBudget: null,
    overrideUntil: saved.overrideUntil,
    overrideNote: 'provider incident',
  });

  await edit();
  await press(page, 'Reset to defaults');
  expect(await weir.queues.get('edited')).toMatchObject({ costBudget: 20, concurrencyLimit: null });
});

test('someone else’s edit gives a conflict, and what was typed survives it', async ({
  page,
  stack,
  tolerate,
}) => {
  tolerate(/409/);
  const budget = page.getByRole('textbox', { name: 'Cost budget' });
  await page.goto('/queues/contested');
  await page.getByRole('button', { name: 'Edit limits of contested' }).click();
  await budget.fill('5');

  await stack.weir.queues.update('contested', { costBudget: 9 });
  await expect(page.locator('main')).toContainText('Cost budget is 9');
  await budget.press('Enter');
  await expect(page.getByRole('dialog').getByRole('alert')).toContainText('Its cost budget is now 9');
  await expect(budget).toHaveValue('5');
  expect((await stack.weir.queues.get('contested')).costBudget).toBe(9);

  await press(page, 'Save anyway');
  expect((await stack.weir.queues.get('contested')).costBudget).toBe(5);
});

test('a group shows who holds its budget and who waits, and why', async ({ page, stack }) => {
  const options = { concurrencyGroup: 'tenant:acme', costUnits: 4 };
  const holder = await stack.weir.enqueue('work', { ms: 60_000 }, options);
  await stack.reaches(holder.id, 'running');
  const waiter = await stack.weir.enqueue('work', {}, options);

  await stack.weir.groups.pause('a-long-line');
  await stack.weir.enqueueMany('work', [{}, {}], { concurrencyGroup: 'a-long-line' });

  await page.goto('/');
  await page.getByRole('link', { name: 'Groups', exact: true }).click();
  await page.getByLabel('Order').selectOption('Busiest first');
  await expect(page.getByRole('row')).toHaveText([/Group/, /tenant:acme/, /a-long-line/]);
  await page.getByRole('searchbox').fill('tenant:ac');
  await expect(page).toHaveURL(/search=tenant:ac/);
  await expect(page.getByRole('row')).toHaveText([/Group/, /tenant:acme.*4 \/ 6/]);
  await page.getByRole('link', { name: 'tenant:acme' }).click();
  await expect(page.getByRole('table', { name: 'Holding the budget' })).toContainText(`#${holder.id}`);
  await page
    .getByRole('table', { name: 'Waiting for it' })
    .getByRole('link', { name: `#${waiter.id}` })
    .click();
  await expect(page.getByRole('region', { name: 'Why it waits' })).toContainText('tenant:acme');

  await page.getByRole('button', { name: 'Edit limits of tenant:acme' }).click();
  await page.getByRole('textbox', { name: 'Cost budget' }).fill('8');
  await press(page, 'Save');
  await stack.reaches(waiter.id, 'completed');
});

test('a form opened from a waiting job outlasts the wait', async ({ page, stack }) => {
  await stack.weir.queues.update('held', { costBudget: 1 });
  const { id } = await stack.weir.enqueue('work', {}, { queue: 'held', costUnits: 2 });
  const budget = page.getByRole('textbox', { name: 'Cost budget' });
  await page.goto(`/jobs/${id}`);
  await page.getByRole('button', { name: 'Edit limits of held' }).click();
  await budget.fill('30');
  await stack.weir.queues.reset('held');
  await expect(page.locator('main')).toContainText('Completed');
  await expect(budget).toHaveValue('30');
});

test('a pause can be given an end and a note by keyboard alone', async ({ page, stack }) => {
  await stack.weir.enqueue('work', {}, { queue: 'typed' });
  await page.goto('/queues/typed');
  const opener = page.getByRole('button', { name: 'Pause for…' });
  await opener.press('Enter');
  await expect(page.getByLabel('Lasts')).toBeFocused();
  await page.keyboard.press('Tab');
  await page.keyboard.type('deploy\n');
  await expect(page.getByRole('region', { name: 'Status' })).toContainText('deploy');
  await expect(opener).toBeFocused();
  expect(await stack.weir.queues.get('typed')).toMatchObject({ paused: true, pausedUntil: expect.any(Date) });
});

test('a late queue says what holds it back and when it clears, and its rate is edited with a preview', async ({
  page,
  stack,
}) => {
  const { weir } = stack;
  await weir.queues.update('throttled', { rateLimit: { units: 4, per: '1h' } });
  await weir.enqueueMany('work', Array(22).fill({}), { queue: 'throttled', costUnits: 2 });
  await page.goto('/');
  await page.getByRole('link', { name: 'Queues', exact: true }).first().click();
  await expect(rowOf(page, 'throttled')).toContainText(/Rate limit.*20.*10 h.*4 \/ 4 per h/);
  await page.getByRole('link', { name: 'throttled', exact: true }).click();
  const status = page.getByRole('region', { name: 'Status' });
  await expect(status).toContainText('has used 4 of its 4 cost units per hour');
  await expect(page.getByText('Clears in 10 h')).toBeVisible();
  await expect(page.getByText('Oldest wait').locator('..')).toContainText(/\d m?s/);
  await expect(page.getByRole('region', { name: 'Handlers' })).toContainText('work');

  await page.getByRole('button', { name: 'Edit limits of throttled' }).click();
  const [dialog, rate] = [page.getByRole('dialog'), page.getByRole('textbox', { name: 'Rate limit' })];
  await rate.fill('');
  await rate.press('Enter');
  await expect(dialog).toContainText('Rate limit is empty');
  await rate.fill('1');
  await expect(dialog).toContainText('20 waiting jobs cost more than this');
  await rate.fill('10');
  await expect(dialog).toContainText('the 20 waiting jobs need at least 3 h');
  await rate.fill('1,000');
  await page.getByLabel('Window of the rate').selectOption('per minute');
  await press(page, 'Save');
  await expect(status).toContainText('Rate limit is 1,000 per minute; the default is none');
  await expect(status).toContainText('No job is waiting or running');
  await weir.queues.reset('throttled');
});
