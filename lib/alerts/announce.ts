import type { Fragment } from 'postgres';
import type { Queryable } from '../db/connect.ts';
import { onlyRow } from '../operations/snapshot.ts';
import { composeMessage, type Told } from './message.ts';
import { currentChannels } from './release.ts';
import { isSilenced } from './silences.ts';
import type { AlertEvent } from './types.ts';

/** Where links lead: the config's address for the dashboard, or else the one that a dashboard recorded. */
export function dashboardUrl(sql: Queryable): Fragment {
  return sql`coalesce(
    (select settings -> 'alerts' ->> 'dashboardUrl' from weir.releases where current),
    (select dashboard_url from weir.alert_watch))`;
}

/** Records where a dashboard can be reached. */
export async function noteDashboardUrl(sql: Queryable, url: string): Promise<void> {
  await sql`
    insert into weir.alert_watch (dashboard_url) values (${url})
    on conflict (single) do update set dashboard_url = excluded.dashboard_url`;
}

/**
 * Queues, for each channel, one message about the alerts that this pass ended and one about those that it found
 * open and untold. So an alert is told late if a silence lapses or a first channel is set while it is open.
 */
export async function announce(sql: Queryable, now: Date): Promise<void> {
  const due = await sql<(Told & { event: AlertEvent })[]>`
    with due as (
      select id, case when resolved_at is not null then 'resolved' when announced_at is null then 'opened'
        else 'reminder' end as event
      from weir.alerts alert
      where exists (select from ${currentChannels(sql)} channel) and (
        (resolved_at = ${now} and announced_at is not null)
        or (resolved_at is null and opened_at is not null and seen_at = ${now} and not ${isSilenced(sql)}
          and coalesce(announced_at < now() - interval '1 day', true))))
    update weir.alerts set announced_at = ${now} from due where alerts.id = due.id
    returning alerts.id, kind, subject, opened_at, finding, event`;
  if (due.length === 0) return;

  const { url } = onlyRow(await sql<{ url: string | null }[]>`select ${dashboardUrl(sql)} as url`);
  for (const event of ['resolved', 'opened', 'reminder'] as const) {
    const alerts = due.filter((alert) => alert.event === event);
    if (alerts.length === 0) continue;
    const message = composeMessage(event, alerts, now, url);
    await sql`
      insert into weir.alert_deliveries (channel, event, title, alert_ids, message, next_attempt_at)
      select name, ${event}, ${message.title}, ${alerts.map(({ id }) => id)}::bigint[],
        ${JSON.stringify(message)}::text::json, now()
      from ${currentChannels(sql)} channel order by name`;
  }
}
