import type { Explanation, WaitReason } from '@/lib/jobs/types.ts';
import type { Tone } from '../ui/status.tsx';

const waitReasons: Record<WaitReason, { label: string; tone: Tone }> = {
  scheduled: { label: 'Scheduled', tone: 'muted' },
  queue_paused: { label: 'Queue paused', tone: 'muted' },
  group_paused: { label: 'Group paused', tone: 'muted' },
  queue_budget: { label: 'Queue budget', tone: 'warn' },
  group_budget: { label: 'Group budget', tone: 'warn' },
  concurrency_limit: { label: 'Concurrency limit', tone: 'warn' },
  rate_limit: { label: 'Rate limit', tone: 'warn' },
  run_paused: { label: 'Run paused', tone: 'muted' },
  run_over_budget: { label: 'Run over budget', tone: 'warn' },
  reserved: { label: 'Reserved', tone: 'warn' },
  exceeds_budget: { label: 'Too costly', tone: 'bad' },
  no_handler: { label: 'No handler', tone: 'bad' },
  no_worker: { label: 'No worker', tone: 'bad' },
  memory: { label: 'Memory', tone: 'warn' },
  pool_full: { label: 'Slots full', tone: 'accent' },
  next_in_line: { label: 'Next in line', tone: 'accent' },
  not_waiting: { label: 'Not waiting', tone: 'muted' },
};

/** Why a job waits, in the few words that fit a cell. */
export function describeWait({ reason, atMaximum, deferral }: Explanation): { label: string; tone: Tone } {
  if (deferral?.cause === 'never_fits') return { label: 'Too big', tone: 'bad' };
  const words = waitReasons[reason];
  return atMaximum ? { ...words, label: 'Pool at maximum' } : words;
}

/** Whether something holds the job back, as opposed to its being about to start. */
export const isHeld = (reason: WaitReason): boolean => reason !== 'next_in_line' && reason !== 'not_waiting';
