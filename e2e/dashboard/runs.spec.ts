import AxeBuilder from '@axe-core/playwright';
import type { Page } from '@playwright/test';
import { expect, press, rowOf, test } from './fixtures.ts';
import { heading, meter, region, transition } from './run-locators.ts';

async function expectAccessible(page: Page) {
  // A toast that is fading has less contrast than it is read at.
  await expect(page.locator('[data-sonner-toast]')).toHaveCount(0);
  const { violations } = await new AxeBuilder({ page }).analyze();
  expect(violations.filter(({ impact }) => impact === 'serious' || impact === 'critical')).toEqual([]);
}

test('a held run opens from the Overview, shows its transitions and cost, and finishes once its limit is raised', async ({
  page,
  stack,
}) => {
  const { id } = await stack.weir.workflows.start('research-run', {
    topic: 'grid storage',
    apiKey: 'hunter2',
  });
  await page.goto('/');
  const listed = region(page, 'Workflows nearest a limit').getByRole('row', { name: `research-run #${id}` });
  await expect(listed).toContainText('32 / 40held: cost units');
  await listed.getByRole('link').click();

  await expect(heading(page)).toContainText('Over budget');
  await expect(region(page, 'Why it is held')).toContainText(
    'Held before research: its 3 items need 15 cost units and 8 of 40 are left.',
  );
  await expect(meter(page, 'Cost units')).toContainText('32 / 40');
  await expect(meter(page, 'Started workflows')).toContainText('2 / 8');
  await expect(region(page, 'Steps').locator('[aria-current=step]')).toContainText('Held, second pass');
  await expect(region(page, 'Steps')).toContainText('taken once');
  const history = [
    ['plan', '+2', '2'],
    ['research 4 items', '+20', '22'],
    ['specialists 2 runs', '+6', '28'],
    ['review', '+2', '30'],
    ['again goes to', '–', '30'],
    ['plan second pass', '+2', '32'],
  ];
  for (const [index, [step, cost, total]] of history.entries()) {
    const cells = transition(page, index + 1).getByRole('cell');
    await expect(cells.nth(1)).toContainText(step);
    await expect(cells.nth(4)).toHaveText(cost);
    await expect(cells.nth(5)).toHaveText(total);
  }
  await expect(region(page, 'Children').getByRole('listitem')).toHaveText([
    /Completed.*3 cost units/,
    /Completed.*3 cost units/,
  ]);

  const state = region(page, 'State');
  await expect(state).toContainText('State after transition 6');
  await expect(state).toContainText('+ "<b>lead</b>"');
  await expect(state).toContainText('"apiKey": "[masked]"');
  await transition(page, 2).getByRole('button', { name: 'research' }).click();
  await expect(state).toContainText('+ "about permits"');
  await expectAccessible(page);

  const limit = page.getByRole('textbox', { name: 'New limit' });
  await limit.fill('41');
  await page.getByRole('button', { name: 'Raise and resume' }).click();
  await expect(region(page, 'Why it is held')).toContainText('It takes at least 47 to go on.');
  await limit.fill(' 1,000 ');
  await press(page, 'Raise and resume');
  await expect(heading(page)).toContainText('Completed');
  await expect(meter(page, 'Cost units')).toContainText('54 / 1,000');
  await expect(transition(page, 10)).toContainText(/write.*\+554/);
});

test('a child that its parent’s limit holds raises that limit', async ({ page, stack }) => {
  const { id } = await stack.weir.workflows.start('delegate', {});
  await page.goto(`/workflows/${id}`);
  await region(page, 'Children').getByRole('link').click();
  await expect(region(page, 'Why it is held')).toContainText(`the limit is 2 in delegate #${id}`);
  await press(page, 'Raise and resume');
  await expect(heading(page)).toContainText('Completed');
  expect((await stack.weir.workflows.get(id))?.budget.costUnits).toEqual({ used: 3, limit: 3 });
});

