import type { Marker } from '../audit/markers.ts';
import type { Queryable } from '../db/connect.ts';
import type { JobFilter } from '../jobs/filter.ts';
import type { JobVerb } from '../jobs/types.ts';
import { jobActions } from '../jobs/verbs.ts';
import { counted } from '../operations/wording.ts';

/** The latest bulk actions since a time whose filters could cover the jobs of a chart. */
export async function readBulkMarkers(
  sql: Queryable,
  { queue, name, group, cause }: JobFilter,
  since: Date,
): Promise<Marker[]> {
  const covers = (field: string, value: string | undefined) =>
    value !== undefined &&
    sql`coalesce(filter ->> ${field}::text, ${sql(`of_cause.${field}`)}, ${value}) = ${value}`;
  const actions = await sql<{ at: Date; verb: JobVerb; count: number; name: string | null }[]>`
    select created_at as at, verb, count, coalesce(filter ->> 'name', of_cause.name) as name
    from weir.bulk_actions left join lateral (
      select id as cause, queue, name from weir.causes where id = filter ->> 'cause' limit 1) of_cause on true
    where created_at >= ${since} and count > 0 and ${sql`and`.join([
      group === undefined ? sql`true` : sql`filter ->> 'group' = ${group}`,
      covers('queue', queue),
      covers('name', name),
      covers('cause', cause),
    ])}
    order by created_at desc limit 20`;
  return actions.map(({ at, verb, count, name: handler }) => ({
    at,
    label: `${counted(count, handler ? `${handler} job` : 'job')} ${jobActions[verb].done}`,
  }));
}
