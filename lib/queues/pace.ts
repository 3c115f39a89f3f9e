import type { Queryable } from '../db/connect.ts';
import type { WaitReason } from '../jobs/types.ts';
import { ownedBy } from '../limits/status.ts';
import { finestStep } from '../metrics/tiers.ts';
import type { QueueStatus } from '../overview/types.ts';

/** How fast a queue has been moving. */
export interface Pace extends Pick<QueueStatus, 'perMinute' | 'trend'> {
  /** Its longest backlog in the last minute or so. */
  peak: { waiting: number; agoMs: number } | null;
  /** Its backlog as the latest minute began, and the jobs that have ended since. */
  minuteAgo: { waiting: number | null; ended: number };
}

const trendMinutes = 15;

/** A backlog that drains this soon is only the jobs in passing, and its ups and downs are noise. */
const inPassingMs = 10_000;

/** However fast the rest of the queue moves, a job that waits for one of these stays. */
const needAPerson: WaitReason[] = ['group_paused', 'exceeds_budget', 'no_handler', 'no_worker'];

/**
 * The drain rate less the arrival rate is the rate at which the backlog falls. It is measured from the
 * peak, so that a burst which has stopped arriving counts as clearing.
 */
export function clearsIn(
  { waiting, paused, heldBackBy }: Pick<QueueStatus, 'waiting' | 'paused' | 'heldBackBy'>,
  { perMinute, peak }: Pick<Pace, 'perMinute' | 'peak'>,
): QueueStatus['clearsInMs'] {
  if (waiting === 0) return null;
  const stuck =
    heldBackBy && (needAPerson.includes(heldBackBy.reason) || heldBackBy.deferral?.cause === 'never_fits');
  if (paused || perMinute === 0 || stuck) return 'not_clearing';
  const withNoArrivals = (60_000 * waiting) / perMinute;
  if (withNoArrivals <= inPassingMs) return Math.round(withNoArrivals);
  if (!peak || peak.waiting <= waiting) return 'not_clearing';
  return Math.round((waiting * peak.agoMs) / (peak.waiting - waiting));
}

/**
 * A rate limit starts jobs in bursts, with minutes or hours between, so the drain rate is taken from the limit and
 * not measured. `behind` is how many jobs wait for that limit, in any queue.
 */
export function clearsAtRate(
  { waiting }: Pick<QueueStatus, 'waiting'>,
  { minuteAgo }: Pick<Pace, 'minuteAgo'>,
  { perMinute, behind }: { perMinute: number; behind: number },
): QueueStatus['clearsInMs'] {
  const arrived = minuteAgo.waiting === null ? 0 : Math.max(0, waiting - minuteAgo.waiting + minuteAgo.ended);
  const gain = perMinute - arrived * Math.min(1, behind / waiting);
  return gain > 0 ? Math.round((60_000 * behind) / gain) : 'not_clearing';
}

/** Reads the pace of many queues at once, and returns a look-up by name. */
export async function readPaces(sql: Queryable, names: string[]): Promise<(name: string) => Pace> {
  // Minutes start at a bucket's edge, so the latest is from 50 to 60 seconds long.
  const edge = sql`to_timestamp((floor(extract(epoch from now()) / ${finestStep}) + 1) * ${finestStep})`;
  const runs = sql`(
    select name as queue, bucket as at, ended from weir.rollups
    where step = ${finestStep} and scope = 'queue' and bucket >= ${edge} - make_interval(mins => ${trendMinutes})
    union all
    select q.key collate "C", at, (h.value ->> 0)::bigint + (h.value ->> 1)::bigint
    from weir.flushes, jsonb_each(queues) q, jsonb_each(q.value) h)`;
  const samples = sql`(
    select name as queue, bucket, sampled_at, waiting::float8 / samples as waiting from weir.gauges
    where step = ${finestStep} and scope = 'queue' and bucket >= ${edge} - interval '80 seconds')`;
  const [minutes, peaks, starts] = await Promise.all([
    sql<{ owner: string; minute: number; ended: number; latestSeconds: number }[]>`
      select owner, (${trendMinutes} + floor(date_part('epoch', at - ${edge}) / 60))::int as minute,
        sum(ended)::float8 as ended, 60 - date_part('epoch', ${edge} - now()) as latest_seconds
      from ${ownedBy(sql, 'queue', names, runs)} r group by 1, 2`,
    sql<{ owner: string; waiting: number; agoMs: number }[]>`
      select distinct on (owner) owner, sum(waiting) as waiting,
        1000 * date_part('epoch', now() - max(sampled_at)) as ago_ms
      from ${ownedBy(sql, 'queue', names, samples)} s group by owner, bucket order by owner, 2 desc, bucket desc`,
    sql<{ owner: string; waiting: number }[]>`
      select owner, sum(waiting) as waiting from ${ownedBy(sql, 'queue', names, samples)} s
      where bucket = ${edge} - interval '70 seconds' group by owner`,
  ]);

  const idle = (): Pace => ({
    perMinute: 0,
    trend: Array(trendMinutes).fill(0),
    peak: null,
    minuteAgo: { waiting: null, ended: 0 },
  });
  const paces = new Map(names.map((name) => [name, idle()]));
  for (const { owner, minute, ended, latestSeconds } of minutes) {
    const pace = paces.get(owner);
    if (!pace || minute < 0 || minute >= trendMinutes) continue;
    const latest = minute === trendMinutes - 1;
    pace.trend[minute] = latest ? Math.round((60 * ended) / latestSeconds) : ended;
    if (!latest) continue;
    pace.perMinute = (60 * ended) / latestSeconds;
    pace.minuteAgo.ended = ended;
  }
  for (const { owner, waiting, agoMs } of peaks) {
    const pace = paces.get(owner);
    if (pace) pace.peak = { waiting, agoMs };
  }
  for (const { owner, waiting } of starts) {
    const pace = paces.get(owner);
    if (pace) pace.minuteAgo.waiting = waiting;
  }
  return (name) => paces.get(name) ?? idle();
}
