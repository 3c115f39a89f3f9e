import ms from 'ms';
import type { WaitingAge } from '../../../lib/jobs/types.ts';
import { describeRate } from '../../../lib/limits/rate.ts';
import type { Scope } from '../../../lib/limits/types.ts';
import { figure } from '../../../lib/operations/wording.ts';
import type { GroupStatus, QueueStatus } from '../../../lib/overview/types.ts';
import { setting, usage } from './settings.ts';
import { type Columns, fields, table } from './table.ts';
import { time } from './text.ts';

/** A group's status, with the extra fields if it is a queue's. */
export type AnyStatus = GroupStatus & Partial<QueueStatus>;

const rounded = (value: number | undefined) => (value === undefined ? null : figure(Math.round(value)));
const span = (milliseconds: number | null | undefined) =>
  milliseconds == null ? null : ms(Math.round(milliseconds));
const clearing = ({ clearsInMs }: AnyStatus) =>
  clearsInMs === 'not_clearing' ? 'not clearing' : span(clearsInMs);

const rateUsage = ({ rateLimit, rateInUse }: AnyStatus) =>
  rateLimit && `${figure(rateInUse)} / ${describeRate(rateLimit)}`;

const queueColumns: Columns<AnyStatus> = {
  scheduled: (queue) => rounded(queue.scheduled),
  failed: (queue) => rounded(queue.failed),
  'per min': (queue) => rounded(queue.perMinute),
  'clears in': clearing,
};

/** A count of waiting jobs, with its age unless it is live. */
export function waitingFigure(waiting: number, { waitingAgeMs }: WaitingAge): string {
  return figure(waiting) + (waitingAgeMs === undefined ? '' : ` (${Math.ceil(waitingAgeMs / 1000)} s ago)`);
}

/** One line for each queue or group. */
export function limitTable(scope: Scope, statuses: AnyStatus[]): string {
  return table(statuses, {
    [scope]: (status: AnyStatus) => status.name,
    waiting: (status) => waitingFigure(status.waiting, status),
    running: (status) => usage(status.running, status.concurrencyLimit),
    cost: (status) => usage(status.costInUse, status.costBudget),
    ...(statuses.some(({ rateLimit }) => rateLimit) && { rate: rateUsage }),
    oldest: (status) => span(status.oldestWaitMs),
    ...(scope === 'queue' && queueColumns),
    'held by': (status) => (status.paused ? 'paused' : status.heldBackBy?.reason),
  });
}

/** A queue's or group's limits, where they come from, and its use of them. */
export function limitDetail(scope: Scope, status: AnyStatus): string {
  return fields({
    [scope === 'queue' ? 'Queue' : 'Group']: status.name,
    Paused: status.paused ? 'yes' : 'no',
    'Paused until': time(status.pausedUntil),
    'Pause note': status.pauseNote,
    'Cost budget': setting(status, 'costBudget', 'none'),
    'Concurrency limit': setting(status, 'concurrencyLimit', 'none'),
    'Rate limit': setting(
      {
        ...status,
        rateLimit: describeRate(status.rateLimit),
        defaults: { rateLimit: describeRate(status.defaults.rateLimit) },
      },
      'rateLimit',
    ),
    'Override until': time(status.overrideUntil),
    'Override note': status.overrideNote,
    Pattern: status.pattern,
    'Cost in use': figure(status.costInUse),
    'Rate in use': status.rateLimit && figure(status.rateInUse),
    Running: figure(status.running),
    Waiting: waitingFigure(status.waiting, status),
    Scheduled: rounded(status.scheduled),
    Failed: rounded(status.failed),
    'Oldest wait': span(status.oldestWaitMs),
    'Clears in': clearing(status),
    'Held back by': status.heldBackBy?.message,
    Version: String(status.version),
  });
}
