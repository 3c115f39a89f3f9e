import type { ReactNode } from 'react';
import { BulkDialog } from '../bulk/bulk-dialog.tsx';
import type { ButtonProps } from '../ui/button.tsx';
import type { JobsFilter } from './search-params.ts';

/** Retries the failed jobs that match, or a sample of them, after showing how many that is. */
export function RetryFailed({
  filter,
  ...button
}: { filter: JobsFilter; subject?: ReactNode; sampled?: boolean } & ButtonProps) {
  return <BulkDialog verb="retry" filter={{ ...filter, state: 'failed' }} {...button} />;
}
