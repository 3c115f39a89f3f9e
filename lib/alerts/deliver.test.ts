import { createHmac } from 'node:crypto';
import { expect, test } from 'vitest';
import { setUpAlerts, startChannels } from '../../e2e/support/alerts.ts';
import { secret, startReceiver } from '../../e2e/support/receivers.ts';
import { operations } from '../operations/index.ts';
import { retryInMs } from './deliver.ts';

test('each channel gets an alert once though its first delivery fails, and the resolved notice after it', async () => {
  const { webhook, slack, mail, channels } = await startChannels();
  const { sql, weir, call, fail, pass, passAfter } = await setUpAlerts({ channels });
  webhook.failures.push(500, 503);
  slack.failures.push(429);
  mail.failures.push(451);
  await fail('sync');
  await pass();
  await pass();
  expect(webhook.attempts).toHaveLength(1);
  expect((await call(operations.overview.get)).attention.slice(1)).toEqual([
    { kind: 'undelivered', channel: 'email', error: 'The mail server said to try later (451).' },
    { kind: 'undelivered', channel: 'slack', error: 'The receiver answered 429 Too Many Requests.' },
    { kind: 'undelivered', channel: 'webhook', error: 'The receiver answered 500 Internal Server Error.' },
  ]);

  await sql`delete from weir.finished`;
  await passAfter('20 seconds');
  expect(webhook.messages()).toEqual([]);
  await Promise.all([passAfter('1 minute'), pass(), pass()]);
  await passAfter('1 hour');
  const titles = ['1 "sync" job failed', 'Resolved: 1 "sync" job failed'];
  expect(webhook.messages().map(({ title }) => title)).toEqual(titles);
  expect(slack.messages().map(({ text }) => text)).toEqual(titles);
  expect(mail.mails.map(({ subject }) => subject)).toEqual(titles.map((title) => `[Weir] ${title}`));
  expect(mail.mails[0].text).toContain('https://ops.example.com/queue/failures?name=sync');
  expect(mail.mails[0].from.text).toBe('weir@example.com');

  const ids = webhook.attempts.map(({ headers }) => headers['webhook-id']);
  expect(ids).toEqual([ids[0], ids[0], ids[0], expect.not.stringMatching(ids[0] as string)]);
  expect((await weir.alerts.list()).items[0].told).toEqual(['email', 'slack', 'webhook']);
  expect((await call(operations.overview.get)).attention).toEqual([]);
});

test.each([
  ['plain', secret, secret],
  ['whsec_', `whsec_${btoa('key bytes')}`, 'key bytes'],
])('a webhook is signed with a %s secret', async (_, given, key) => {
  const { weir, webhook, deploy } = await setUpAlerts();
  await deploy({
    channels: [{ type: 'webhook', url: webhook.url.replace('//', '//ops:p%40ss@'), secret: given }],
  });
  await weir.alerts.test();
  const [{ headers, body }] = webhook.attempts;
  const signed = `${headers['webhook-id']}.${headers['webhook-timestamp']}.${body}`;
  expect(headers['webhook-signature']).toBe(
    `v1,${createHmac('sha256', key).update(signed).digest('base64')}`,
  );
  expect(Number(headers['webhook-timestamp'])).toBeCloseTo(Date.now() / 1000, -3);
  expect(headers.authorization).toBe(`Basic ${btoa('ops:p@ss')}`);
});

test('a job name or error text cannot add a header, a mention or markup', async () => {
  const { slack, mail, channels } = await startChannels();
  const { fail, pass } = await setUpAlerts({ channels });
  const name = 'a\r\nBcc: x@example.com\r\n\r\n<!channel> @here *b* =?utf-8?q?=0AX?= |>';
  await fail(name, 1, { error: `\r\n.\r\n<@U1> <https://example.com|click> <b>&amp; ${'&'.repeat(240)}` });
  await pass();

  const [{ text, mrkdwn, blocks }] = slack.messages();
  expect(mrkdwn).toBe(false);
  expect(text).toContain('&lt;!channel&gt;');
  expect(blocks[0].text).toMatchObject({
    type: 'plain_text',
    text: expect.stringContaining('&lt;b&gt;&amp;amp;'),
  });
  expect(text + blocks[0].text.text).not.toMatch(/[<>\r]|@here/);
  expect(blocks[1].elements[0].text).toMatch(/^<https:\/\/ops\.example\.com\/[^<>|\s]+\|Open in Weir>$/);

  const [received] = mail.mails;
  expect(received.recipients).toEqual(['ops@example.com']);
  expect([...received.headers.keys()].sort().join()).toBe(
    'auto-submitted,content-transfer-encoding,content-type,date,from,message-id,mime-version,subject,to',
  );
  expect(received.subject).toBe(
    '[Weir] 1 "a Bcc: x@example.com <!channel> @here *b* = ?utf-8?q?=0AX?= |>" job failed',
  );
  expect(received.html).toBe(false);
  expect(received.text).toContain('<b>&amp;');
});

