import { type Sql, underAdmissionLock } from '../db/connect.ts';
import type { EncodedMove } from '../runs/move.ts';
import { monotonicMs } from './clock.ts';
import type { Appetite, Channel, Completion, Reply, Report, Settlement } from './protocol.ts';

export interface ExchangeRequest {
  workerId: number;
  channel: Channel;
  /** The lease version in the last reply. */
  version: number;
  reports: Report[];
  draining: boolean;
  appetite: Appetite;
}

/** Settles what has finished and claims what fits, in one round trip. Safe to repeat after any failure. */
export async function exchange(sql: Sql, request: ExchangeRequest): Promise<Reply> {
  const { workerId, channel, version, reports, draining } = request;
  const { processRoom, hostRoom, ...appetite } = request.appetite;
  const now = monotonicMs();
  const completed = reports.filter((report) => report.outcome === 'completed');
  const others = reports.filter((report) => report.outcome !== 'completed');
  const column = (value: (job: Completion) => number) => `{${completed.map(value).join()}}`;
  const withResults = completed.slice(0, completed.findLastIndex((job) => job.result !== 'null') + 1);
  const moves = completed.filter((job) => job.move).map((job) => job.move as EncodedMove);
  const rows = (part: keyof EncodedMove) =>
    moves.length > 0
      ? `[${moves
          .map((move) => move[part])
          .filter(Boolean)
          .join()}]`
      : null;

  const [row] = await underAdmissionLock(
    sql,
    sql<{ reply: Reply }[]>`
      select weir.exchange(
        ${workerId}, ${channel}, ${version},
        ${column((job) => job.id)}::text::bigint[],
        ${column((job) => Math.floor(now - job.startedAt))}::text::integer[],
        ${column((job) => Math.floor(now - job.endedAt))}::text::integer[],
        ${`[${withResults.map((job) => job.result).join()}]`}::text::json,
        ${others.length > 0 ? encodeSettlements(others) : null}::text::json,
        ${draining}, ${JSON.stringify({ ...appetite, process_room: processRoom, host_room: hostRoom })}::text::json,
        ${rows('move')}::text::json, ${rows('transitions')}::text::json, ${rows('branches')}::text::json
      ) as reply`,
  );
  return (row as { reply: Reply }).reply;
}

/** Writes settlements as `weir.settle_attempts` reads them, with ages in place of this host's times. */
export function encodeSettlements(settlements: Settlement[]): string {
  const now = monotonicMs();
  const age = (time?: number) => (time === undefined ? undefined : now - time);
  return JSON.stringify(
    settlements.map(({ startedAt, endedAt, ...rest }) => ({
      ...rest,
      startedAgoMs: age(startedAt),
      endedAgoMs: age(endedAt),
    })),
  );
}
