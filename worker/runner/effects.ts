import type { WorkerClient } from '../../lib/client/index.ts';
import type { Sql } from '../../lib/db/connect.ts';
import { OutputBuffer } from '../../lib/logs/buffer.ts';
import { uniqueKeyRelease } from '../../lib/once/statements.ts';
import { onlyRow } from '../../lib/operations/snapshot.ts';
import { monotonicMs } from '../../lib/workers/clock.ts';
import type { Report } from '../../lib/workers/protocol.ts';
import { log } from '../log.ts';
import type { HeldJob } from './held-job.ts';

/** What a worker keeps for the keys, logs and progress of its jobs. */
export type Effects = Awaited<ReturnType<typeof openEffects>>;

/** Sets that up for a worker that has registered. */
export async function openEffects(sql: Sql, workerId: number, { writer }: WorkerClient) {
  const [, rows] = await sql.batch([
    sql`set transaction_isolation = 'read committed'`,
    sql<{ id: string }[]>`
      insert into weir.installation default values on conflict (sole) do update set sole = true returning id`,
  ]);
  return {
    workerId,
    installationId: onlyRow(rows).id,
    writer,
    output: new OutputBuffer(sql, workerId, (error) => log.debug({ error }, "Could not store jobs' logs")),
  };
}

/** Runs an attempt between what must come before it, and what must be stored while the job is still this worker's. */
export function withEffects(
  held: HeldJob,
  effects: Effects,
  attempt: () => Promise<Report>,
): Promise<Report> {
  const run = held.hasUniqueKey ? freeKeyFirst(held, effects, attempt) : attempt();
  return run.then((report) =>
    held.endOnce || effects.output.isBehindWith(held.id) ? finishWriting(held, effects, report) : report,
  );
}

async function finishWriting(held: HeldJob, { output }: Effects, report: Report): Promise<Report> {
  // `Promise.all` rejects while other calls are under way. Their keys go with the job, and its retry would repeat them.
  await held.endOnce?.();
  if (output.isBehindWith(held.id)) await output.settled();
  // Its slot is taken until now, which claiming ahead must reckon with.
  return { ...report, endedAt: monotonicMs() };
}

/** From here on, an enqueue of the job's unique key makes a new job. */
async function freeKeyFirst(
  held: HeldJob,
  { writer }: Effects,
  attempt: () => Promise<Report>,
): Promise<Report> {
  held.checking = true;
  try {
    await writer.writeApart(uniqueKeyRelease, [held.id]);
  } catch (error) {
    log.warn({ error, jobId: held.id }, 'Could not free the unique key of a job, so it is put off');
    return { id: held.id, outcome: 'snoozed', delayMs: 1000 };
  } finally {
    held.checking = false;
  }
  return held.aborted ? { id: held.id, outcome: 'released' } : attempt();
}