test("Slack's limits on blocks and text hold for any number of alerts", async () => {
  const { slack, channels } = await startChannels();
  const { fail, pass } = await setUpAlerts({ channels: [channels[1]] });
  for (let index = 0; index < 40; index += 1)
    await fail(`${index}${'&'.repeat(198)}`, 1, { error: '<'.repeat(600) });
  await pass();
  const [{ blocks }] = slack.messages();
  expect(blocks.length).toBeLessThanOrEqual(50);
  expect(
    Math.max(...blocks.map((block) => (block.text ?? block.elements[0]).text.length)),
  ).toBeLessThanOrEqual(3000);
  expect(blocks.at(-2).text.text).toContain('And 30 more');
});

test('no way of failing shows a URL or a secret', async () => {
  const { webhook, mail } = await startChannels();
  const closed = await startReceiver();
  await closed.stop();
  const email = (name: string, smtpUrl: string, to: string) => ({
    type: 'email' as const,
    name,
    smtpUrl,
    to,
  });
  const { sql, weir, call } = await setUpAlerts({
    channels: [
      { type: 'slack', name: 'a', url: closed.url },
      { type: 'webhook', name: 'b', url: webhook.url, secret },
      email('c', mail.url.replace(secret, `${secret}x`), 'ops@example.com'),
      email('d', mail.url, 'nobody@example.com'),
      email('e', mail.url, 'ops@example.com, nobody@example.com'),
      email('f', closed.url.replace(/http:\/\/([^/]+).*/, `smtp://weir:${secret}@$1`), 'ops@example.com'),
    ],
  });
  webhook.failures.push(302);
  const sent = await weir.alerts.test();
  expect(sent.map(({ state, error }) => `${state}: ${error}`)).toEqual([
    'failed: The connection was refused.',
    'failed: The receiver answered 302 Found.',
    'failed: The mail server refused the user name or password (535).',
    'failed: The mail server refused an address (550).',
    'delivered: The mail server refused 1 recipient.',
    'failed: The connection failed. Check the host, the port and the certificate.',
  ]);
  const visible = [
    await weir.alerts.settings(),
    await weir.alerts.deliveries(),
    await call(operations.overview.get),
    await sql`select * from weir.audit`,
    await sql`select * from weir.releases`,
  ];
  expect(JSON.stringify(visible)).not.toMatch(/S3CRET|127\.0\.0\.1/);
});

test('a retry follows a corrected URL, and a message is given up after a day', async () => {
  const { webhook: fixed } = await startChannels();
  const { weir, webhook, deploy, fail, pass, passAfter } = await setUpAlerts();
  webhook.failures.push(500, 500, 500);
  await fail('a');
  await pass();
  await passAfter('25 hours');
  await deploy({ channels: [{ type: 'webhook', url: fixed.url, secret }] });
  await pass();
  expect(fixed.messages()).toMatchObject([{ type: 'alert.reminder' }]);
  expect((await weir.alerts.deliveries()).items).toMatchObject([
    { state: 'delivered' },
    { state: 'failed', attempts: 2 },
  ]);
});

test('retries back off, heed Retry-After, and end sooner for a refusal', () => {
  const failed = { delivered: false as const, error: '' };
  expect([1, 2, 3, 4, 50].map((attempts) => retryInMs(failed, attempts))).toEqual([5e3, 15e3, 6e4, 3e5, 3e5]);
  expect(retryInMs({ ...failed, retryAfterMs: 30_000 }, 1)).toBe(30_000);
  expect([4, 5].map((attempts) => retryInMs({ ...failed, refused: true }, attempts))).toEqual([3e5, null]);
});
