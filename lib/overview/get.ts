import { optionsObject } from '../config/validate.ts';
import type { Queryable, Sql } from '../db/connect.ts';
import { groupReader } from '../groups/reader.ts';
import { readBacklog } from '../jobs/backlog.ts';
import { countByHandler, sumByState } from '../jobs/counts.ts';
import { findNames } from '../limits/names.ts';
import { isPattern } from '../limits/status.ts';
import { defineOperation } from '../operations/operation.ts';
import { inSnapshot, onlyRow } from '../operations/snapshot.ts';
import { readPoolSummaries } from '../pools/summary.ts';
import { queueReader } from '../queues/reader.ts';
import { monotonicMs } from '../workers/clock.ts';
import { findAttention } from './attention.ts';
import type { Overview } from './types.ts';

const shownQueues = 50;
const shownGroups = 5;

/** More groups are read than shown, because any of them may need attention. */
const examinedGroups = 10;

/** With this many groups a reading is costly, so every tab that asks within a second gets the same one. */
const manyGroups = 10_000;
const sharedForMs = 1000;

const shared = new WeakMap<Sql, { at: number; costly: boolean; reading: Promise<Overview> }>();

/** The whole system at a glance. */
export const getOverview = defineOperation({
  name: 'overview.get',
  role: 'viewer',
  input: optionsObject({}),
  async run({ sql }): Promise<Overview> {
    const last = shared.get(sql);
    if (last?.costly && monotonicMs() - last.at < sharedForMs) return last.reading;
    const latest = { at: monotonicMs(), costly: last?.costly ?? false, reading: readOverview(sql) };
    shared.set(sql, latest);
    const overview = await latest.reading;
    latest.costly = overview.activeGroups >= manyGroups;
    return overview;
  },
});

async function readOverview(sql: Sql): Promise<Overview> {
  // Each half passes over every lane, so they go side by side on two connections.
  const [{ known, early }, { counts, now, slots, activeGroups, groups, pools }] = await Promise.all([
    readBacklog(sql, readKnownQueues),
    readBacklog(sql, readLoad),
  ]);

  // The counts name every queue with jobs, which spares another pass over the lanes.
  const load = new Map(known.map((name) => [name, 0]));
  for (const { state, queue, jobs } of counts) {
    if (state === 'waiting' || state === 'running') load.set(queue, (load.get(queue) ?? 0) + jobs);
  }
  const shown = [...load]
    .filter(([name]) => !isPattern(name))
    .sort(([, a], [, b]) => b - a)
    .slice(0, shownQueues)
    .map(([name]) => name)
    .sort();

  return inSnapshot(sql, async (tx) => {
    const unread = shown.filter((name) => !early.some((queue) => queue.name === name));
    const read = [...early, ...(await queueReader.statuses(tx, unread))];
    const queues = shown.flatMap((name) => read.find((queue) => queue.name === name) ?? []);
    return {
      now,
      attention: await findAttention(tx, { counts, queues, groups }),
      jobs: sumByState(counts),
      slots,
      pools,
      queues,
      busiestGroups: groups.filter(({ waiting, running }) => waiting + running > 0).slice(0, shownGroups),
      activeGroups,
    };
  });
}

/** The queues that are known without counting jobs and, unless some must be left out, their statuses. */
async function readKnownQueues(sql: Queryable) {
  const names = await findNames(sql, queueReader, { limit: 1000, withoutBacklog: true });
  const known = names.filter((name) => !isPattern(name));
  return { known, early: known.length <= shownQueues ? await queueReader.statuses(sql, known) : [] };
}

async function readLoad(sql: Queryable) {
  const [counts, { now, ...slots }, { activeGroups, busiest }, pools] = await Promise.all([
    countByHandler(sql),
    readSlots(sql),
    readActiveGroups(sql),
    readPoolSummaries(sql),
  ]);
  const groups = await groupReader.statuses(sql, busiest);
  groups.sort((a, b) => b.costInUse - a.costInUse || b.waiting - a.waiting);
  return { counts, now, slots, activeGroups, groups, pools };
}

async function readSlots(sql: Queryable) {
  // A worker may hold more jobs than it has slots, having claimed ahead.
  return onlyRow(
    await sql<(Overview['slots'] & { now: Date })[]>`
      select now(), coalesce(sum(least(held, concurrency)), 0)::int as in_use,
        coalesce(sum(concurrency), 0)::int as total, count(*)::int as workers, count(distinct host)::int as hosts
      from weir.live_workers`,
  );
}

/** How many groups have jobs now; and those that use the most, with those that have the longest lanes. */
async function readActiveGroups(sql: Queryable) {
  return onlyRow(
    await sql<{ activeGroups: number; busiest: string[] }[]>`
      -- Every group with a lane is active, so only those with arrivals or running jobs need adding up.
      with moving as materialized (
        select group_name, cost, in_lanes is not null as has_lane,
          running > 0 or arrived + coalesce(in_lanes, 0) > 0 as active, arrived + coalesce(in_lanes, 0) as waiting
        from (
          select group_name, sum(waiting) as arrived, count(cost) as running, sum(cost) as cost from (
            select group_name, waiting, null as cost from weir.arrivals
            union all select group_name, 0, cost from weir.running
          ) parts where group_name <> '' group by 1
        ) m, lateral (select sum(waiting) as in_lanes from weir.lanes where group_name = m.group_name) l)
      select (
          (select count(*) from (select distinct group_name from weir.lanes where group_name > '' order by 1) l)
          + (select coalesce(sum(active::int - has_lane::int), 0) from moving)
        )::int as active_groups,
        array(
          (select group_name from moving where active order by cost desc nulls last, waiting desc, 1 limit ${examinedGroups})
          union (
            select group_name from (
              select group_name, waiting from weir.lanes where group_name > '' order by waiting desc limit 500
            ) longest group by 1 order by sum(waiting) desc, 1 limit ${examinedGroups})
          order by 1) as busiest`,
  );
}
