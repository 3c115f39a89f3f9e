import { Gauge, Registry } from 'prom-client';
import { readSummaryAge } from '../backlog/lanes.ts';
import { optionsObject } from '../config/validate.ts';
import type { Queryable } from '../db/connect.ts';
import { groupReader } from '../groups/reader.ts';
import { readBacklog } from '../jobs/backlog.ts';
import { countByHandler } from '../jobs/counts.ts';
import { jobStates } from '../jobs/types.ts';
import { findNames } from '../limits/names.ts';
import { isPattern } from '../limits/status.ts';
import { getMetrics } from '../metrics/get.ts';
import type { Metrics } from '../metrics/types.ts';
import { defineOperation, perform } from '../operations/operation.ts';
import type { GroupStatus } from '../overview/types.ts';
import { readPoolSummaries } from '../pools/summary.ts';
import { queueReader } from '../queues/reader.ts';
import { readStartable, syncIfUnattended } from './startable.ts';

/** How many queues, and how many groups, get series of their own. */
export const mostLabelled = 100;

/** The label under which the jobs of all other queues are summed. */
const others = '(other)';

/** The type of what `getPrometheusText` gives. */
export const prometheusContentType = Registry.PROMETHEUS_CONTENT_TYPE;

type Sample = [labels: Record<string, string>, value: number | null | undefined];

/** Adds a gauge. Samples with the same labels are summed, and one without a value is left out. */
type Add = (name: string, help: string, samples: Sample[]) => void;

function adderTo(registry: Registry): Add {
  return (name, help, samples) => {
    const present = samples.filter(([, value]) => typeof value === 'number');
    if (present.length === 0) return;
    const labelNames = Object.keys(present[0]?.[0] ?? {});
    const gauge = new Gauge({ name: `weir_${name}`, help, labelNames, registers: [registry] });
    for (const [labels, value] of present) gauge.inc(labels, value as number);
  };
}

/** The whole system as Prometheus gauges. They come from the database, so every dashboard gives the same. */
export const getPrometheusText = defineOperation({
  name: 'prometheus.get',
  role: 'viewer',
  input: optionsObject({}),
  async run(context): Promise<string> {
    const registry = new Registry();
    const add = adderTo(registry);
    await syncIfUnattended(context.sql);
    await readBacklog(context.sql, async (tx) => {
      for (const addPart of [addQueues, addGroups, addPools, addTrouble]) await addPart(tx, add);
    });
    addRecent((await perform(getMetrics, context, { range: '15m' })).recent, add);
    return registry.metrics();
  },
});

/** The names that the config gives settings, which change only with a deploy. */
async function configured(sql: Queryable, scope: string): Promise<string[]> {
  const rows = await sql<{ name: string }[]>`
    select name from weir.settings where scope = ${scope} and pattern is null and (version = 0 or defaults <> '{}')
    order by name limit ${mostLabelled}`;
  return rows.map(({ name }) => name);
}

async function addQueues(sql: Queryable, add: Add): Promise<void> {
  const [counts, startable, named, listed, { waitingAgeMs = 0 }] = await Promise.all([
    countByHandler(sql),
    readStartable(sql),
    configured(sql, 'queue'),
    findNames(sql, queueReader, { limit: 2 * mostLabelled }),
    readSummaryAge(sql),
  ]);
  // Chosen by name and not by load, so that a series does not come and go with the traffic.
  const names = [...new Set([...named, ...listed])].filter((name) => !isPattern(name)).slice(0, mostLabelled);
  const labelled = new Set(names);
  const labelOf = (queue: string) => (labelled.has(queue) ? queue : others);

  add('jobs', 'Jobs in each state. Finished ones count until they are pruned.', [
    ...names.flatMap((queue) => jobStates.map((state): Sample => [{ queue, state }, 0])),
    ...counts.map(({ queue, state, jobs }): Sample => [{ queue: labelOf(queue), state }, jobs]),
  ]);
  add('waiting_age_seconds', 'How long ago the waiting jobs were counted.', [[{}, waitingAgeMs / 1000]]);
  add('jobs_startable', 'Jobs that a free worker could start now, within every limit.', [
    ...names.map((queue): Sample => [{ queue }, 0]),
    ...startable.map(({ queue, jobs }): Sample => [{ queue: labelOf(queue) }, jobs]),
  ]);
  const queues = await queueReader.statuses(sql, names);
  addLimited('queue', queues, add);
  add(
    'queue_finished_per_second',
    'Jobs that the queue has lately finished each second.',
    queues.map(({ name, perMinute }) => [{ queue: name }, perMinute / 60]),
  );
}

async function addGroups(sql: Queryable, add: Add): Promise<void> {
  const groups = await groupReader.statuses(sql, await configured(sql, 'group'));
  addLimited('group', groups, add);
  add(
    'group_waiting_jobs',
    'Jobs waiting in the group.',
    groups.map(({ name, waiting }) => [{ group: name }, waiting]),
  );
}

function addLimited(scope: string, statuses: GroupStatus[], add: Add): void {
  const each = (name: string, help: string, read: (status: GroupStatus) => number | null) =>
    add(
      `${scope}_${name}`,
      help,
      statuses.map((status) => [{ [scope]: status.name }, read(status)]),
    );
  each(
    'oldest_wait_seconds',
    'How long its oldest waiting job has waited.',
    (of) => (of.oldestWaitMs ?? 0) / 1000,
  );
  each('cost_in_use', 'The cost units of its running jobs.', (of) => of.costInUse);
  each('cost_budget', 'Its cost budget, if it has one.', (of) => of.costBudget);
  each('paused', '1 while it is paused.', (of) => Number(of.paused));
}

async function addPools(sql: Queryable, add: Add): Promise<void> {
  const pools = await readPoolSummaries(sql);
  const [slots] = await sql<[{ total: number; inUse: number }]>`
    select coalesce(sum(concurrency), 0)::int as total, coalesce(sum(least(held, concurrency)), 0)::int as in_use
    from weir.live_workers`;
  add(
    'pool_workers',
    'Worker processes that take jobs, over all hosts.',
    pools.map(({ name, workers }) => [{ pool: name }, workers]),
  );
  add('slots', 'Jobs that the live workers can run at once.', [[{}, slots.total]]);
  add('slots_in_use', 'Slots that hold a job.', [[{}, slots.inUse]]);
}

async function addTrouble(sql: Queryable, add: Add): Promise<void> {
  const [open] = await sql<[{ alerts: number; held: number }]>`
    select (select count(*) from weir.alerts where opened_at is not null and resolved_at is null)::int as alerts,
      (select count(*) from weir.runs where hold is not null)::int as held`;
  add('alerts_open', 'Alerts that are open.', [[{}, open.alerts]]);
  add('runs_over_budget', 'Workflow and machine runs that a limit holds.', [[{}, open.held]]);
}

function addRecent({ failureRate, wait }: Metrics['recent'], add: Add): void {
  add('attempt_failure_ratio', "The part of the last minute's attempts that failed.", [[{}, failureRate]]);
  add(
    'wait_seconds',
    "How long the last minute's jobs waited before they started.",
    Object.entries(wait ?? {}).map(([name, ms]) => [{ percentile: name.slice(1) }, ms / 1000]),
  );
}
