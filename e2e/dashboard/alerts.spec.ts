import postgres from 'postgres';
import { passAlerts } from '../../lib/alerts/pass.ts';
import { secret, startMailServer, startReceiver } from '../support/receivers.ts';
import { test as base, expect, press } from './fixtures.ts';
import { type Stack, startStack } from './stack.ts';

const test = base.extend<object, { receiver: Awaited<ReturnType<typeof startReceiver>>; stack: Stack }>({
  receiver: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const receiver = await startReceiver();
      await use(receiver);
      await receiver.stop();
    },
    { scope: 'worker' },
  ],
  stack: [
    async ({ receiver }, use) => {
      const mail = await startMailServer();
      const channels = [
        { type: 'webhook', name: 'pager', url: receiver.url, secret },
        { type: 'email', smtpUrl: mail.url, to: 'ops@example.com' },
      ];
      const stack = await startStack({ alerts: { channels } });
      await use(stack);
      await stack.stop();
      await mail.stop();
    },
    { scope: 'worker', timeout: 60_000 },
  ],
});

test('Is anything wrong? The overview lists it, most urgent first, and each action fixes it', async ({
  page,
  stack,
}) => {
  const { weir } = stack;
  await weir.enqueue('work', {}, { queue: 'edited', costUnits: 25 });
  const failed = await weir.enqueue('sync-stock', { label: 'stock' });
  await weir.enqueue('unheard-of', {});
  await page.goto('/');
  const attention = page.getByRole('region', { name: 'Needs attention' });
  await expect(attention.getByRole('listitem')).toHaveText([
    /No live worker knows unheard-of/,
    /1 sync-stock job failed .* 503 <b>Service<\/b> Unavailable/,
    /Queue edited has a budget of 20, too small for 1 job costing up to 25/,
  ]);

  stack.fix('stock');
  await attention.getByRole('button', { name: 'Retry 1' }).click();
  await press(page, 'Retry 1 job');
  await stack.reaches(failed.id, 'completed');
  await weir.queues.update('edited', { costBudget: 25 });
  await attention.getByRole('link', { name: 'Inspect' }).first().click();
  await expect(page).toHaveURL(/jobs\?state=waiting&name=unheard-of/);
  await weir.jobs.cancel({ name: 'unheard-of' });
  await page.goto('/');
  await expect(attention).toContainText('Nothing needs attention');
});

test('Was anyone told? Alerts shows who, and lets an operator test, silence and tune', async ({
  page,
  stack,
  receiver,
}) => {
  const answers: Promise<string>[] = [];
  page.on('response', (response) => answers.push(response.text().catch(() => '')));
  await stack.reaches((await stack.weir.enqueue('sync-invoice', { label: 'invoice' })).id, 'failed');
  // The workers' next pass may be ten seconds away.
  await passAlerts(stack.sql);
  await page.goto('/');
  await page.getByRole('link', { name: /^Alerts/ }).click();
  const alert = page.getByRole('listitem').filter({ hasText: '1 "sync-invoice" job failed' });
  await expect(alert).toContainText('Told email, pager', { timeout: 20_000 });
  await expect(alert).toContainText('503 <b>Service</b> Unavailable');
  await expect(page.getByRole('table', { name: 'Deliveries' })).toContainText('Delivered');
  const sent = receiver.messages().flatMap(({ alerts }) => alerts);
  expect(sent.find(({ subject }) => subject === 'sync-invoice').url).toBe(
    `${stack.origin}/failures?name=sync-invoice`,
  );

  const channels = page.getByRole('region', { name: 'Channels' });
  receiver.failures.push(404);
  await press(page, 'Send a test to pager');
  await expect(channels).toContainText('The receiver answered 404 Not Found.');
  await press(page, 'Send a test to pager');
  await expect(channels).not.toContainText('Failing');
  await press(page, 'Send a test to email');
  await expect(page.getByText(/The test reached .email/)).toBeVisible();

  await alert.getByRole('button', { name: /^Silence/ }).click();
  await page.getByLabel('Note').fill('Provider is down');
  await press(page, 'Silence');
  await expect(page.getByRole('region', { name: 'Silences' })).toContainText(
    /sync-invoice.*Provider is down/,
  );
  await press(page, /^Lift/);
  await expect(page.getByRole('region', { name: 'Silences' })).toBeHidden();

  await page.getByRole('button', { name: 'Edit Long wait' }).click();
  await page.getByLabel('Threshold', { exact: true }).fill('');
  await expect(page.getByRole('dialog')).toContainText('The threshold is empty');
  await page.getByLabel('Threshold', { exact: true }).fill(' 20 ');
  await press(page, 'Save');
  await expect(page.getByRole('row', { name: /Long wait/ })).toContainText(/20 min\s*5 min/);
  expect((await Promise.all(answers)).join()).not.toContain(secret);
});

test('Is Postgres the problem? The overview leads to the holder of an old transaction', async ({
  page,
  stack,
}) => {
  await stack.weir.alerts.setThreshold('old_transaction', 0, { subject: 'bi-export' });
  const holder = postgres(stack.url, { max: 1, connection: { application_name: 'bi-export' } });
  try {
    await holder`begin isolation level repeatable read`;
    const [{ pid }] = await holder`select pg_backend_pid() as pid`;
    await passAlerts(stack.sql);
    await page.goto('/');
    const attention = page.getByRole('region', { name: 'Needs attention' });
    await expect(attention).toContainText(`Session ${pid} (bi-export`, { timeout: 20_000 });
    await attention.getByRole('link', { name: 'Open database' }).click();

    await expect(page.getByRole('region', { name: 'Verdict' })).toContainText(
      `select pg_terminate_backend(${pid})`,
    );
    await expect(page.getByRole('row', { name: /bi-export/ })).toContainText('idle in transaction');
    await expect(page.getByRole('row', { name: /^rescue/ })).toContainText('On time');
    await expect(page.getByRole('table', { name: 'Tables' })).toContainText('KB');
    await expect(page.getByText('Working', { exact: true })).toBeVisible();
  } finally {
    await holder.end({ timeout: 0 });
  }
  await expect(page.getByRole('region', { name: 'Verdict' })).not.toContainText('bi-export');
});
