import type { Fragment } from 'postgres';
import { laneColumns, laneRows, readSummaryAge, summarised, summedLanes } from '../backlog/lanes.ts';
import type { Queryable } from '../db/connect.ts';
import { earlyJobs } from '../jobs/backlog.ts';
import { gatherWaitFacts } from '../jobs/wait-facts.ts';
import { explainWait } from '../jobs/wait-reason.ts';
import { onKeptPlans } from '../operations/snapshot.ts';
import type { GroupStatus } from '../overview/types.ts';
import { pauseCovering, rateLimitOf, scopeColumn, settingsCovering } from './sql.ts';
import type { LimitedStatus, Scope } from './types.ts';

/** The oldest job is looked for in about this many lanes: those whose heads are furthest back. */
const probedLanes = 100;

/** Whether a name stands for every queue or group that it matches. */
export function isPattern(name: string): boolean {
  return name.includes('*');
}

/** What queues and groups have in common, for any number of names in a few queries. Keeps their order. */
export async function readStatuses(sql: Queryable, scope: Scope, names: string[]): Promise<GroupStatus[]> {
  return names.length === 0 ? [] : onKeptPlans(sql, () => gatherStatuses(sql, scope, names));
}

async function gatherStatuses(sql: Queryable, scope: Scope, names: string[]): Promise<GroupStatus[]> {
  const [limits, backlogs, age] = await Promise.all([
    readLimits(sql, scope, names),
    readBacklogs(sql, scope, names),
    readSummaryAge(sql),
  ]);
  const facts = await gatherWaitFacts(
    sql,
    backlogs.flatMap(({ oldestId }) => oldestId ?? []),
  );
  const backlogOf = new Map(backlogs.map((backlog) => [backlog.name, backlog]));
  const factsOf = new Map(facts.map((job) => [job.id, job]));
  return limits.map((status) => {
    const backlog = backlogOf.get(status.name);
    const oldest = backlog?.oldestId ? factsOf.get(backlog.oldestId) : undefined;
    const heldBackBy = oldest ? explainWait(oldest) : null;
    const gate = heldBackBy?.blocker?.scope === 'queue' ? oldest?.queueGate : oldest?.groupGate;
    const rate = heldBackBy?.reason === 'rate_limit' && gate?.rateLimit;
    return {
      ...status,
      throttledPerMinute: oldest && rate ? (60_000 * Math.floor(rate.units / oldest.cost)) / rate.per : null,
      waiting: backlog?.waiting ?? 0,
      ...((scope === 'queue' || isPattern(status.name)) && age),
      heldBackBy,
      oldestWaitMs: oldest ? Math.max(0, Math.round(-oldest.dueInMs)) : null,
    };
  });
}

/** A subquery: the rows of `source` that belong to each name, as its `owner`. A pattern owns all it matches. */
export function ownedBy(sql: Queryable, scope: Scope, names: string[], source: Fragment): Fragment {
  const column = scopeColumn(sql, scope);
  const patterns = names.filter(isPattern);
  const exact = names.filter((name) => !isPattern(name));
  return sql`(${sql`union all`.join([
    exact.length > 0 &&
      sql`select ${column} as owner, r.* from ${source} r where ${column} = any(${exact}::text[])`,
    patterns.length > 0 &&
      sql`
        select s.owner, r.* from (
          select name as owner, pattern from weir.settings where scope = ${scope} and name = any(${patterns}::text[])
        ) s, lateral (select * from ${source} r where ${column} like s.pattern escape '!' and ${column} <> '' offset 0) r`,
  ])})`;
}

/** A subquery: each name's lanes, under its `owner`. One group's are always live; the others' may be bundles. */
export function ownedLanes(sql: Queryable, scope: Scope, names: string[]): Fragment {
  if (scope === 'queue') return ownedBy(sql, scope, names, summedLanes(sql));
  const patterns = names.filter(isPattern);
  const exact = names.filter((name) => !isPattern(name));
  return sql`(${sql`union all`.join([
    exact.length > 0 && ownedBy(sql, scope, exact, laneRows(sql)),
    patterns.length > 0 &&
      sql`
        select * from ${ownedBy(sql, scope, patterns, laneRows(sql))} l where not ${summarised(sql)}
        union all select pattern, ${laneColumns(sql)} from weir.bundles where pattern = any(${patterns}::text[])`,
  ])})`;
}

