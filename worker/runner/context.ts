import type { JobContext } from '../../lib/jobs/define.ts';
import { type HeldJob, signalOf } from './held-job.ts';
import type { RunEnvironment } from './run-job.ts';

/** What a handler is given besides its input. */
export function contextOf(held: HeldJob, { weir }: RunEnvironment): JobContext {
  return {
    jobId: String(held.id),
    attempt: held.attempt,
    weir,
    get signal() {
      return signalOf(held);
    },
  };
}
