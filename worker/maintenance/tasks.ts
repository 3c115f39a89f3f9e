import type { Fragment } from 'postgres';
import { pruneAudit } from '../../lib/audit/prune.ts';
import { tendBatches } from '../../lib/batches/maintenance.ts';
import { bulkResumer } from '../../lib/bulk/drive.ts';
import { type Sql, underAdmissionLock } from '../../lib/db/connect.ts';
import { foldCauses, pruneTriage } from '../../lib/failures/fold.ts';
import { pruneRates } from '../../lib/limits/maintenance.ts';
import { compactMetrics, sampleGauges } from '../../lib/metrics/maintenance.ts';
import { pruneOnceKeys } from '../../lib/once/maintenance.ts';
import { storeHistories } from '../../lib/pools/history.ts';
import { tidyPools } from '../../lib/pools/hosts.ts';
import { pruneRuns } from '../../lib/runs/prune.ts';
import { pruneSchedules } from '../../lib/schedules/maintenance.ts';
import { adoptRelease } from '../../lib/workers/releases.ts';

/** One bounded pass of upkeep. Resolving to `true` says that more is left. */
export type Pass = (sql: Sql) => Promise<unknown>;

export interface Task {
  everyMs: number;
  pass: Pass;
  /** A cheap condition, false only if nothing needs the pass within minutes. It keeps an idle system quiet. */
  hasWork?: (sql: Sql) => Fragment;
}

/** The condition that a query has a row. */
const any = (rows: (sql: Sql) => Fragment) => (sql: Sql) => sql`exists (select from ${rows(sql)})`;

/** Every maintenance task, by name. */
export function maintenanceTasks(leaseMs: number): Record<string, Task> {
  return {
    rescue: {
      everyMs: leaseMs / 4,
      pass: rescue,
      hasWork: any((sql) => sql`weir.workers where expires_at < now()`),
    },
    release: {
      everyMs: leaseMs / 3,
      pass: adoptRelease,
      hasWork: any(
        (sql) => sql`weir.workers where release_id not in (select id from weir.releases where current)`,
      ),
    },
    prune: { everyMs: 10_000, pass: prune },
    tidy: {
      everyMs: 5_000,
      pass: tidy,
      hasWork: any(
        (sql) =>
          sql`weir.refusals union all select from weir.counts group by state, queue, name having count(*) > 1`,
      ),
    },
    pools: {
      everyMs: leaseMs / 3,
      pass: tidyPools,
      hasWork: any((sql) => sql`weir.pool_hosts where expires_at < now()`),
    },
    vacuum: { everyMs: 10_000, pass: vacuum, hasWork: any(churned) },
    gauges: { everyMs: 10_000, pass: sampleGauges },
    rollups: { everyMs: 10_000, pass: compactMetrics, hasWork: any((sql) => sql`weir.flushes`) },
    runs: { everyMs: 60_000, pass: pruneRuns },
    batches: { everyMs: 10_000, pass: tendBatches },
    once: { everyMs: 60_000, pass: pruneOnceKeys },
    causes: { everyMs: 5_000, pass: foldCauses, hasWork: any((sql) => sql`weir.cause_changes`) },
    triage: { everyMs: 60_000, pass: pruneTriage },
    bulk: {
      everyMs: 5_000,
      pass: bulkResumer(),
      hasWork: any((sql) => sql`weir.bulk_actions where status = 'running'`),
    },
    sizes: { everyMs: 60_000, pass: storeHistories },
    audit: { everyMs: 600_000, pass: pruneAudit },
    rates: {
      everyMs: 10_000,
      pass: pruneRates,
      hasWork: any((sql) => sql`weir.rate_buckets where expires_at < now()`),
    },
    schedules: { everyMs: 60_000, pass: pruneSchedules },
  };
}

/** Puts back the jobs of one worker whose lease has run out. */
export async function rescue(sql: Sql): Promise<boolean> {
  const [row] = await underAdmissionLock(
    sql,
    sql<{ rescued: boolean }[]>`select weir.rescue_worker() as rescued`,
  );
  return row?.rescued === true;
}

/** Deletes finished jobs that are past their retention. */
export async function prune(sql: Sql): Promise<boolean> {
  const batch = 5000;
  const [row] = await sql<{ pruned: number }[]>`select weir.prune_jobs(${batch}) as pruned`;
  return row?.pruned === batch;
}

/** Sums the appended counts, and forgets what the claim knew of groups and queues that have gone quiet. */
export async function tidy(sql: Sql): Promise<void> {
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

const churnedTables = [
  'arrivals',
  'batch_changes',
  'cause_changes',
  'causes',
  'counts',
  'duplicates',
  'lanes',
  'leases',
  'queue_turns',
  'rate_buckets',
  'reservations',
  'run_events',
  'turns',
  'wakeups',
];

function churned(sql: Sql): Fragment {
  return sql`
    unnest(${churnedTables}::text[]) name
    where pg_stat_get_dead_tuples(('weir.' || name)::regclass) > 1000 + pg_stat_get_live_tuples(('weir.' || name)::regclass) / 5`;
}

/** Vacuums the small tables that every exchange churns; autovacuum comes by only once a minute. */
export async function vacuum(sql: Sql): Promise<void> {
  const tables = await sql<{ name: string }[]>`select name from ${churned(sql)}`;
  for (const { name } of tables) await sql`vacuum (skip_locked) weir.${sql(name)}`;
}
