import type { Queryable } from '../../db/connect.ts';
import type { Actor } from '../../operations/operation.ts';
import { pageOf } from '../../operations/paging.ts';
import { onlyRow } from '../../operations/snapshot.ts';
import { shownTo } from './summary.ts';
import type { Branch, BranchAttempt, BranchOutcome, BranchPage } from './types.ts';

const shownAttempts = 10;
const listedValueBytes = 400;

/** Which of a transition's branches to give. */
export interface BranchQuery {
  id: string;
  seq: number;
  outcome: BranchOutcome | undefined;
  from: number;
  limit: number;
}

/** A page of a transition's jobs and awaited children, in item order. */
export async function listBranches(sql: Queryable, actor: Actor, query: BranchQuery): Promise<BranchPage> {
  const { id, seq, outcome, from, limit } = query;
  const [rows, counts] = await Promise.all([
    sql<Omit<Branch, 'attempts'>[]>`
      select item, label, job.id as job_id, branch.error, branch.finished_at,
        case when pg_column_size(value) <= ${listedValueBytes}::integer + 4 then
          case when octet_length(value::text) <= ${listedValueBytes} then value end
        end as value,
        case when child.id is not null then
          json_build_object('id', child.id::text, 'kind', child.kind, 'name', child.name)
        end as child,
        (branch.cost + coalesce(child.cost_units, 0))::float8 as cost,
        coalesce(branch.started_at, running.claimed_at, child.created_at) as started_at,
        coalesce(outcome, child.status, case
          when running.job_id is not null then 'running'
          when job.ready_at = weir.parked_until() then 'paused'
          when job.ready_at > clock_timestamp() then 'scheduled'
          else 'waiting'
        end) as status
      from (
        select * from weir.branches
        where run_id = ${id} and seq = ${seq} and item >= ${from}
          and ${outcome ? sql`coalesce(outcome, 'open') = ${outcome}` : sql`true`}
        order by item limit ${limit + 1}
      ) branch
      left join lateral (select id, ready_at from weir.jobs where id = branch.job_id offset 0) job on true
      left join lateral (
        select id, kind, name, status, cost_units, created_at from weir.runs where id = branch.child_id offset 0
      ) child on true
      left join weir.running on running.job_id = branch.job_id
      order by item`,
    sql<BranchPage['counts'][]>`
      select count(*) filter (where outcome is null)::integer as open,
        count(*) filter (where outcome = 'completed')::integer as completed,
        count(*) filter (where outcome = 'failed')::integer as failed,
        count(*) filter (where outcome = 'cancelled')::integer as cancelled
      from weir.branches where run_id = ${id} and seq = ${seq}`,
  ]);
  const attempts = await sql<(BranchAttempt & { jobId: string })[]>`
    select job_id, outcome, left(error ->> 'message', 300) as error, ready_at, started_at, finished_at
    from unnest(${rows.flatMap((row) => row.jobId ?? [])}::bigint[]) job (id), lateral (
      select * from weir.attempts where job_id = job.id order by attempts.id desc limit ${shownAttempts}
    ) attempt
    order by attempt.id`;

  const items = rows.map((row) => ({
    ...row,
    value: shownTo(actor, row.value),
    attempts: [] as BranchAttempt[],
  }));
  const byJob = new Map(items.map((branch) => [branch.jobId, branch]));
  for (const { jobId, ...attempt } of attempts) byJob.get(jobId)?.attempts.push(attempt);
  return { ...pageOf(items, limit, ({ item }) => ({ item })), counts: onlyRow(counts) };
}
