import { isFinished, type Job } from '@/lib/jobs/types.ts';
import type { Wire } from '../data/api.ts';
import { isParked, stateLooks } from '../jobs/job-states.ts';
import type { Tone } from '../ui/status.tsx';
import { outcomeLooks } from './outcomes.ts';

/** One run of a job, or the one it has yet to start. It is scheduled, then waits, then runs: four moments in order. */
export interface TimelineRow {
  number: number;
  label: string;
  tone: Tone;
  worker: string | null;
  from: number;
  readyAt: number;
  startedAt: number | null;
  to: number;
}

/** A job's life as consecutive rows, up to `now` if it has not ended. */
export function timelineRows(job: Wire<Job>, now: number): TimelineRow[] {
  const rows: TimelineRow[] = [];
  const nextFrom = () => rows.at(-1)?.to ?? Date.parse(job.createdAt);

  for (const attempt of job.attempts) {
    const from = nextFrom();
    const startedAt = Math.max(from, Date.parse(attempt.startedAt));
    rows.push({
      ...outcomeLooks[attempt.outcome],
      number: rows.length + 1,
      worker: attempt.worker,
      from,
      readyAt: Math.min(startedAt, Math.max(from, Date.parse(attempt.readyAt))),
      startedAt,
      to: Math.max(startedAt, attempt.finishedAt ? Date.parse(attempt.finishedAt) : now),
    });
  }

  const endedUnstarted = isFinished(job.state) && Date.parse(job.finishedAt ?? '') > nextFrom();
  if (job.state === 'scheduled' || job.state === 'waiting' || endedUnstarted || rows.length === 0) {
    const from = nextFrom();
    const readyAt = Math.max(from, isParked(job) ? now : Date.parse(job.readyAt));
    const to = Math.max(from, job.finishedAt ? Date.parse(job.finishedAt) : Math.max(now, readyAt));
    rows.push({
      ...stateLooks[job.state],
      number: rows.length + 1,
      worker: null,
      from,
      readyAt: Math.min(readyAt, to),
      startedAt: null,
      to,
    });
  }
  return rows;
}
