import ms from 'ms';
import type { Attempt, Job, JobSummary, RecordedError } from '../../../lib/jobs/types.ts';
import type { LogLine } from '../../../lib/logs/types.ts';
import { counted, figure } from '../../../lib/operations/wording.ts';
import { fields, sections, table } from './table.ts';
import { firstLine, indented, time } from './text.ts';

/** Such as `3 jobs`. */
export const jobCount = (count: number): string => counted(count, 'job');

/** The attempt that is running, or that completed the job, counts too. */
const attemptsOf = (job: JobSummary) =>
  `${job.spentAttempts + Number(job.state === 'running' || job.state === 'completed')} / ${job.maxAttempts}`;

/** An error in full. */
export const errorText = ({ name, message, stack }: RecordedError): string => stack ?? `${name}: ${message}`;

const logLine = ({ at, level, message, data }: LogLine) =>
  `${time(at)}  ${level.padEnd(5)}  ${message} ${JSON.stringify(data) ?? ''}`.trimEnd();

/** One line for each job. */
export function jobTable(jobs: JobSummary[]): string {
  return table(jobs, {
    id: (job) => job.id,
    state: (job) => job.state,
    name: (job) => job.name,
    queue: (job) => job.queue,
    group: (job) => job.group,
    cost: (job) => figure(job.costUnits),
    attempts: attemptsOf,
    created: (job) => time(job.createdAt),
    error: (job) => firstLine(job.lastError),
  });
}

function attemptTable(attempts: Attempt[]): string {
  return table(attempts, {
    started: (attempt) => time(attempt.startedAt),
    took: ({ startedAt, finishedAt }) => finishedAt && ms(finishedAt.getTime() - startedAt.getTime()),
    outcome: (attempt) => attempt.outcome,
    worker: (attempt) => attempt.worker,
    error: (attempt) => firstLine(attempt.error?.message),
  });
}

/** A job with its input, result, attempts and latest error. */
export function jobDetail(job: Job): string {
  const error = job.attempts.findLast((attempt) => attempt.error)?.error;
  return sections(
    fields({
      Job: job.id,
      Name: job.name,
      State: job.state,
      Progress: job.progress === null ? null : `${Math.floor(job.progress * 100)}%`,
      Cause: job.cause,
      Run: job.run && `${job.run.kind} ${job.run.name} ${job.run.id}`,
      Batch: job.batchId,
      Queue: job.queue,
      Group: job.group,
      Priority: figure(job.priority),
      Cost: figure(job.costUnits),
      'Concurrency limit': job.concurrencyLimit?.toString(),
      Tags: job.tags.join(', '),
      Attempts: attemptsOf(job),
      Created: time(job.createdAt),
      Ready: time(job.readyAt),
      Finished: time(job.finishedAt),
    }),
    indented('Input', JSON.stringify(job.input ?? null, null, 2)),
    job.result != null && indented('Result', JSON.stringify(job.result, null, 2)),
    job.attempts.length > 0 && attemptTable(job.attempts),
    error && indented('Latest error', errorText(error)),
    job.unknownOutcomes.length > 0 &&
      indented(
        'Unknown outcomes (see `weir jobs resolve`)',
        job.unknownOutcomes.map(({ key, startedAt }) => `${key}, begun ${time(startedAt)}`).join('\n'),
      ),
    job.logs.length > 0 && indented('Log', job.logs.map(logLine).join('\n')),
  );
}
