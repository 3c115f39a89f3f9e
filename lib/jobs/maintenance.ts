import type { Sql } from '../db/connect.ts';

/** Deletes finished jobs that are past their retention. */
export async function pruneJobs(sql: Sql): Promise<boolean> {
  const batch = 5000;
  const [row] = await sql<{ pruned: number }[]>`select weir.prune_jobs(${batch}) as pruned`;
  return row?.pruned === batch;
}

/** Sums the appended counts, and forgets what the claim knew of groups and queues that have gone quiet. */
export async function tidyJobs(sql: Sql): Promise<void> {
  await sql`
    with taken as (
      delete from weir.counts where (state, queue, name) in (
        select state, queue, name from weir.counts group by state, queue, name having count(*) > 1
      )
      returning *
    )
    insert into weir.counts (state, queue, name, jobs)
    select state, queue, name, sum(jobs) from taken group by state, queue, name having sum(jobs) <> 0`;
  // Skipping locked rows keeps these from deadlocking with a claim.
  await sql`
    with refusals as (
      delete from weir.refusals where gate in (
        select gate from weir.refusals where refused_at < now() - interval '5 seconds' for update skip locked
      )
    ), turns as (
      delete from weir.turns where (queue, repertoire, priority) in (
        select queue, repertoire, priority from weir.turns where served_at < now() - interval '1 day'
        for update skip locked
      )
    )
    delete from weir.queue_turns where (queue, repertoire) in (
      select queue, repertoire from weir.queue_turns where served_at < now() - interval '1 day' for update skip locked
    )`;
}
