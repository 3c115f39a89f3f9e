import type { Fragment } from 'postgres';
import { pruneAudit } from '../../lib/audit/prune.ts';
import { tendBatches } from '../../lib/batches/maintenance.ts';
import { bulkResumer } from '../../lib/bulk/drive.ts';
import type { Sql } from '../../lib/db/connect.ts';
import { analyze, outgrown } from '../../lib/db/statistics.ts';
import { churned, vacuum } from '../../lib/db/vacuum.ts';
import { foldCauses, pruneTriage } from '../../lib/failures/fold.ts';
import { pruneJobs, tidyJobs } from '../../lib/jobs/maintenance.ts';
import { pruneRates } from '../../lib/limits/maintenance.ts';
import { compactMetrics, sampleGauges } from '../../lib/metrics/maintenance.ts';
import { pruneOnceKeys } from '../../lib/once/maintenance.ts';
import { storeHistories } from '../../lib/pools/history.ts';
import { tidyPools } from '../../lib/pools/hosts.ts';
import { pruneRuns } from '../../lib/runs/prune.ts';
import { pruneSchedules } from '../../lib/schedules/maintenance.ts';
import { rescueWorker } from '../../lib/workers/maintenance.ts';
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
      pass: rescueWorker,
      hasWork: any((sql) => sql`weir.workers where expires_at < now()`),
    },
    release: {
      everyMs: leaseMs / 3,
      pass: adoptRelease,
      hasWork: any(
        (sql) => sql`weir.workers where release_id not in (select id from weir.releases where current)`,
      ),
    },
    prune: { everyMs: 10_000, pass: pruneJobs },
    tidy: {
      everyMs: 5_000,
      pass: tidyJobs,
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
    analyze: { everyMs: 5_000, pass: analyze, hasWork: any(outgrown) },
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
