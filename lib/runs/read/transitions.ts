import type { Queryable } from '../../db/connect.ts';
import type { Page } from '../../jobs/types.ts';
import type { Actor } from '../../operations/operation.ts';
import { pageOf } from '../../operations/paging.ts';
import type { TransitionDetail } from '../types.ts';
import { shownTo } from './summary.ts';
import type { Transition } from './types.ts';

/** Branches start roughly in order, so the first few say when a fan-out's work began. */
const sampledBranches = 20;

const listedDetailBytes = 4096;

type Row = Omit<Transition, keyof TransitionDetail | 'pass' | 'total'> & { detail: TransitionDetail | null };

/** A page of a run's history from the transition `from`, oldest first. */
export async function listTransitions(
  sql: Queryable,
  actor: Actor,
  id: string,
  from: number,
  limit: number,
): Promise<Page<Transition>> {
  const [rows, earlier] = await Promise.all([
    sql<Row[]>`
      with running as materialized (select job_id, claimed_at from weir.running),
      page as materialized (
        select seq, kind, step, outcome, items, cost, entered_at, left_at, error, detail from weir.transitions
        where run_id = ${id} and seq >= ${from} order by seq limit ${limit + 1}
      ), began as (
        select page.seq, sum(attempt.failures) as failures,
          min(least(
            branch.started_at, running.claimed_at, attempt.started_at,
            case when child_id is not null then page.entered_at end
          )) as started_at,
          case when count(branch.finished_at) = max(page.items) then max(branch.finished_at) end as finished_at
        from page
        cross join lateral (
          select job_id, child_id, started_at, finished_at from weir.branches
          where run_id = ${id} and seq = page.seq order by item limit ${sampledBranches}
        ) branch
        cross join lateral (
          select min(started_at) as started_at, count(*) filter (where outcome in ('failed', 'timeout')) as failures
          from weir.attempts where job_id = branch.job_id
        ) attempt
        left join running using (job_id)
        group by page.seq
      )
      select seq, kind, step, outcome, items, entered_at, started_at, left_at, error,
        coalesce(finished_at, left_at) as finished_at, coalesce(failures, 0)::integer as failures,
        (cost + (
          select coalesce(sum(cost_units), 0) from weir.runs where parent_id = ${id} and parent_seq = page.seq
        ))::float8 as cost,
        case when octet_length(detail::text) <= ${listedDetailBytes} then detail
          else (detail::jsonb - 'payload' || '{"payloadOmitted": true}')::json end as detail
      from page left join began using (seq) order by seq`,
    sql<(Pick<Transition, 'kind' | 'step' | 'cost'> & { passes: number })[]>`
      select kind, step, count(*)::integer as passes, sum(cost)::float8 as cost
      from weir.transitions where run_id = ${id} and seq < ${from} group by kind, step
      union all
      select 'start', null, 0, coalesce(sum(cost_units), 0) from weir.runs
      where parent_id = ${id} and parent_seq < ${from}`,
  ]);

  const passes = new Map(earlier.map(({ kind, step, passes }) => [`${kind} ${step}`, passes]));
  let total = earlier.reduce((sum, { cost }) => sum + cost, 0);
  const items = rows.map(({ detail, ...row }) => {
    const key = `${row.kind} ${row.step}`;
    const pass = (passes.get(key) ?? 0) + 1;
    passes.set(key, pass);
    total += row.cost;
    return { ...row, pass, total, ...shownTo(actor, detail) };
  });
  return pageOf(items, limit, ({ seq }) => ({ seq }));
}
