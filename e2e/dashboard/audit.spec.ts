import { expect, press, rowOf, test } from './fixtures.ts';

test('Who changed what? The audit log has the person, the time, and the value before and after', async ({
  page,
  stack,
}) => {
  const queue = 'audited/<i> 5% بريد 📬';
  await stack.weir.queues.update(queue, { costBudget: 20 });
  await page.goto(`/queues/${encodeURIComponent(queue)}`);
  await page.getByRole('button', { name: `Edit limits of ${queue}` }).click();
  await page.getByRole('textbox', { name: 'Cost budget' }).fill('12');
  await press(page, 'Save');

  await page.goto('/');
  await page.getByRole('link', { name: 'Audit log' }).click();
  const rows = rowOf(page, queue);
  await expect(rows).toHaveCount(2);
  await expect(rows.first().getByRole('cell')).toHaveText([
    /budget 20 → 12/,
    `queue ${queue}`,
    'cost budget 20 → 12',
    'operator@example.com',
    /\d\d:\d\d:\d\d/,
  ]);

  await page.getByRole('searchbox', { name: 'Search changes' }).fill('5% بريد');
  await page.getByRole('combobox', { name: 'Who' }).selectOption('operator@example.com');
  await expect(page).toHaveURL(/actor=operator/);
  await page.reload();
  await expect(page.locator('tbody tr')).toHaveCount(1);

  await rows.getByRole('button').click();
  await expect(
    page
      .getByRole('dialog')
      .getByRole('row', { name: /cost budget/i })
      .getByRole('cell'),
  ).toHaveText(['20', '12']);
  await page.getByRole('link', { name: 'All changes to this queue' }).click();
  await expect(page.locator('tbody tr')).toHaveCount(2);
  await rows.first().getByRole('link').click();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText(`Queues / ${queue}`);
});

test.describe('an admin', () => {
  test.use({ role: 'admin' });

  test('adds, promotes and removes a user, whose password works meanwhile', async ({
    page,
    request,
    tolerate,
  }) => {
    tolerate(/400/);
    const email = 'grace@example.com';
    const dialog = page.getByRole('dialog');
    const me = async () => (await request.get('/api/v1/me')).json();
    await page.goto('/access');
    await expect(rowOf(page, 'admin@example.com').getByRole('button')).toHaveCount(0);

    await page.getByRole('button', { name: 'Add user' }).click();
    await dialog.getByLabel('Email').fill('grace');
    await page.keyboard.press('Enter');
    await expect(dialog.getByRole('alert')).toHaveText("The email must be an email address; got 'grace'.");
    await dialog.getByLabel('Email').fill(' Grace@Example.com');
    await page.keyboard.press('Enter');
    const password = await dialog.getByLabel(`Password for ${email}`).inputValue();
    await dialog.getByRole('button', { name: 'Done' }).click();
    await request.post('/api/auth/sign-in/email', { data: { email, password } });
    expect(await me()).toEqual({ name: email, role: 'viewer' });

    await page.getByRole('button', { name: `change the role of ${email}` }).click();
    await dialog.getByLabel('Role', { exact: true }).selectOption('operator');
    await press(page, 'Save');
    expect(await me()).toMatchObject({ role: 'operator' });

    await page.getByRole('button', { name: `Remove ${email}` }).click();
    await press(page, 'Remove user');
    expect(await me()).toMatchObject({ status: 401 });

    await page.goto('/audit?search=grace');
    await expect(page.locator('tbody tr')).toHaveText([/removed/, /viewer → operator/, /added/]);
  });

  test('makes a token that is shown once, sees it used, and revokes it', async ({ page, request }) => {
    const name = 'ci/<b> 100% نشر';
    await page.goto('/access');
    await page.getByRole('button', { name: 'New token' }).click();
    await page.getByRole('textbox', { name: 'Name' }).fill(name);
    await press(page, 'Create token');
    const token = await page.getByRole('textbox', { name: 'Token' }).inputValue();
    await page.getByRole('button', { name: 'Done' }).click();
    const scrape = async () =>
      (await request.get('/metrics', { headers: { authorization: `Bearer ${token}` } })).status();

    await expect(rowOf(page, name)).toContainText('Never');
    expect(await scrape()).toBe(200);
    await expect(rowOf(page, name)).not.toContainText('Never');
    expect(await page.content()).not.toContain(token);

    await page.getByRole('button', { name: `Revoke ${name}` }).click();
    await press(page, 'Revoke token');
    expect(await scrape()).toBe(401);
  });
});
