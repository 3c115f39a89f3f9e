import { onTestFinished } from 'vitest';
import type { AlertOptions } from '../../lib/alerts/config.ts';
import { passAlerts } from '../../lib/alerts/pass.ts';
import { defineConfig } from '../../lib/config/define.ts';
import { storeRelease } from '../../lib/workers/releases.ts';
import { setUpOperations } from './operations.ts';
import { secret, startMailServer, startReceiver } from './receivers.ts';

/** A receiver of each type, stopped when the test ends, and the channels that lead to them. */
export async function startChannels() {
  const [webhook, slack, mail] = await Promise.all([startReceiver(), startReceiver(), startMailServer()]);
  onTestFinished(async () => void (await Promise.all([webhook.stop(), slack.stop(), mail.stop()])));
  const channels: AlertOptions['channels'] = [
    { type: 'webhook', url: webhook.url, secret },
    { type: 'slack', url: slack.url },
    { type: 'email', smtpUrl: mail.url, to: 'ops@example.com' },
  ];
  return { webhook, slack, mail, channels };
}

/** A database in which only the test makes alert passes, and a webhook that hears of them. */
export async function setUpAlerts(options: AlertOptions = {}) {
  const webhook = await startReceiver();
  onTestFinished(webhook.stop);
  const base = await setUpOperations();
  const { sql } = base;
  const alerts: AlertOptions = {
    channels: [{ type: 'webhook', url: webhook.url, secret }],
    dashboardUrl: 'https://ops.example.com/queue/',
    ...options,
  };
  await sql`insert into weir.maintenance (task, due_at, succeeded_at) values ('alerts', 'infinity', now() + '1 day')`;

  async function release(settings: AlertOptions) {
    const id = await storeRelease(sql, defineConfig({ jobs: [], alerts: settings }));
    await sql`update weir.releases set current = (id = ${id})`;
  }
  await release(alerts);

  return {
    ...base,
    webhook,
    /** Makes other `alerts` current, as a deploy does. */
    deploy: release,
    work: ((config, workerOptions) => base.work({ ...config, alerts }, workerOptions)) as typeof base.work,
    pass: () => passAlerts(sql),
    /** Moves what the alert pass remembers into the past, and makes a pass. */
    async passAfter(interval: string) {
      const ago = sql`${interval}::text::interval`;
      await sql`
        update weir.alerts set first_seen_at = first_seen_at - ${ago}, seen_at = seen_at - ${ago},
          opened_at = opened_at - ${ago}, announced_at = announced_at - ${ago}`;
      await sql`update weir.alert_deliveries set next_attempt_at = next_attempt_at - ${ago}, created_at = created_at - ${ago}`;
      await passAlerts(sql);
    },
    open: async () => (await base.weir.alerts.list({ state: 'open' })).items,
    titles: () => webhook.messages().map(({ title }) => title),
    /** Records jobs as having failed for good, without running them. */
    fail: (name: string, count = 1, { error = 'boom', ago = '0' } = {}) => sql`
      insert into weir.finished (job_id, finished_at, state, queue, name, group_name, error)
      select nextval('weir.numbers'), now() - ${ago}::text::interval, 'failed', 'default', ${name}, '', ${error}
      from generate_series(1, ${count}::int)`,
  };
}
