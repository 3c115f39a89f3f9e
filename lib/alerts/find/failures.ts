import type { Fragment } from 'postgres';
import type { Queryable } from '../../db/connect.ts';
import type { HandlerCount } from '../../jobs/counts.ts';
import type { RunKind } from '../../runs/types.ts';
import { quietMs } from '../kinds.ts';
import type { Scene, Sighting, Watched } from '../sighting.ts';
import type { FindingOf } from '../types.ts';
import { countsIn } from './stuck.ts';

// An alert keeps a tally, so a pass reads only the failures since the last, however many went before.

/** A failure commits a little after the time that it carries, so the latest are counted again next time. */
const settlingMs = 15_000;

interface Fresh {
  name: string;
  /** Failures since the tally, and those of them that can join it. */
  fresh: number;
  settling: number;
  first: Date | null;
  error: string;
}

type Failed = FindingOf<'failed_jobs' | 'failed_runs'>;

/** Handlers with jobs that have lately failed for good and are still failed. */
export async function findFailedJobs(
  sql: Queryable,
  scene: Scene,
  counts: HandlerCount[],
): Promise<Sighting[]> {
  if (!counts.some(({ state }) => state === 'failed')) return [];
  const open = openAlerts(scene, 'failed_jobs');
  const failures = sql`weir.finished_as('failed', counts.queue, counts.name)`;
  const rows = await sql<Fresh[]>`
    select name, sum(fresh)::float8 as fresh, sum(settling)::float8 as settling, min(first) as first,
      coalesce((array_agg(last.error order by last.finished_at desc))[1], '') as error
    from ${countsIn(sql, counts, 'failed')} left join ${episodes(sql, scene, open)} using (name),
      lateral (
        select finished_at, error from ${failures}
        where finished_at >= coalesce(lasts_from, ${scene.lookback}) order by finished_at desc limit 1) last,
      lateral (
        select count(*) as fresh, count(*) filter (where finished_at <= ${settledAt(scene)}) as settling,
          min(finished_at) as first
        from ${failures} where finished_at > coalesce(counted_to, ${scene.lookback})) tallied
    group by name`;
  return rows.map((row) => sight(scene, open, row, { kind: 'failed_jobs' }));
}

/** The same for workflows and machines. */
export async function findFailedRuns(sql: Queryable, scene: Scene): Promise<Sighting[]> {
  const open = openAlerts(scene, 'failed_runs');
  const earliest = Math.min(+scene.lookback, ...[...open.values()].map((alert) => +lastsFrom(scene, alert)));
  const isFresh = sql`finished_at > coalesce(counted_to, ${scene.lookback})`;
  const rows = await sql<(Fresh & { runKind: RunKind; runId: string })[]>`
    select failed.*, last.* from (
      select name, count(*) filter (where ${isFresh})::float8 as fresh,
        count(*) filter (where ${isFresh} and finished_at <= ${settledAt(scene)})::float8 as settling,
        min(finished_at) as first, (array_agg(id order by finished_at desc))[1] as run_id
      from weir.runs left join ${episodes(sql, scene, open)} using (name)
      where phase = 'failed' and finished_at >= ${new Date(earliest)}
        and finished_at >= coalesce(lasts_from, ${scene.lookback})
      group by name
    ) failed, lateral (
      select kind as run_kind, coalesce(left(error ->> 'message', 300), '') as error
      from weir.runs where id = failed.run_id) last`;
  return rows.map((row) =>
    sight(scene, open, row, { kind: 'failed_runs', runKind: row.runKind, runId: row.runId }),
  );
}

const settledAt = ({ now }: Scene) => new Date(+now - settlingMs);

function openAlerts({ watched }: Scene, kind: Failed['kind']): Map<string, Watched<Failed>> {
  const open = watched.filter((alert): alert is Watched<Failed> => alert.finding.kind === kind);
  return new Map(open.map((alert) => [alert.finding.name, alert]));
}

/** An alert lasts while there is a failure from this time on. One that opened late still gets its quiet time. */
function lastsFrom({ now, lookback }: Scene, { openedAt, finding }: Watched<Failed>): Date {
  const young = openedAt && +now - +openedAt < quietMs;
  return young ? new Date(Math.min(+lookback, Date.parse(finding.since))) : lookback;
}

function episodes(sql: Queryable, scene: Scene, open: Map<string, Watched<Failed>>): Fragment {
  const rows = [...open].map(([name, alert]) => [name, alert.tally?.countedTo, lastsFrom(scene, alert)]);
  return sql`(
    select episode ->> 0 as name, (episode ->> 1)::timestamptz as counted_to, (episode ->> 2)::timestamptz as lasts_from
    from json_array_elements(${JSON.stringify(rows)}::text::json) episode) episodes`;
}

function sight(
  scene: Scene,
  open: Map<string, Watched<Failed>>,
  { name, fresh, settling, first, error }: Fresh,
  what: { kind: 'failed_jobs' } | Pick<FindingOf<'failed_runs'>, 'kind' | 'runKind' | 'runId'>,
): Sighting {
  const before = open.get(name);
  const counted = before?.tally?.count ?? 0;
  // Retrying a job before it has joined the tally must not make it vanish from the count.
  const count = Math.max(counted + fresh, before?.finding.count ?? 0);
  const since = before?.finding.since ?? (first ?? scene.now).toISOString();
  return {
    finding: { ...what, name, count, since, error },
    measure: count,
    tally: { count: counted + settling, countedTo: settledAt(scene).toISOString() },
  };
}
