import { expect, press, test } from './fixtures.ts';
import { listScreens, open } from './pages.ts';

const names = ['a/b\\c?d#e&f=+g 100% %2F %zz', '<img src=x> "quoted" طابور البريد 📬', '..'];

for (const name of names) {
  test(`${name} links, displays and is controlled as a queue and a group`, async ({ page, stack }) => {
    const { id } = await stack.weir.enqueue(
      'work',
      { [name]: name },
      { queue: name, concurrencyGroup: name, tags: [name] },
    );
    await stack.reaches(id, 'completed');
    const heading = page.getByRole('heading', { level: 1 });
    const links = page.getByRole('region', { name: 'Details' }).getByRole('link', { name, exact: true });

    await page.goto(`/jobs/${id}`);
    await expect(page.getByRole('region', { name: 'Input' })).toContainText(JSON.stringify(name));
    await links.nth(0).click();
    await expect(heading).toHaveText(`Queues / ${name}`);
    await press(page, `Pause ${name}`);
    expect((await stack.weir.queues.get(name)).paused).toBe(true);

    await page.goBack();
    await links.nth(1).click();
    await expect(heading).toHaveText(`Groups / ${name}`);
    await page.reload();
    await page.getByRole('button', { name: `Edit limits of ${name}` }).click();
    await page.getByRole('textbox', { name: 'Cost budget' }).fill('7');
    await expect(page.getByRole('dialog')).toContainText('No waiting job costs more than 7');
    await press(page, 'Save');
    expect((await stack.weir.groups.get(name)).costBudget).toBe(7);

    await page.goBack();
    await links.nth(2).click();
    await expect(page.getByRole('combobox', { name: 'Tag' })).toHaveValue(name);
    await expect(page.getByRole('row')).toHaveText([/Job/, new RegExp(`#${id}`)]);
    await expect(page.locator('img')).toHaveCount(0);

    await page.keyboard.press('Control+k');
    await page.keyboard.insertText(name);
    await page.getByRole('option', { name: `${name} Group`, exact: true }).click();
    await expect(heading).toHaveText(`Groups / ${name}`);

    await page.goto(`/audit?${new URLSearchParams({ kind: 'queue', target: name })}`);
    await page.locator('tbody').getByRole('link', { name, exact: true }).click();
    await expect(heading).toHaveText(`Queues / ${name}`);
  });
}

test('markup in a name is text on every screen that lists it', async ({ page, stack }) => {
  const name = '<img src=x><i id=injected>a/b 5% طابور 📬';
  const options = { queue: name, concurrencyGroup: name, tags: [name] };
  await stack.weir.enqueueBatch(name, [{ [name]: name }], { name, ...options });
  const run = await stack.weir.workflows.start(name, {});
  const machine = await stack.weir.machines.start(name, {});
  const { id } = await stack.weir.enqueue('sync-stock', { label: 'markup' }, options);
  await stack.reaches(id, 'failed');
  await stack.weir.groups.pause(name, { note: name });

  const showing: string[] = [];
  for (const path of listScreens.filter((path) => path !== '/access')) {
    await open(page, path);
    await expect(page.locator('img, #injected'), path).toHaveCount(0);
    if (await page.getByText(name).count()) showing.push(path);
  }
  await Promise.all([
    stack.weir.workflows.cancel(run.id),
    stack.weir.machines.cancel(machine.id),
    stack.weir.groups.resume(name),
  ]);
  expect(showing).toEqual(
    expect.arrayContaining([
      '/',
      '/queues',
      '/groups',
      '/jobs',
      '/workflows',
      '/machines',
      '/batches',
      '/audit',
    ]),
  );
});
