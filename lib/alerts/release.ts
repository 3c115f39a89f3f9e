import { createHash } from 'node:crypto';
import type { Fragment } from 'postgres';
import type { Queryable } from '../db/connect.ts';
import type { AlertConfig } from './config.ts';

/** The part of `alerts` that is stored with a release's other settings. It holds no secret. */
export interface ReleaseAlerts extends Omit<AlertConfig, 'channels'> {
  /** Makes a change of channels a new release. */
  channelsHash: string;
}

/** A config's `alerts`, without its channels. */
export function releaseAlerts({ channels, ...rest }: AlertConfig): ReleaseAlerts {
  return { ...rest, channelsHash: createHash('sha256').update(JSON.stringify(channels)).digest('hex') };
}

/** Stores a release's channels. */
export async function storeChannels(
  sql: Queryable,
  releaseId: string,
  { channels }: AlertConfig,
): Promise<void> {
  if (channels.length === 0) return;
  await sql`
    insert into weir.alert_channels (release_id, name, type, secrets)
    select ${releaseId}, channel ->> 'name', channel ->> 'type', channel
    from json_array_elements(${JSON.stringify(channels)}::text::json) channel
    on conflict (release_id, name) do update set stored_at = now()`;
}

/** A subquery: the channels of the current release, which stays current when its workers die. */
export function currentChannels(sql: Queryable): Fragment {
  return sql`(select * from weir.alert_channels where release_id in (select id from weir.releases where current))`;
}
