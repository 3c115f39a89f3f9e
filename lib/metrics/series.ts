import type { Fragment } from 'postgres';
import type { Queryable } from '../db/connect.ts';
import type { PackedTally } from './tally.ts';
import { type SeriesScope, tiers } from './tiers.ts';
import type { HandlerMemory, MetricPoint } from './types.ts';

/** What a chart is of. The name is empty for `all`. */
export interface Series {
  scope: Exclude<SeriesScope, 'handler'>;
  name: string;
  /** Narrows `all` or a queue to one handler. */
  handler?: string;
}

/** A stored tally. Times in this file are seconds since 1970. */
export interface TimedTally {
  at: number;
  handler: string;
  tally: PackedTally;
}

/** A series' buckets in one tier. */
export async function readTallies(
  sql: Queryable,
  series: Series,
  step: number,
  since: number,
): Promise<TimedTally[]> {
  const { scope, name, handler } = series;
  return sql<TimedTally[]>`
    select extract(epoch from bucket)::float8 as at, handler, tally from weir.rollups
    where ${handler === undefined ? sql`scope = ${scope} and name = ${name}` : ofHandlers(sql, series)}
      and step = ${step} and bucket >= to_timestamp(${since})`;
}

function ofHandlers(sql: Queryable, { scope, name, handler }: Series): Fragment {
  return sql`and`.join([
    sql`scope = 'handler'`,
    scope === 'queue' && sql`name = ${name}`,
    handler !== undefined && sql`handler = ${handler}`,
  ]);
}

/** What workers have flushed and compaction has not yet merged, which keeps the charts live. */
export async function readUnfolded(
  sql: Queryable,
  { scope, name, handler }: Series,
  since: number,
): Promise<TimedTally[]> {
  const tallies =
    scope === 'group'
      ? sql`select '' as handler, groups -> ${name}::text as tally`
      : sql`
        select h.key as handler, h.value as tally from jsonb_each(queues) q, jsonb_each(q.value) h
        ${scope === 'queue' ? sql`where q.key = ${name}` : sql``}`;
  return sql<TimedTally[]>`
    select extract(epoch from at)::float8 as at, handler, tally from weir.flushes, lateral (${tallies} offset 0) t
    where at >= to_timestamp(${since}) and tally is not null
      ${handler === undefined ? sql`` : sql`and handler = ${handler}`}`;
}

/** Each handler's tallies since a time, covered with the fewest buckets: short ones until a longer one starts. */
export async function readHandlers(
  sql: Queryable,
  series: Series,
  firstStep: number,
  since: number,
): Promise<TimedTally[]> {
  if (series.scope === 'group') return [];
  const steps = tiers.map((tier) => tier.step).filter((step) => step >= firstStep);
  const starts = steps.map((step) => Math.ceil(since / step) * step);
  return sql<TimedTally[]>`
    select extract(epoch from bucket)::float8 as at, handler, tally
    from unnest(${steps}::int[], ${starts}::float8[], ${starts.slice(1)}::float8[]) as span(step, start, stop),
      lateral (
        select bucket, handler, tally from weir.rollups
        where ${ofHandlers(sql, series)} and step = span.step
          and bucket >= to_timestamp(start) and bucket < coalesce(to_timestamp(stop), 'infinity')
        offset 0) r`;
}

/** The most memory that each handler's runs took in the last hour. */
export async function readMemory(sql: Queryable, { scope }: Series): Promise<Map<string, HandlerMemory>> {
  if (scope === 'group') return new Map();
  const rows = await sql<(HandlerMemory & { name: string })[]>`
    select name, coalesce(alone_bytes, shared_bytes) as bytes, alone_bytes is null as estimated
    from weir.recent_footprints where coalesce(alone_bytes, shared_bytes) is not null`;
  return new Map(rows.map(({ name, ...memory }) => [name, memory]));
}

type Gauge = Pick<MetricPoint, 'waiting' | 'costInUse'>;

/**
 * The mean backlog and cost in use for each point `width` wide. A sample that left the series out counts as
 * zero, except for the backlog of a group while too many were waiting to sample them all.
 */
export async function readGauges(
  sql: Queryable,
  { scope, name, handler }: Series,
  step: number,
  since: number,
  width: number,
): Promise<Map<number, Gauge>> {
  if (handler !== undefined) return new Map();
  const inRange = sql`step = ${step} and bucket >= to_timestamp(${since})`;
  const rows = await sql<(Gauge & { at: number })[]>`
    select floor(date_part('epoch', bucket) / ${width}) * ${width} as at,
      case when ${scope === 'group'} and sum(partial_samples) filter (where taken) > 0
        then sum(waiting) filter (where not taken)::float8 / sum(samples) filter (where not taken)
        else coalesce(sum(waiting) filter (where not taken), 0)::float8 / sum(samples) filter (where taken)
      end as waiting,
      coalesce(sum(cost_in_use) filter (where not taken), 0)::float8 / sum(samples) filter (where taken) as cost_in_use
    from (
      select true as taken, * from weir.gauges where scope = 'all' and name = '' and ${inRange}
      union all
      select false, * from weir.gauges where scope = ${scope} and name = ${name} and ${inRange}
    ) gauges
    group by 1 having bool_or(taken)`;
  return new Map(rows.map((row) => [row.at, row]));
}
