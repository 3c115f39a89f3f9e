import type { Batch } from '../../../lib/batches/types.ts';
import { figure } from '../../../lib/operations/wording.ts';
import { fields, sections, table } from './table.ts';
import { time } from './text.ts';

const percentDone = (batch: Batch) => `${Math.floor(batch.progress * 100)}%`;

/** One line for each batch. */
export function batchTable(batches: Batch[]): string {
  return table(batches, {
    id: (batch) => batch.id,
    status: (batch) => batch.status,
    name: (batch) => batch.name,
    job: (batch) => batch.jobName,
    progress: percentDone,
    total: (batch) => figure(batch.total),
    failed: (batch) => figure(batch.failed),
    created: (batch) => time(batch.createdAt),
  });
}

/** A batch with its counts and completion jobs. */
export function batchDetail(batch: Batch): string {
  return sections(
    fields({
      Batch: batch.id,
      Name: batch.name,
      Job: batch.jobName,
      Status: batch.status === 'running' && batch.cancelledAt ? 'cancelling' : batch.status,
      Progress: `${percentDone(batch)} of ${figure(batch.total)}`,
      Pending: figure(batch.pending),
      Completed: figure(batch.completed),
      Failed: figure(batch.failed),
      Cancelled: figure(batch.cancelled),
      Created: time(batch.createdAt),
      Finished: time(batch.finishedAt),
    }),
    batch.completionJobs.length > 0 &&
      table(batch.completionJobs, {
        when: (job) => job.event,
        name: (job) => job.name,
        job: (job) => job.jobId,
      }),
  );
}
