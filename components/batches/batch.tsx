import { clsx } from 'clsx';
import type { BatchStatus as StatusName, Batch as StoredBatch } from '@/lib/batches/types.ts';
import type { Wire } from '../data/api.ts';
import { stateLooks } from '../jobs/job-states.ts';
import { Status } from '../ui/status.tsx';

/** A batch as the API sends it. */
export type Batch = Wire<StoredBatch>;

/** Each status has the word and colour of the job state of that name. */
export const statusLabel = (status: StatusName): string => stateLooks[status].label;

/** The members that have finished or, once all have, that completed: a cancelled batch is not 100% done. */
export const countDone = ({ total, pending, completed }: Batch): number =>
  pending > 0 ? total - pending : completed;

/** Rounded down, so that it says 100% only when it is. */
export const percentDone = (batch: Batch): string =>
  `${batch.total > 0 ? Math.floor((100 * countDone(batch)) / batch.total) : 100}%`;

/** Where a batch stands, in a word. */
export function BatchStatus({ batch }: { batch: Batch }) {
  if (batch.status === 'running' && batch.cancelledAt) return <Status tone="warn">Cancelling</Status>;
  return <Status tone={stateLooks[batch.status].tone}>{statusLabel(batch.status)}</Status>;
}

/** A batch's members by how they ended. It only repeats figures that stand beside it. */
export function BatchBar({ batch, className }: { batch: Batch; className: string }) {
  const parts = [
    [batch.completed, batch.status === 'running' ? 'bg-accent' : 'bg-good'],
    [batch.failed, 'bg-bad'],
    [batch.cancelled, 'bg-line-strong'],
  ] as const;
  return (
    <div aria-hidden className={clsx('flex w-full gap-px overflow-hidden rounded-full bg-well', className)}>
      {parts.map(
        ([count, colour]) =>
          count > 0 && (
            <div
              key={colour}
              // One failure in a million still shows.
              className={clsx('min-w-1 motion-safe:transition-[width] motion-safe:duration-300', colour)}
              style={{ width: `${(count / batch.total) * 100}%` }}
            />
          ),
      )}
    </div>
  );
}
