import type { WaitingAge } from '@/lib/jobs/types.ts';
import { countOf } from '../ui/format.ts';

interface WaitingAgeNoteProps {
  of: WaitingAge | undefined;
  /** What was counted. */
  subject?: string;
}

/** Says how old a count of waiting jobs is, unless it is live. */
export function WaitingAgeNote({ of, subject = 'Waiting jobs' }: WaitingAgeNoteProps) {
  if (of?.waitingAgeMs === undefined) return null;
  return (
    <p className="text-muted text-xs tabular-nums">
      {subject} were counted {countOf(Math.ceil(of.waitingAgeMs / 1000), 'second')} ago, because thousands of
      groups have a backlog.
    </p>
  );
}
