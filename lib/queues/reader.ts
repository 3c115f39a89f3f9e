import { arrivals, summedLanes } from '../backlog/lanes.ts';
import type { Queryable } from '../db/connect.ts';
import { earlyJobs } from '../jobs/backlog.ts';
import type { ScopeReader } from '../limits/names.ts';
import { ownedBy, readBacklogs, readStatuses } from '../limits/status.ts';
import type { GroupStatus, QueueStatus } from '../overview/types.ts';
import { clearsAtRate, clearsIn, readPaces } from './pace.ts';

/** A queue exists while the config names it or any job of it is kept. */
export const queueReader: ScopeReader<QueueStatus> = {
  scope: 'queue',
  alsoListed: (sql) => [
    sql`select queue from ${summedLanes(sql)} l`,
    sql`select queue from weir.counts group by queue having sum(jobs) > 0`,
    sql`select handler.value from weir.releases, jsonb_each_text(settings -> 'handlers') handler where current`,
  ],
  alsoKnown: (sql) => [
    sql`select name from weir.rollups where scope = 'queue'`,
    // A queue may be newer than the summary. Parked lanes have an index of their own.
    sql`select queue from weir.lanes where not parked`,
    sql`select queue from weir.lanes where parked`,
    sql`select queue from ${arrivals(sql)}`,
  ],
  backlogs: (sql) =>
    sql`(select queue as name, sum(waiting) as waiting from ${summedLanes(sql)} l group by 1)`,
  statuses: readQueues,
};

const throttlingGroup = ({ heldBackBy }: GroupStatus) =>
  heldBackBy?.reason === 'rate_limit' && heldBackBy.blocker?.scope === 'group'
    ? heldBackBy.blocker.name
    : undefined;

async function readQueues(sql: Queryable, names: string[]): Promise<QueueStatus[]> {
  if (names.length === 0) return [];
  const totals = sql`(
    select state, queue, jobs from weir.counts union all select 'scheduled', queue, 1 from ${earlyJobs(sql)} early)`;
  const [statuses, paceOf, counts] = await Promise.all([
    readStatuses(sql, 'queue', names),
    readPaces(sql, names),
    sql<{ owner: string; scheduled: number; failed: number }[]>`
      select owner, coalesce(sum(jobs) filter (where state = 'scheduled'), 0)::float8 as scheduled,
        coalesce(sum(jobs) filter (where state = 'failed'), 0)::float8 as failed
      from ${ownedBy(sql, 'queue', names, totals)} c group by owner`,
  ]);
  const countsOf = new Map(counts.map((row) => [row.owner, row]));
  const groups = statuses.flatMap((status) => throttlingGroup(status) ?? []);
  const backlogs = groups.length > 0 ? await readBacklogs(sql, 'group', groups) : [];
  return statuses.map((status) => {
    const perMinute = status.throttledPerMinute;
    const behind = backlogs.find(({ name }) => name === throttlingGroup(status))?.waiting ?? status.waiting;
    const pace = paceOf(status.name);
    const { scheduled = 0, failed = 0 } = countsOf.get(status.name) ?? {};
    return {
      ...status,
      scheduled,
      failed,
      perMinute: pace.perMinute,
      trend: pace.trend,
      clearsInMs: perMinute ? clearsAtRate(status, pace, { perMinute, behind }) : clearsIn(status, pace),
    };
  });
}
