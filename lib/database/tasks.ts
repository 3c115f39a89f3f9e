import type { Queryable } from '../db/connect.ts';
import type { TaskStatus } from './types.ts';

/** A round may simply be long, so no threshold makes a task stalled sooner than this. */
const leastStallMs = 10_000;

/** Every maintenance task, by name. One that is overdue by `stallMs` is stalled. */
export async function readTasks(sql: Queryable, stallMs: number): Promise<TaskStatus[]> {
  return sql<TaskStatus[]>`
    select task as name, every_ms, succeeded_at, overdue_ms, failed_at, error,
      case
        when overdue_ms >= ${Math.max(stallMs, leastStallMs)}::float8 then 'stalled'
        when failed_at > coalesce(succeeded_at, '-infinity') then 'failing'
        else 'ok'
      end as state
    from weir.maintenance,
      greatest(0, round(1000 * date_part('epoch', now() - coalesce(succeeded_at, first_run_at))) - every_ms) overdue_ms
    order by task`;
}
