import { createHash } from 'node:crypto';
import { type ReleaseAlerts, releaseAlerts, storeChannels } from '../alerts/release.ts';
import type { Config } from '../config/define.ts';
import { type Sql, underAdmissionLock } from '../db/connect.ts';
import { allJobs, storeOutlines } from '../runs/catalogue.ts';
import { outlineSchedules } from '../schedules/config.ts';

/** The part of a config that the database needs in order to work without it. */
export interface ReleaseSettings
  extends Pick<Config, 'queues' | 'groups' | 'pools' | 'maxInputBytes' | 'maxResultBytes'> {
  /** Each job's default queue. */
  handlers: Record<string, string>;
  schedules: ReturnType<typeof outlineSchedules>;
  alerts: ReleaseAlerts;
  /** Milliseconds. */
  retention: { completed: number; failed: number; audit: number };
}

/** Records a config as a release, unless it is known, and returns the release's id. */
export async function storeRelease(sql: Sql, config: Config): Promise<string> {
  const settings: ReleaseSettings = {
    queues: config.queues,
    groups: config.groups,
    pools: config.pools,
    schedules: outlineSchedules(config.schedules),
    alerts: releaseAlerts(config.alerts),
    handlers: Object.fromEntries(allJobs(config).map((job) => [job.name, job.queue])),
    retention: {
      completed: config.retention.completedMs,
      failed: config.retention.failedMs,
      audit: config.retention.auditMs,
    },
    maxInputBytes: config.maxInputBytes,
    maxResultBytes: config.maxResultBytes,
  };
  const json = JSON.stringify(settings);
  const id = createHash('sha256').update(json).digest('hex').slice(0, 12);
  await storeOutlines(sql, config);
  await storeChannels(sql, id, config.alerts);
  await sql`insert into weir.releases (id, settings) values (${id}, ${json}::text::jsonb) on conflict do nothing`;
  return id;
}

/** Makes the newest release that has a live worker the source of the default limits. */
export async function adoptRelease(sql: Sql): Promise<void> {
  // It takes a lock of its own, which needs the same isolation and single round trip.
  await underAdmissionLock(sql, sql`select weir.adopt_release()`);
}
