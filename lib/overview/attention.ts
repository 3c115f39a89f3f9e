import { findHeldRuns } from '../alerts/find/held-runs.ts';
import { countsIn, findStuck } from '../alerts/find/stuck.ts';
import { findStalledTasks } from '../alerts/find/upkeep.ts';
import { readChannels } from '../alerts/read.ts';
import { isSilenced } from '../alerts/silences.ts';
import { readThresholds } from '../alerts/thresholds.ts';
import type { Queryable } from '../db/connect.ts';
import type { HandlerCount } from '../jobs/counts.ts';
import type { WaitReason } from '../jobs/types.ts';
import type { Scope } from '../limits/types.ts';
import type { Attention, GroupStatus, QueueStatus } from './types.ts';

type Of<Kind> = Extract<Attention, { kind: Kind }>;

/** What the overview has already read. */
export interface Readings {
  counts: HandlerCount[];
  queues: QueueStatus[];
  groups: GroupStatus[];
}

/** Work that has stopped, then work that was lost, then what threatens more of either, then what is only late. */
const urgency: Record<Attention['kind'], number> = {
  start_failed: 0,
  no_worker: 1,
  no_handler: 2,
  never_fits: 3,
  failing: 4,
  failed_runs: 5,
  exceeds_budget: 6,
  exceeds_rate: 6,
  over_budget: 7,
  missed_schedule: 8,
  undelivered: 9,
  stalled_task: 10,
  old_transaction: 11,
  at_budget: 12,
  at_rate: 12,
  long_wait: 13,
};

const shownOfEachKind = 10;

/** A limit that is full for less than this is just doing its work. */
const longWaitMs = 10_000;

/** What an operator should look at, the most pressing first. */
export async function findAttention(
  sql: Queryable,
  { counts, queues, groups }: Readings,
): Promise<Attention[]> {
  const found = await Promise.all([
    findFailedStarts(sql),
    findStuck(sql, counts, shownOfEachKind),
    findFailing(sql, counts),
    findHeldRuns(sql, shownOfEachKind),
    findUndelivered(sql),
    readThresholds(sql).then((thresholds) => findStalledTasks(sql, thresholds)),
    readAlerted(sql),
  ]);
  const full = [...atLimit('group', groups), ...atLimit('queue', queues)].sort(
    (a, b) => b.waiting - a.waiting,
  );
  // A queue's long wait says nothing new once the limit that causes it is listed.
  const explained = (name: string) => {
    const blocker = queues.find((queue) => queue.name === name)?.heldBackBy?.blocker;
    return full.some((item) => item.scope === blocker?.scope && item.name === blocker.name);
  };
  return [...found.flat(), ...full.slice(0, shownOfEachKind)]
    .filter((item) => item.kind !== 'long_wait' || !explained(item.queue))
    .sort((a, b) => urgency[a.kind] - urgency[b.kind]);
}

function atLimit(scope: Scope, statuses: GroupStatus[]) {
  const reasons: WaitReason[] = [`${scope}_budget`, 'concurrency_limit', 'reserved', 'rate_limit'];
  return statuses.flatMap(({ name, waiting, heldBackBy, oldestWaitMs }) =>
    heldBackBy?.blocker?.scope === scope &&
    reasons.includes(heldBackBy.reason) &&
    oldestWaitMs &&
    oldestWaitMs >= longWaitMs
      ? ({
          kind: heldBackBy.reason === 'rate_limit' ? 'at_rate' : 'at_budget',
          scope,
          name,
          waiting,
          oldestWaitMs,
        } as const)
      : [],
  );
}

async function findFailedStarts(sql: Queryable): Promise<Attention[]> {
  return sql<Of<'start_failed'>[]>`
    select 'start_failed' as kind, pool, host, state ->> 'startError' as error from weir.pool_hosts
    where expires_at > now() and state ->> 'startError' is not null order by pool, host limit ${shownOfEachKind}`;
}

/** Handlers with a job that failed in the last day: all their failed jobs, and the latest error. */
async function findFailing(sql: Queryable, counts: HandlerCount[]): Promise<Attention[]> {
  const failures = sql`select finished_at, error from weir.finished_as('failed', counts.queue, counts.name)`;
  return sql<Of<'failing'>[]>`
    select 'failing' as kind, name, sum(jobs) as jobs, min(first.finished_at) as since,
      coalesce((array_agg(last.error order by last.finished_at desc))[1], '') as error
    from ${countsIn(sql, counts, 'failed')},
      lateral (${failures} order by finished_at limit 1) first,
      lateral (${failures} order by finished_at desc limit 1) last
    group by name having max(last.finished_at) > now() - interval '1 day'
    order by sum(jobs) desc, name limit ${shownOfEachKind}`;
}

async function findUndelivered(sql: Queryable): Promise<Attention[]> {
  const channels = await readChannels(sql);
  return channels.flatMap(({ name, error }) => (error ? { kind: 'undelivered', channel: name, error } : []));
}

/** The open alerts whose findings are not looked for afresh above, because only watching over time shows them. */
async function readAlerted(sql: Queryable): Promise<Attention[]> {
  const rows = await sql<{ finding: Attention }[]>`
    select finding from (
      select finding, id, row_number() over (partition by kind order by id desc) as position from weir.alerts alert
      where resolved_at is null and opened_at is not null and not ${isSilenced(sql)}
        and kind in ('failed_runs', 'missed_schedule', 'old_transaction', 'long_wait')
        -- An alert stays open for a moment after its cause has gone.
        and seen_at = (select checked_at from weir.alert_watch)
    ) open where position <= ${shownOfEachKind} order by id desc`;
  return rows.map((row) => row.finding);
}
