import type { JobState, JobVerb } from '@/lib/jobs/types.ts';
import type { JobsFilter } from '../jobs/search-params.ts';
import { BulkDialog } from './bulk-dialog.tsx';

const offered: Record<JobState, Partial<Record<JobVerb, string>>> = {
  scheduled: { delete: 'Delete all', cancel: 'Cancel all', retry: 'Run all now' },
  waiting: { delete: 'Delete all', cancel: 'Cancel all' },
  running: { cancel: 'Cancel all' },
  completed: { delete: 'Delete all', retry: 'Run all again' },
  failed: { delete: 'Delete all', retry: 'Retry all' },
  cancelled: { delete: 'Delete all', retry: 'Retry all' },
};

/** What can be done to all the jobs of one state that match. */
export function BulkButtons({ filter, disabled }: { filter: JobsFilter; disabled: boolean }) {
  return Object.entries(filter.state ? offered[filter.state] : {}).map(([verb, label]) => (
    <BulkDialog key={verb} verb={verb as JobVerb} filter={filter} disabled={disabled}>
      {label}
    </BulkDialog>
  ));
}
