import type { Queryable } from '../db/connect.ts';
import type { UnknownOutcome } from './types.ts';

/** The at-most-once calls that stop a job, whether it made them or met their keys. */
export async function unknownOutcomes(sql: Queryable, jobId: string): Promise<UnknownOutcome[]> {
  const rows = await sql<UnknownOutcome[]>`
    select key, started_at from weir.unknown_outcomes
    where name = (select name from weir.jobs where id = ${jobId}) and ${jobId}::bigint = any (stopped_job_ids)
    order by started_at, key limit 100`;
  return [...rows];
}
