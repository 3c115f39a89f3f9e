import type { ScheduleStatus } from '@/lib/schedules/types.ts';
import type { Wire } from '../data/api.ts';
import { jobPath, workflowPath } from '../data/paths.ts';
import { Note } from '../limits/override-notice.tsx';
import { ButtonLink } from '../ui/button.tsx';
import { Card } from '../ui/card.tsx';
import { countOf, formatTime } from '../ui/format.ts';
import { Notice } from '../ui/notice.tsx';
import { Code } from '../ui/states.tsx';
import { RelativeTime } from '../ui/time.tsx';
import { formatInZone } from './ticks.tsx';

interface Props {
  schedule: Wire<ScheduleStatus>;
}

function Standing({ schedule }: Props) {
  const { paused, pausedUntil, pauseNote, overdueSince, timezone, lastTick, kind } = schedule;
  if (paused) {
    return (
      <Notice tone="muted" label="Paused">
        Its ticks pass until {pausedUntil ? <b>{formatTime(pausedUntil)}</b> : 'it is resumed'}, and are not
        made up for.
        <Note text={pauseNote} />
      </Notice>
    );
  }
  if (overdueSince) {
    return (
      <Notice tone="bad" label="Overdue">
        No worker has fired the tick of <b>{formatInZone(overdueSince, timezone)}</b>. Start one with{' '}
        <Code>weir work</Code>, and it makes one catch-up run.
      </Notice>
    );
  }
  if (!lastTick) {
    return (
      <Notice tone="muted" label="New">
        Its first tick has not come yet.
      </Notice>
    );
  }
  const { outcome, state, error, jobId, runId, recordedAt } = lastTick;
  const when = <RelativeTime at={recordedAt} />;
  if (outcome === 'failed') {
    return (
      <Notice tone="bad" label="Not started">
        Its last run, {when}, had no usable input:{' '}
        <Code>
          <bdi>{error}</bdi>
        </Code>{' '}
        <span className="text-muted">Fix that, then run it now.</span>
      </Notice>
    );
  }
  if (outcome === 'skipped') {
    return (
      <Notice tone="warn" label="Skipped">
        Its last tick, {when}, found an earlier run unfinished. It fires again once that has ended.
      </Notice>
    );
  }
  if (outcome === 'requested') {
    return (
      <Notice tone="warn" label="Asked for">
        A run was asked for {when}, and starts as soon as a worker takes it.
      </Notice>
    );
  }
  const path = jobId ? jobPath(jobId) : workflowPath(runId ?? '');
  const noun = kind === 'job' ? 'job' : 'run';
  const open = state && <ButtonLink href={path}>Open {noun}</ButtonLink>;
  return state === 'failed' ? (
    <Notice tone="bad" label="Failed" actions={open}>
      It fired {when}, and the {noun} failed.
    </Notice>
  ) : (
    <Notice tone="good" label="Fired" actions={open}>
      It last fired {when}.
    </Notice>
  );
}

/** Whether a schedule fired, and what to do if it did not. */
export function ScheduleNotices({ schedule }: Props) {
  return (
    <Card label="Status" className="divide-y">
      <Standing schedule={schedule} />
      {schedule.missedLately > 0 && (
        <Notice tone="warn" label="Missed">
          <b>{countOf(schedule.missedLately, 'tick')}</b> passed with no worker in the last 7 days. Each gap
          got one catch-up run.
        </Notice>
      )}
    </Card>
  );
}
