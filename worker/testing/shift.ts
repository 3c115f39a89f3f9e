import type { AttemptOutcome, RecordedError } from '../../lib/jobs/types.ts';
import type { Appetite, Report } from '../../lib/workers/protocol.ts';
import type { HeldJob } from '../runner/held-job.ts';

/** One run of a handler. */
export interface TestAttempt {
  id: string;
  name: string;
  outcome: AttemptOutcome;
  error: RecordedError | null;
}

/** A spell in which the test's worker may start jobs: so many, and perhaps of one name only. */
export class Shift {
  readonly attempts: TestAttempt[] = [];
  /** Claimed and not yet reported. */
  readonly held = new Set<HeldJob>();
  /** Counts every report, so that a quiet spell can be told from a busy one. */
  reports = 0;

  constructor(
    private readonly mostAttempts: number,
    private readonly only?: string,
  ) {}

  /** Narrows what the worker would take. At full weight no job is claimed ahead, so the bound is exact. */
  ration(appetite: Appetite, handlers: string[]): Appetite {
    const allowed = this.mostAttempts - this.attempts.length - this.held.size;
    const slots = Math.max(0, Math.min(appetite.slots, allowed));
    return {
      ...appetite,
      slots,
      capacity: slots,
      weights: handlers.map(() => 1),
      needs: appetite.needs.map((need, index) => (this.only && handlers[index] !== this.only ? null : need)),
    };
  }

  note(report: Report, job: HeldJob): void {
    if (!this.held.delete(job)) return;
    this.reports++;
    if (report.outcome === 'released' || report.outcome === 'prepared') return;
    const error = report.outcome === 'completed' ? null : (report.error ?? null);
    this.attempts.push({ id: String(job.id), name: job.handler.job.name, outcome: report.outcome, error });
  }
}
