import { doublePrecision, json, primaryKey } from 'drizzle-orm/pg-core';
import { instant, int8, weir } from '../db/schema.ts';

/** The jobs that have logged or reported progress. */
export const jobOutput = weir.table('job_output', {
  jobId: int8('job_id').primaryKey(),
  progress: doublePrecision('progress'),
  /** How many lines it has ever logged, and what those that were stored weighed. */
  lines: int8('lines').notNull(),
  weight: int8('weight').notNull(),
});

/** A job's latest log lines, in the chunks in which its workers sent them. */
export const jobLogs = weir.table(
  'job_logs',
  {
    jobId: int8('job_id').notNull(),
    /** The job's total weight with this chunk. */
    weightSoFar: int8('weight_so_far').notNull(),
    storedAt: instant('stored_at').notNull(),
    /** See `StoredLine`. */
    lines: json('lines').notNull(),
  },
  (table) => [primaryKey({ columns: [table.jobId, table.weightSoFar] })],
);
