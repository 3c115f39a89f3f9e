import type { Queryable } from '../db/connect.ts';
import { type JobOutput, logLimit, type StoredLine } from './types.ts';

interface Row {
  progress: number | null;
  logged: number;
  storedAt: Date | null;
  lines: StoredLine[] | null;
}

/** A job's progress and its latest log lines. */
export async function readJobOutput(sql: Queryable, jobId: string): Promise<JobOutput> {
  const chunks = await sql<Row[]>`
    select progress, output.lines::float8 as logged, stored_at, chunk.lines
    from weir.job_output output left join weir.job_logs chunk using (job_id)
    where job_id = ${jobId} order by weight_so_far`;
  const logs = chunks
    .flatMap(({ storedAt, lines }) =>
      (lines ?? []).map(({ agoMs, ...line }) => ({ at: new Date(Number(storedAt) - agoMs), ...line })),
    )
    .slice(-logLimit.lines);
  return { progress: chunks[0]?.progress ?? null, logs, droppedLogs: (chunks[0]?.logged ?? 0) - logs.length };
}
