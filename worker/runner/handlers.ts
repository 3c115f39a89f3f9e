import type { Config } from '../../lib/config/define.ts';
import type { AnyJob } from '../../lib/jobs/define.ts';
import { parseInput } from '../../lib/jobs/hints.ts';
import type { RecordedError } from '../../lib/jobs/types.ts';
import type { Measured } from '../../lib/pools/footprints.ts';
import { allJobs } from '../../lib/runs/catalogue.ts';

/** A job definition, with what this worker has learned about it. */
export interface Handler {
  job: AnyJob;
  recentRuntimeMs?: number;
  /** What it has run since the footprints were last stored. */
  unstored: Measured;
}

/** The input that `weir.settle_attempts` gives the job of a `failed` hook. */
interface Failure {
  jobId: string;
  input: unknown;
  error: RecordedError;
}

/** Everything a config can run, by name: its jobs, and each `failed` hook as a job named `NAME:failed`. */
export function handlersOf(config: Config): Map<string, Handler> {
  const jobs = allJobs(config).flatMap((job) => (job.failed ? [job, failedHookOf(job)] : [job]));
  return new Map(
    jobs.map((job) => [
      job.name,
      { job, unstored: { runs: 0, totalMs: 0, aloneBytes: null, sharedBytes: null } },
    ]),
  );
}

function failedHookOf(job: AnyJob): AnyJob {
  return {
    name: `${job.name}:failed`,
    queue: job.queue,
    hints: {},
    timeoutMs: job.timeoutMs,
    async run(failure, ctx) {
      const { jobId, input, error } = failure as Failure;
      await job.failed?.(await parseInput(job, input), error, { ...ctx, jobId });
    },
  };
}
