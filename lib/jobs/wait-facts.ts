import type { Fragment } from 'postgres';
import type { Queryable } from '../db/connect.ts';
import { pauseCovering, rateLimitOf } from '../limits/sql.ts';
import type { Limits } from '../limits/types.ts';
import type { Deferral, HostState } from '../pools/types.ts';
import { locatedJobs } from './summary.ts';
import type { JobState } from './types.ts';

/** One of the two limits a job must pass: its queue's, and its group's or, with no group, its handler's. */
export interface GateFacts extends Limits {
  /** The concurrency limit is an operator's, which beats the job's own. */
  limitOverridden: boolean;
  running: number;
  costInUse: number;
  rateInUse: number;
  /** Until the rate limit has room for this job, if nothing else starts. 0 if it has room now. */
  rateRoomInMs: number;
  /** The cost that this job must leave free for one that has waited longer. */
  reservedCost: number | null;
  /** `name` is the queue, group or pattern that was paused. */
  pause: { name: string; endsInMs: number | null; note: string | null } | null;
}

/** The workers of one pool on one host, or all those of `startWorker`, that could take a job. */
export interface Crew {
  /** Null for the workers of `startWorker`. */
  host: HostFacts | null;
  /** One for each worker that is leaving the job's handler for later. */
  deferrals: Deferral[];
  /** The slots of the other workers. */
  slots: number;
  /** Those of them that are free for this job, and those that are free but kept for other queues. */
  freeSlots: number;
  keptSlots: number;
}

/** A pool under one live supervisor. */
export interface HostFacts extends Pick<HostState, 'size' | 'maxWorkers' | 'limitedBy' | 'startError'> {
  pool: string;
  name: string;
  /** Fewer than `size` while some are starting. */
  workers: number;
}

/** Everything that decides whether a job could start now. */
export interface WaitFacts {
  id: string;
  state: JobState;
  name: string;
  queue: string;
  group: string | null;
  cost: number;
  concurrencyLimit: number | null;
  spentAttempts: number;
  maxAttempts: number;
  /** See `weir.job_mode`. */
  mode: 'run' | 'prepare' | 'apart' | 'alone';
  /** Negative once it is due. */
  dueInMs: number;
  /** The paused or held run that keeps it from coming due. */
  parkedBy: { id: string; kind: 'workflow' | 'machine'; name: string; status: string } | null;
  queueGate: GateFacts;
  groupGate: GateFacts;
  /** Live workers: all, and those that serve its queue. */
  workers: { live: number; serving: number };
  crews: Crew[];
  /** A host that serves its queue and has no worker yet. */
  emptyHost: HostFacts | null;
}

/** Gathers the facts about any number of jobs in one query. */
export async function gatherWaitFacts(sql: Queryable, ids: string[]): Promise<WaitFacts[]> {
  if (ids.length === 0) return [];
  return sql<WaitFacts[]>`
    with job as materialized (
      select id, state, name, queue, group_name, cost, priority, concurrency_limit, spent_attempts, max_attempts,
        ready_at, mode, (select run_id from weir.jobs where id = j.id) as run_id, weir.gate(group_name, name) as gate,
        (select since from weir.reservations r where r.ticket = j.ticket
          and r.lane_id = weir.lane_id(queue, name, group_name, priority, concurrency_limit, mode)) as refused_since
      from ${locatedJobs(sql, ids)} j, weir.job_mode(unprepared, crashes) mode),
    known as materialized (
      select weir.usage() as usage, weir.starting_units() as starting, (
        select jsonb_object_agg(held.scope || ':' || held.name, to_jsonb(held))
        from weir.held_reservations(now(), array(select gate from job)) held) as reserved),
    workers as materialized (
      select id, pool_host_id, queues, handlers, deferred, concurrency, greatest(0, concurrency - held) as free
      from weir.live_workers),
    hosts as materialized (${liveHosts(sql)})
    select id, state, name, queue, nullif(group_name, '') as "group", cost, concurrency_limit, spent_attempts,
      max_attempts, mode, extract(epoch from ready_at - clock_timestamp())::float8 * 1000 as due_in_ms,
      (select json_build_object('id', run.id::text, 'kind', run.kind, 'name', run.name, 'status', run.status)
        from weir.runs run where run.id = job.run_id and job.ready_at = weir.parked_until()) as parked_by,
      ${gateFacts(sql, 'queue')} as queue_gate, ${gateFacts(sql, 'group')} as group_gate,
      (select json_build_object('live', count(*), 'serving', count(*) filter (where job.queue like any (queues)))
        from workers) as workers,
      ${crews(sql)} as crews,
      (select facts from hosts where workers = 0 and job.queue like any (queues) order by id limit 1) as empty_host
    from job, known`;
}

