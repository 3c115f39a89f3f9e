import { expect, test } from 'vitest';
import { setUpAlerts } from '../../e2e/support/alerts.ts';
import { secret } from '../../e2e/support/receivers.ts';
import { defineConfig } from '../config/define.ts';

test('with no channel an alert is still recorded, and the first channel hears of it', async () => {
  const { weir, webhook, deploy, fail, pass, open, titles } = await setUpAlerts({ channels: [] });
  await fail('sync');
  await pass();
  expect(await open()).toMatchObject([{ kind: 'failed_jobs', subject: 'sync', told: [] }]);
  await expect(weir.alerts.test()).rejects.toThrow('No channel is set');
  await deploy({ channels: [{ type: 'webhook', url: webhook.url, secret }] });
  await pass();
  expect(titles()).toEqual(['1 "sync" job failed']);
});

test('a silence keeps back only what it covers, until it is lifted or lapses', async () => {
  const { sql, weir, fail, pass, open, titles } = await setUpAlerts();
  const { id } = await weir.alerts.silence({ kind: 'failed_jobs', subject: 'a', note: 'known' });
  await weir.alerts.silence({ subject: 'b', until: '1m' });
  await weir.alerts.silence({ subject: 'b', until: '1h' });
  for (const name of ['a', 'b', 'c']) await fail(name);
  await pass();
  expect((await open()).filter(({ silenced }) => silenced)).toHaveLength(2);
  expect((await weir.alerts.settings()).silences).toHaveLength(2);
  await weir.alerts.unsilence(id);
  await pass();
  await sql`update weir.alert_silences set until = now()`;
  await pass();
  expect(titles()).toEqual(['c', 'a', 'b'].map((name) => `1 "${name}" job failed`));

  await expect(weir.alerts.silence({ kind: undefined })).rejects.toThrow('Say what to silence');
  await expect(weir.alerts.silence({ all: true, until: new Date(0) })).rejects.toThrow('over already');
  await expect(weir.alerts.unsilence(id)).rejects.toMatchObject({ code: 'not_found' });
});

test("a subject's threshold beats the kind's, which beats the config's, and each edit is audited", async () => {
  const { sql, weir, fail, pass, open } = await setUpAlerts({ thresholds: { failed_jobs: 3 } });
  const subjects = async () => {
    await pass();
    return (await open()).map(({ subject }) => subject).sort();
  };
  for (const name of ['a', 'b']) await fail(name, 2);
  expect(await subjects()).toEqual([]);
  await weir.alerts.setThreshold('failed_jobs', '1,000', { subject: 'b' });
  expect(await weir.alerts.setThreshold('failed_jobs', 2)).toMatchObject({
    value: 2,
    default: 3,
    version: 1,
  });
  expect(await subjects()).toEqual(['a']);
  await weir.alerts.resetThreshold('failed_jobs', { subject: 'b' });
  expect(await subjects()).toEqual(['a', 'b']);

  await expect(weir.alerts.setThreshold('failed_jobs', 9, { ifVersion: 0 })).rejects.toMatchObject({
    code: 'conflict',
  });
  await expect(weir.alerts.setThreshold('failed_jobs', '5m')).rejects.toThrow('must be a whole number');
  await expect(weir.alerts.setThreshold('long_wait', '30')).rejects.toThrow('a duration with a unit');
  expect((await sql`select summary from weir.audit order by id`).map(({ summary }) => summary)).toEqual([
    'threshold for b 3 → 1,000',
    'threshold 3 → 2',
    'threshold for b 1,000 → 2',
  ]);
});

test.each([
  [{ channels: [{ type: 'slack', url: undefined }] }, 'alerts.channels[0].url is not set'],
  [{ channels: [{ type: 'slack', url: `hooks.example.com/${secret}` }] }, 'url must be a URL'],
  [{ channels: [{ type: 'webhook', url: `https://example.com/${secret}` }] }, 'secret is not set'],
  [{ channels: [`https://example.com/${secret}`] }, 'alerts.channels[0] must be'],
  [{ channels: [{ type: 'email', smtpUrl: `smtp://u:${secret}#@h`, to: 'a@b.c' }] }, 'percent-encoded'],
  [
    { channels: [{ type: 'email', smtpUrl: 'smtp://h', to: 'a@b.c\r\nBcc: d@e.f' }] },
    'must be an email address',
  ],
  [{ thresholds: { longWait: '5m' } }, "has no option 'longWait'"],
  [secret, 'alerts must be an object'],
])('a bad config says why without repeating a secret: %#', (alerts, message) => {
  const define = () => defineConfig({ jobs: [], alerts: alerts as never });
  expect(define).toThrow(message);
  expect(define).toThrow(expect.objectContaining({ message: expect.not.stringContaining(secret) }));
});
