import type { JobState } from '@/lib/jobs/types.ts';
import type { Tone } from '../ui/status.tsx';

/** Each state's word and colour. */
export const stateLooks: Record<JobState, { label: string; tone: Tone }> = {
  scheduled: { label: 'Scheduled', tone: 'muted' },
  waiting: { label: 'Waiting', tone: 'muted' },
  running: { label: 'Running', tone: 'accent' },
  completed: { label: 'Completed', tone: 'good' },
  failed: { label: 'Failed', tone: 'bad' },
  cancelled: { label: 'Cancelled', tone: 'muted' },
};

/** Whether a scheduled job waits for its run to be resumed, and not for a time. */
export const isParked = ({ state, readyAt }: { state: JobState; readyAt: string }): boolean =>
  state === 'scheduled' && readyAt.startsWith('9999-12-31');
