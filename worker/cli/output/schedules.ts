import { figure } from '../../../lib/operations/wording.ts';
import { mostMissed, type ScheduleStatus, type Tick } from '../../../lib/schedules/types.ts';
import { fields, table } from './table.ts';
import { time } from './text.ts';

const started = ({ jobId, runId }: Tick) => (jobId ? `job ${jobId}` : runId && `run ${runId}`);
const outcomeOf = ({ outcome, state }: Tick) => (outcome === 'failed' ? 'not started' : (state ?? outcome));

function remarkOn({ requestedBy, missed, firstMissedAt, error }: Tick): string | null {
  const remarks = [
    requestedBy && `asked for by ${requestedBy}`,
    missed > 0 &&
      `catch-up for ${figure(missed)}${missed >= mostMissed ? '+' : ''} missed since ${time(firstMissedAt)}`,
    error,
  ];
  return remarks.filter(Boolean).join('; ') || null;
}

/** One line for each schedule. */
export function scheduleTable(schedules: ScheduleStatus[]): string {
  return table(schedules, {
    schedule: ({ name }) => name,
    when: ({ description }) => description,
    zone: ({ timezone }) => timezone,
    starts: ({ target }) => target,
    next: ({ paused, overdueSince, nextRuns }) =>
      paused ? 'paused' : overdueSince ? 'overdue' : time(nextRuns[0] ?? null),
    last: ({ lastTick }) => lastTick && outcomeOf(lastTick),
    missed: ({ missedLately }) => figure(missedLately),
  });
}

/** All about one schedule. */
export function scheduleDetail(schedule: ScheduleStatus): string {
  const { lastTick } = schedule;
  return fields({
    Schedule: schedule.name,
    Cron: `${schedule.cron} (${schedule.description})`,
    Zone: schedule.timezone,
    Starts: `${schedule.kind} ${schedule.target}`,
    Overlap: schedule.overlap,
    Paused: schedule.paused ? 'yes' : 'no',
    'Paused until': time(schedule.pausedUntil),
    'Pause note': schedule.pauseNote,
    'Overdue since': time(schedule.overdueSince),
    'Next runs': schedule.nextRuns.slice(0, 3).map(time).join(', '),
    'Last tick':
      lastTick &&
      [time(lastTick.scheduledFor), started(lastTick), outcomeOf(lastTick), remarkOn(lastTick)]
        .filter(Boolean)
        .join(', '),
    'Missed in 7 days': figure(schedule.missedLately),
  });
}

/** One line for each tick. */
export function tickTable(ticks: Tick[]): string {
  return table(ticks, {
    'scheduled for': ({ scheduledFor }) => time(scheduledFor),
    started,
    outcome: outcomeOf,
    note: remarkOn,
  });
}

/** What became of a run that was asked for. */
export function runSentence(tick: Tick): string {
  if (tick.outcome === 'fired') return `Started ${started(tick)}.`;
  if (tick.outcome === 'failed') return `It could not be started: ${tick.error}`;
  return 'Asked for. It starts as soon as a worker takes it; `weir work` starts one.';
}