/** Each live host, with its free slots and, by queue, the part of each floor that no job is using. */
function liveHosts(sql: Queryable): Fragment {
  return sql`
    select h.id, h.queues, own.workers, own.free,
      json_build_object(
        'pool', pool, 'name', host, 'workers', own.workers, 'size', state -> 'size',
        'maxWorkers', state -> 'maxWorkers', 'limitedBy', state -> 'limitedBy', 'startError', state -> 'startError'
      ) as facts,
      (select jsonb_object_agg(floor.key, greatest(0, floor.value::int - coalesce(busy.jobs, 0)))
        from jsonb_each_text(state -> 'floors') floor left join (
          select queue, count(*) as jobs from weir.running where worker_id = any (own.ids) group by queue
        ) busy on busy.queue = floor.key collate "C") as kept
    from weir.pool_hosts h, lateral (
      select count(*) as workers, sum(free) as free, array_agg(id) as ids from workers where pool_host_id = h.id) own
    where h.expires_at > now()`;
}

function crews(sql: Queryable): Fragment {
  return sql`(
    select coalesce(json_agg(json_build_object(
      'host', hosts.facts, 'deferrals', deferrals, 'slots', slots, 'freeSlots', usable, 'keptSlots', crew.free - usable
    ) order by hosts.facts ->> 'pool', hosts.id), '[]')
    from (
      select pool_host_id, coalesce(jsonb_agg(deferral) filter (where deferral is not null), '[]') as deferrals,
        coalesce(sum(concurrency) filter (where deferral is null), 0) as slots,
        coalesce(sum(free) filter (where deferral is null), 0) as free
      from workers, lateral (select deferred -> job.name as deferral) d
      where job.name = any (handlers) and (job.queue like any (queues) or job.mode = 'prepare')
      group by pool_host_id
    ) crew left join hosts on hosts.id = crew.pool_host_id, lateral (
      select greatest(0, least(crew.free, hosts.free - coalesce(sum(value::int), 0))) as usable
      from jsonb_each_text(hosts.kept) where key <> job.queue) u)`;
}

function gateFacts(sql: Queryable, scope: 'queue' | 'group'): Fragment {
  const name = scope === 'queue' ? sql`job.queue` : sql`job.group_name`;
  const gate = scope === 'queue' ? sql`('queue:' || job.queue)` : sql`job.gate`;
  return sql`(
    select json_build_object(
      'costBudget', l.cost_budget, 'concurrencyLimit', l.concurrency_limit, 'limitOverridden', l.limit_overridden,
      'costInUse', coalesce(known.usage -> ${gate} -> 0, '0'), 'running', coalesce(known.usage -> ${gate} -> 1, '0'),
      'rateLimit', ${rateLimitOf(sql, 'l')},
      'rateInUse', coalesce(weir.rate_in_use(${gate}, l.rate_per, known.starting, now()), 0),
      'rateRoomInMs', coalesce(ceil(1000 * extract(epoch from
        weir.rate_room_at(${gate}, l.rate_per, l.rate_units - job.cost, known.starting, now()) - now())), 0),
      'reservedCost', weir.reserved_cost(known.reserved -> ${gate}, job.priority, job.refused_since),
      'pause', (
        select json_build_object(
          'name', p.name, 'note', p.pause_note, 'endsInMs', extract(epoch from p.paused_until - now()) * 1000)
        from ${pauseCovering(sql, scope, name)} p))
    from weir.limits(${scope}, ${name}, now()) l)`;
}