test('a run is started by hand, paused, signalled, retried after it fails, and found in its list', async ({
  page,
  stack,
}) => {
  await page.goto('/workflows?name=publish');
  await page.getByRole('button', { name: 'Start a run' }).click();
  await page.getByRole('textbox', { name: 'Input' }).fill('{label: 1}');
  await page.getByRole('button', { name: 'Start', exact: true }).click();
  await expect(page.getByRole('dialog')).toContainText('Input is not JSON');
  await page.getByRole('textbox', { name: 'Input' }).fill('{"label": "bucket"}');
  await press(page, 'Start');
  await expect(region(page, 'What it waits for')).toContainText('It waits for the signal "approval".');
  const id = page.url().split('/').at(-1) as string;

  await page.getByRole('button', { name: 'Edit limits' }).click();
  await page.getByRole('textbox', { name: 'Cost units' }).fill('9');
  await press(page, 'Save');
  await expect(meter(page, 'Cost units')).toContainText('0 / 9');
  await press(page, 'Pause');
  await expect(heading(page)).toContainText('Paused');
  await page.getByRole('button', { name: 'Send a signal' }).click();
  await page.getByRole('textbox', { name: 'Payload' }).fill('{"by": "ada"}');
  await press(page, 'Send');
  await press(page, 'Resume');
  await expect(region(page, 'Why it failed')).toContainText('"upload" failed: The bucket is <b>gone</b>');

  await page.goto('/workflows?status=failed');
  await expect(rowOf(page, `publish #${id}`)).toContainText('The bucket is');
  await page.getByRole('link', { name: `publish #${id}` }).click();
  stack.fix('bucket');
  await press(page, 'Retry');
  await expect(heading(page)).toContainText('Completed');
  expect((await stack.weir.workflows.get(id))?.state).toEqual({ label: 'bucket', approval: { by: 'ada' } });
});

test('long histories and wide fan-outs come a page at a time, and a held run can be cancelled', async ({
  page,
  stack,
}) => {
  const { id } = await stack.weir.workflows.start('sprawl', { items: 300 });
  await expect
    .poll(async () => (await stack.weir.workflows.get(id))?.status, { timeout: 30_000 })
    .toBe('over_budget');
  await page.goto(`/workflows/${id}`);
  await expect(region(page, 'Transitions')).toContainText('71 to 120 of 120');
  await page.getByRole('button', { name: 'First' }).click();
  await expect(transition(page, 1)).toContainText('300 items');
  await page.getByRole('button', { name: 'Later items' }).click();
  await expect(page.getByRole('link', { name: /^item \d+$/ })).toHaveText(
    Array.from({ length: 12 }, (_, index) => `item ${13 + index}`),
  );

  await page.getByRole('button', { name: 'Cancel run' }).click();
  await press(page, 'Cancel run');
  await expect(heading(page)).toContainText('Cancelled');
});

test('a machine shows its state on the diagram, takes events, and keeps their history', async ({
  page,
  stack,
}) => {
  const { id } = await stack.weir.machines.start('order', {});
  await page.goto('/');
  await page.getByRole('link', { name: /^Machines/ }).click();
  await page.getByRole('link', { name: `order #${id}` }).click();
  const current = region(page, 'States').locator('[aria-current=step]');
  await expect(current).toContainText('pending');
  await expect(region(page, 'What it waits for')).toContainText(
    'It waits for the event "pay", and otherwise goes to "expired"',
  );

  async function send(event: string, payload = '') {
    await page.getByRole('button', { name: 'Send an event' }).click();
    await page.getByRole('combobox', { name: 'Event' }).selectOption(event);
    await page.getByRole('textbox', { name: 'Payload' }).fill(payload);
    await press(page, 'Send');
    await expect(page.getByRole('dialog')).toBeHidden();
  }
  await send('approve');
  await expect(transition(page, 2)).toContainText('does not accept "approve"');
  await send('pay', '{"amount": 2000}');
  await expect(current).toContainText('review');
  await expectAccessible(page);
  await send('approve');
  await expect(current).toContainText('done final Completed');
  await expect(transition(page, 4)).toContainText(/charging on .approve.*\+22/);
  await transition(page, 4).getByRole('button', { name: 'charging' }).click();
  await expect(region(page, 'Data')).toContainText('+"receipt": "r1"');
});
