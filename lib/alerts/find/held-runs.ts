import type { Queryable } from '../../db/connect.ts';
import type { FindingOf } from '../types.ts';

/** Runs that a limit holds, by name. A hold is counted once, on the run whose limit it is. */
export async function findHeldRuns(sql: Queryable, limit: number): Promise<FindingOf<'over_budget'>[]> {
  return sql<FindingOf<'over_budget'>[]>`
    select 'over_budget' as kind, held.*, hold ->> 'limit' as "limit", (hold ->> 'max')::float8 as max,
      (hold ->> 'used')::float8 + (hold ->> 'needed')::float8 as needs
    from (
      select kind as run_kind, name, count(*)::float8 as runs, min(id) as run_id from weir.runs
      where hold is not null and finished_at is null and hold ->> 'ownerId' = id::text
      group by kind, name order by count(*) desc, name limit ${limit}
    ) held, lateral (select hold from weir.runs where id = held.run_id) first
    order by runs desc, name`;
}
