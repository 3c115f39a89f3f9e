import { expect, press, rowOf, test } from './fixtures.ts';

test('did it fire? A schedule shows its cron in words, its next runs, and the ticks that it missed', async ({
  page,
  stack,
}) => {
  // As if no worker had run since before two leap days.
  await stack.sql`
    update weir.schedules set since = '2019-01-01', next_at = '2020-02-29T01:30Z' where name = 'nightly-report'`;
  await stack.sql`notify weir, 'schedules'`;
  await page.goto('/');
  await page.getByRole('link', { name: 'Schedules' }).click();
  await expect(rowOf(page, 'nightly-report')).toContainText(/At 02:30, on day 29.*Europe\/Berlin.*Completed/);
  await page.getByRole('link', { name: 'nightly-report' }).click();

  await expect(page.getByRole('region', { name: 'Next runs' }).getByRole('listitem')).toHaveText(
    Array(5).fill(/Feb 29, .*02:30/),
  );
  const history = page.getByRole('table', { name: 'History' });
  await expect(history).toContainText(/Catch-up for \d missed ticks since Sat, Feb 29, 2020, 02:30/);
  expect(stack.events('nightly-report').filter(({ event }) => event === 'start')).toHaveLength(1);

  await press(page, 'Pause nightly-report');
  await expect(page.getByRole('region', { name: 'Next runs' })).toContainText('None while it is paused');
  await press(page, 'Run now: nightly-report');
  await expect(history.getByRole('row').nth(1)).toContainText(/Asked for by operator@example.com.*Completed/);
  await press(page, 'Resume nightly-report');
  await page.getByRole('link', { name: 'Open job' }).click();
  await expect(page).toHaveURL(new RegExp(`/jobs/${stack.events('nightly-report').at(-1)!.id}$`));
});

test('an input function that throws is shown as text, with what to do', async ({ page }) => {
  await page.goto('/schedules');
  await press(page, 'Run now: broken-export');
  await expect(rowOf(page, 'broken-export')).toContainText('Not started');
  await page.getByRole('link', { name: 'broken-export' }).click();
  await expect(page.getByRole('region', { name: 'Status' })).toContainText('EXPORT_BUCKET is <b>not</b> set');
});
