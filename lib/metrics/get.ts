import type { Fragment } from 'postgres';
import { readMarkers } from '../audit/markers.ts';
import { readBulkMarkers } from '../bulk/markers.ts';
import { optionsObject } from '../config/validate.ts';
import type { Queryable } from '../db/connect.ts';
import { nameSchema } from '../jobs/hints.ts';
import { chartRange } from '../operations/fields.ts';
import { defineOperation } from '../operations/operation.ts';
import { inSnapshot } from '../operations/snapshot.ts';
import { perMinute, readFrame } from './frame.ts';
import { percentilesOf } from './histogram.ts';
import {
  readGauges,
  readHandlers,
  readMemory,
  readTallies,
  readUnfolded,
  type Series,
  type TimedTally,
} from './series.ts';
import { emptyTally, mergeTally, type Tally, tallyFor } from './tally.ts';
import { bucketOf, finestStep } from './tiers.ts';
import type { HandlerMetrics, MetricPoint, Metrics, Range } from './types.ts';

/** The charts of everything, or of one queue, group or handler. */
export const getMetrics = defineOperation({
  name: 'metrics.get',
  role: 'viewer',
  input: optionsObject({
    range: chartRange,
    queue: nameSchema.optional(),
    group: nameSchema.optional(),
    handler: nameSchema.optional(),
  })
    .refine(({ queue, group }) => !(queue && group), 'takes a queue or a group, not both')
    .refine(({ handler, group }) => !(handler && group), 'takes a handler or a group, not both'),
  run({ sql }, { range, queue, group, handler }): Promise<Metrics> {
    const scope = queue ? 'queue' : group ? 'group' : 'all';
    return inSnapshot(sql, (tx) => readMetrics(tx, { scope, name: queue ?? group ?? '', handler }, range));
  },
});

async function readMetrics(sql: Queryable, series: Series, range: Range): Promise<Metrics> {
  const frame = await readFrame(sql, range);
  const { since, now, width, step } = frame;
  const recentSince = bucketOf(now - 60, finestStep);
  const [unfolded, stored, storedRecent, storedHandlers, gauges, changes, memory] = await Promise.all([
    readUnfolded(sql, series, since),
    readTallies(sql, series, step, since),
    readTallies(sql, series, finestStep, recentSince),
    readHandlers(sql, series, step, since),
    readGauges(sql, series, step, since, width),
    readChanges(sql, series, new Date(since * 1000)),
    readMemory(sql, series),
  ]);

  const buckets = sumBy([...stored, ...unfolded], ({ at }) => bucketOf(at, width));
  const points = frame.starts.map((at): MetricPoint => {
    // Samples come a little over a shortest bucket apart, so now and then one has none. A longer gap is real.
    const gauge =
      gauges.get(at) ?? (width === finestStep || now - at < width ? gauges.get(at - width) : undefined);
    return {
      at: new Date(at * 1000),
      ...figuresOf(buckets.get(at) ?? emptyTally()),
      completedPerMinute: perMinute(frame, at, (start) => buckets.get(start)?.completed ?? 0),
      failedPerMinute: perMinute(frame, at, (start) => buckets.get(start)?.failed ?? 0),
      waiting: gauge?.waiting ?? null,
      costInUse: gauge?.costInUse ?? null,
    };
  });

  const recent = emptyTally();
  for (const { at, tally } of [...storedRecent, ...unfolded])
    if (at >= recentSince) mergeTally(recent, tally);
  const ended = recent.completed + recent.failed;
  const byHandler = series.scope === 'group' ? [] : [...storedHandlers, ...unfolded];
  return {
    bucketMs: width * 1000,
    points,
    recent: {
      perMinute: (60 * ended) / (now - recentSince),
      failureRate: ended > 0 ? recent.failed / ended : null,
      wait: percentilesOf(recent.wait),
    },
    handlers: [...sumBy(byHandler, ({ handler }) => handler)]
      .map(([name, tally]) => ({ name, ...figuresOf(tally), memory: memory.get(name) ?? null }))
      .sort((a, b) => b.completed + b.failed - a.completed - a.failed || a.name.localeCompare(b.name)),
    changes,
  };
}

function sumBy<Key>(rows: TimedTally[], keyOf: (row: TimedTally) => Key): Map<Key, Tally> {
  const sums = new Map<Key, Tally>();
  for (const row of rows) mergeTally(tallyFor(sums, keyOf(row)), row.tally);
  return sums;
}

function figuresOf({ completed, failed, wait, runtime }: Tally): Omit<HandlerMetrics, 'name' | 'memory'> {
  return { completed, failed, wait: percentilesOf(wait), runtime: percentilesOf(runtime) };
}

async function readChanges(sql: Queryable, series: Series, since: Date): Promise<Metrics['changes']> {
  const { scope, name, handler } = series;
  const lists = await Promise.all([
    readMarkers(sql, changesTo(sql, series), since),
    readBulkMarkers(sql, { name: handler, ...(scope !== 'all' && { [scope]: name }) }, since),
  ]);
  return lists.flat().sort((a, b) => a.at.getTime() - b.at.getTime());
}

/** A queue's or group's own changes, those of the patterns that cover it, and those of a queue's pools. */
function changesTo(sql: Queryable, { scope, name }: Series): Fragment {
  if (scope === 'all') return sql`kind in ('queue', 'group', 'pool')`;
  const own = sql`kind = ${scope} and (target = ${name} or target in (
    select name from weir.settings where scope = ${scope} and pattern is not null and ${name} like pattern escape '!'))`;
  if (scope === 'group') return own;
  return sql`(${own}) or (kind = 'pool' and target in (select pool from weir.pool_hosts where ${name} like any (queues)))`;
}
