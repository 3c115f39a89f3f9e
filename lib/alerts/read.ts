import type { Fragment } from 'postgres';
import type { Queryable } from '../db/connect.ts';
import { onlyRow } from '../operations/snapshot.ts';
import { dashboardUrl } from './announce.ts';
import { describeFinding } from './describe.ts';
import { currentChannels } from './release.ts';
import { isSilenced, readSilences } from './silences.ts';
import { readThresholds } from './thresholds.ts';
import type { Alert, AlertSettings, ChannelStatus, Delivery, Description } from './types.ts';

/** The alerts that have opened and pass a test, the newest first. */
export async function readAlerts(sql: Queryable, where: Fragment, limit: number): Promise<Alert[]> {
  const rows = await sql<Omit<Alert, keyof Description>[]>`
    select id, kind, subject, case when resolved_at is null then 'open' else 'resolved' end as state, finding,
      opened_at, resolved_at, resolved_at is null and ${isSilenced(sql)} as silenced, told, untold
    from (select * from weir.alerts where opened_at is not null and ${where} order by id desc limit ${limit}) alert,
      lateral (
        select coalesce(array_agg(channel order by channel) filter (where heard), '{}') as told,
          coalesce(array_agg(channel order by channel) filter (where not heard), '{}') as untold
        from (
          select channel, bool_or(delivered_at is not null) as heard from weir.alert_deliveries
          where alert_ids @> array[alert.id] group by channel) by_channel) channels
    order by id desc`;
  return rows.map((row) => ({ ...row, ...describeFinding(row.finding) }));
}

/** The deliveries that pass a test, the newest first. */
export async function readDeliveries(sql: Queryable, where: Fragment, limit: number): Promise<Delivery[]> {
  return sql<Delivery[]>`
    select id, channel, event, title, alert_ids::text[], attempts, error, created_at, next_attempt_at, delivered_at,
      case
        when delivered_at is not null then 'delivered'
        -- A test has no next attempt, even while its only one is under way.
        when next_attempt_at is null and (error is not null or created_at < now() - interval '2 minutes') then 'failed'
        else 'pending'
      end as state
    from weir.alert_deliveries where ${where} order by id desc limit ${limit}`;
}

/** The current release's channels, and how the latest attempt on each went. */
export async function readChannels(sql: Queryable): Promise<ChannelStatus[]> {
  const latest = (test: Fragment) =>
    sql`from weir.alert_deliveries where channel = own.name and ${test} order by id desc limit 1`;
  return sql<ChannelStatus[]>`
    select name, type, (select delivered_at ${latest(sql`delivered_at is not null`)}) as delivered_at,
      (select case when delivered_at is null then error end
        ${latest(sql`(delivered_at is not null or error is not null)`)}) as error
    from ${currentChannels(sql)} own order by name`;
}

/** Channels, thresholds and silences. */
export async function readAlertSettings(sql: Queryable): Promise<AlertSettings> {
  const [channels, thresholds, silences, watch] = await Promise.all([
    readChannels(sql),
    readThresholds(sql),
    readSilences(sql),
    sql<Pick<AlertSettings, 'dashboardUrl' | 'checkedAt'>[]>`
      select ${dashboardUrl(sql)} as dashboard_url, (select checked_at from weir.alert_watch) as checked_at`,
  ]);
  return { channels, thresholds: thresholds.list(), silences, ...onlyRow(watch) };
}