function readLimits(sql: Queryable, scope: Scope, names: string[]) {
  const name = sql`n.name`;
  return sql<Omit<LimitedStatus, 'waiting' | 'throttledPerMinute'>[]>`
    with usage as materialized (
      -- Each match of a pattern has its own budget, so a pattern shows the fullest.
      select owner, sum(jobs) as jobs, max(cost) as cost from (
        select owner, count(*) as jobs, sum(cost) as cost from ${ownedBy(sql, scope, names, sql`weir.running`)} r
        group by owner, ${scopeColumn(sql, scope)}
      ) each_match group by owner)
    select n.name, l.cost_budget, l.concurrency_limit, l.paused, pause.paused_until, pause.pause_note,
      coalesce(usage.jobs, 0)::float8 as running, coalesce(usage.cost, 0)::float8 as cost_in_use,
      ${rateLimitOf(sql, 'l')} as rate_limit,
      coalesce(weir.rate_in_use(${scope} || ':' || n.name, l.rate_per, (select weir.starting_units()), now()), 0)::float8
        as rate_in_use,
      json_build_object(
        'costBudget', d.cost_budget, 'concurrencyLimit', d.concurrency_limit, 'rateLimit', ${rateLimitOf(sql, 'd')}
      ) as defaults,
      coalesce(nullif(pause.name, n.name), (
        select s.name from ${settingsCovering(sql, scope, name)} s
        where s.name <> n.name
          and (s.defaults <> '{}' or (s.override <> '{}' and coalesce(s.override_until > now(), true)))
        order by length(s.name) desc limit 1)) as pattern,
      coalesce(live.override, '{}') as override, live.override_until, live.override_note,
      coalesce(own.version, 0) as version
    from unnest(${names}::text[]) with ordinality as n (name, position)
    cross join weir.limits(${scope}, n.name, now()) l
    cross join weir.limits(${scope}, n.name, now(), true) d
    left join usage on usage.owner = n.name
    left join weir.settings own on own.scope = ${scope} and own.name = n.name
    left join lateral (select own.* where coalesce(own.override_until > now(), true)) live on true
    left join lateral ${pauseCovering(sql, scope, name)} pause on true
    order by n.position`;
}

/** Each name's waiting jobs, perhaps only in the lanes that meet a condition: how many, and the oldest. */
export function readBacklogs(sql: Queryable, scope: Scope, names: string[], condition = sql`true`) {
  return sql<{ name: string; waiting: number; oldestId: string | null }[]>`
    with lanes as materialized (select owner, lane_id, waiting, head, first_ticket
      from ${ownedLanes(sql, scope, names)} l where ${condition}),
    totals as materialized (
      -- Cutting at a share of the heads' range spares a sort of every lane.
      select owner, sum(waiting) as waiting,
        min(head) + (max(head) - min(head)) * ${probedLanes} / count(*) as last_head
      from lanes group by owner),
    probed as (
      select owner, lane_id, first_ticket, row_number() over (partition by owner order by first_ticket) as position
      from lanes join totals using (owner) where first_ticket <= last_head),
    early as materialized (select owner, job_id from ${ownedBy(sql, scope, names, earlyJobs(sql))} e),
    oldest as materialized (
      select distinct on (owner) owner, job_id from probed, lateral (
        select ticket, job_id from weir.ready
        where lane_id = probed.lane_id and ticket >= first_ticket and job_id not in (select job_id from early)
        order by ticket limit 1) r
      where position <= ${probedLanes} order by owner, ticket)
    select owner as name, job_id as oldest_id,
      greatest(0, waiting - (select count(*) from early where early.owner = totals.owner))::float8 as waiting
    from totals left join oldest using (owner)`;
}
