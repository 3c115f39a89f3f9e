import type { Queryable } from '../../db/connect.ts';
import type { FindingOf } from '../types.ts';

/**
 * Runs whose limits hold something, by name. Such a run is held too, unless it has finished and left its descendants
 * running.
 */
export async function findHeldRuns(sql: Queryable, limit: number): Promise<FindingOf<'over_budget'>[]> {
  return sql<FindingOf<'over_budget'>[]>`
    with holds as (
      select distinct on (owner_id) owner_id, id as held_id
      from weir.runs, lateral (select (hold ->> 'ownerId')::bigint as owner_id) owner
      where hold is not null and finished_at is null order by owner_id, id)
    select 'over_budget' as kind, run_kind, name, runs, listed, run_id, hold ->> 'limit' as "limit",
      (hold ->> 'max')::float8 as max, (hold ->> 'used')::float8 + (hold ->> 'needed')::float8 as needs
    from (
      select kind as run_kind, name, count(*)::float8 as runs, min(owner_id) as run_id,
        count(*) filter (where status = 'over_budget')::float8 as listed,
        (array_agg(held_id order by owner_id))[1] as held_id
      from holds, lateral (select kind, name, status from weir.runs where id = owner_id offset 0) owner
      group by kind, name order by count(*) desc, name limit ${limit}
    ) held, lateral (select hold from weir.runs where id = held.held_id) first
    order by runs desc, name`;
}
