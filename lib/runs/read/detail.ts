import type { Queryable } from '../../db/connect.ts';
import type { Actor } from '../../operations/operation.ts';
import type { State } from '../state.ts';
import type { RunKind } from '../types.ts';
import { explained, noSuchRun, type SummaryRow, shownTo, summaryColumns } from './summary.ts';
import type { RunDetail, RunOf } from './types.ts';
import { describeWait } from './waiting.ts';

type DetailRow = SummaryRow & Omit<RunDetail, 'hold' | 'waitingFor'> & { now: Date; state: State };

async function read(sql: Queryable, kind: RunKind, id: string, withState: boolean) {
  const [row] = await sql<DetailRow[]>`
    select ${summaryColumns(sql)}, run.outline_id is not null as begun, run.paused, run.missing,
      run.error, run.queue, run.seq, run.needed, run.done, run.wake_at, now(),
      coalesce((run.position ->> 'last')::integer, 0) as last_seq,
      (select kind from weir.runs where id = (run.hold ->> 'ownerId')::bigint) as hold_owner_kind,
      case when run.finished_at is null then
        run.created_at + (run.deadline_ms + run.stopped_ms) * interval '1 millisecond'
          + (now() - coalesce(run.stopped_at, now()))
      end as deadline_at,
      coalesce(
        (select outline from weir.outlines where id = run.outline_id),
        (select outline from weir.outlines where name = run.name and outline ->> 'kind' = run.kind
          order by loaded_at desc limit 1)
      ) as outline,
      case when ${withState} then run.state end as state
    from weir.runs run where run.id = ${id} and run.kind = ${kind}`;
  if (!row) throw noSuchRun(kind, id);
  const { now, state, ...facts } = explained(row);
  return { detail: { ...facts, waitingFor: describeWait(facts, now) }, state };
}

/** All about a run but its state, which may be large. */
export async function readDetail(sql: Queryable, kind: RunKind, id: string): Promise<RunDetail> {
  return (await read(sql, kind, id, false)).detail;
}

/** A run with its state or data, as this actor may see it. */
export async function readRun<Kind extends RunKind>(
  sql: Queryable,
  actor: Actor,
  kind: Kind,
  id: string,
): Promise<RunOf<Kind>> {
  const { detail, state } = await read(sql, kind, id, true);
  const shown = shownTo(actor, state);
  if (kind === 'workflow') return { ...detail, state: shown } as RunOf<Kind>;
  const initial = detail.outline?.kind === 'machine' ? detail.outline.initial : null;
  return { ...detail, state: detail.step ?? initial, data: shown } as RunOf<Kind>;
}
