import type { BulkAction } from '../../../lib/bulk/types.ts';
import { figure } from '../../../lib/operations/wording.ts';
import { table } from './table.ts';
import { time } from './text.ts';

/** Such as `12,000 of 48,000 (25%)`. */
export function bulkProgress({ count, total, status }: BulkAction): string {
  if (!total || count > total || status === 'completed') return figure(count);
  return `${figure(count)} of ${figure(total)} (${Math.floor((100 * count) / total)}%)`;
}

/** One line for each bulk action. */
export function bulkTable(actions: BulkAction[]): string {
  return table(actions, {
    id: (action) => action.id,
    action: (action) => action.verb,
    status: (action) =>
      action.status === 'running' && action.error ? `stalled: ${action.error}` : action.status,
    jobs: bulkProgress,
    started: (action) => time(action.createdAt),
    by: (action) => action.actor,
    of: (action) => action.description,
  });
}
