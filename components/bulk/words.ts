import type { JobVerb } from '@/lib/jobs/types.ts';

/** How each action is spoken of. */
export const verbWords: Record<JobVerb, { label: string; doing: string; done: string; effect: string }> = {
  retry: {
    label: 'Retry',
    doing: 'Retrying',
    done: 'Retried',
    effect: 'Each keeps its id and its history. Budgets and limits still apply.',
  },
  cancel: {
    label: 'Cancel',
    doing: 'Cancelling',
    done: 'Cancelled',
    effect: 'Running ones are told to stop. A cancelled job can be retried later.',
  },
  delete: {
    label: 'Delete',
    doing: 'Deleting',
    done: 'Deleted',
    effect: 'Their inputs, results and attempts are removed for good.',
  },
};
