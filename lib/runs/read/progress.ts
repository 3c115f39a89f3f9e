import type { Queryable } from '../../db/connect.ts';
import type { RunKind } from '../types.ts';
import { readDetail } from './detail.ts';
import type { MoveTotal, RunProgress, RunRef, StepTotal } from './types.ts';

/** A run without its state, and with what its graph shows. */
export async function readProgress(sql: Queryable, kind: RunKind, id: string): Promise<RunProgress> {
  const run = await readDetail(sql, kind, id);
  const relatedIds = [run.parentId, run.hold?.ownerId, run.hold?.runId, run.error?.childId].flatMap(
    (other) => other ?? [],
  );
  const [steps, moves, related, [awaited]] = await Promise.all([
    stepTotals(sql, id),
    kind === 'machine' ? moveTotals(sql, id) : [],
    sql<RunRef[]>`select id, kind, name from weir.runs where id = any (${relatedIds}::bigint[])`,
    run.finishedAt ? [] : awaitedJob(sql, run.id, run.begun ? run.seq : null),
  ]);
  return {
    ...run,
    steps: [...steps],
    moves: [...moves],
    related: [...related],
    awaitedJobId: awaited?.id ?? null,
  };
}

function stepTotals(sql: Queryable, id: string) {
  return sql<StepTotal[]>`
    with own as (
      select step, count(*) filter (where kind <> 'compensate')::integer as passes,
        count(*) filter (where kind <> 'compensate' and outcome = 'completed')::integer as completions,
        count(*) filter (where outcome = 'timed_out')::integer as timeouts, sum(cost) as cost,
        max(seq) filter (where kind <> 'compensate') as seq,
        max(seq) filter (where kind = 'compensate') as undone_seq
      from weir.transitions
      where run_id = ${id} and kind not in ('start', 'rejected', 'rewind') group by step
    ), children as (
      select (select step from weir.transitions where run_id = ${id} and seq = parent_seq), sum(cost) as cost
      from (select parent_seq, sum(cost_units) as cost from weir.runs where parent_id = ${id} group by 1) started
      group by 1
    )
    select own.step, passes, completions, timeouts,
      (own.cost + coalesce(children.cost, 0))::float8 as cost, own.seq,
      latest.items, latest.outcome,
      (select coalesce(outcome, 'running') from weir.transitions
        where run_id = ${id} and seq = undone_seq and undone_seq > own.seq) as compensation
    from own left join children using (step),
      lateral (select items, outcome from weir.transitions where run_id = ${id} and seq = own.seq offset 0) latest
    order by own.seq`;
}

function moveTotals(sql: Queryable, id: string) {
  return sql<MoveTotal[]>`
    select "from", "to", count(*)::integer as times
    from (
      select lag(step) over (order by seq) as "from", step as "to"
      from weir.transitions where run_id = ${id} and kind = 'state'
    ) move
    where "from" is not null group by 1, 2`;
}

/** A run that has not begun has no transition, and no job but those that would begin it. */
function awaitedJob(sql: Queryable, id: string, seq: number | null) {
  return seq === null
    ? sql<{ id: string }[]>`select id from weir.jobs where run_id = ${id} limit 1`
    : sql<{ id: string }[]>`
        select job_id as id from weir.branches
        where run_id = ${id} and seq = ${seq} and outcome is null order by item limit 1`;
}
