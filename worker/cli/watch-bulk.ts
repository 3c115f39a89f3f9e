import { runBulkAction } from '../../lib/bulk/drive.ts';
import { bulkOperations } from '../../lib/bulk/operations.ts';
import type { BulkRequest } from '../../lib/bulk/records.ts';
import type { BulkAction } from '../../lib/bulk/types.ts';
import { WeirError } from '../../lib/errors.ts';
import type { JobVerb } from '../../lib/jobs/types.ts';
import { jobActions } from '../../lib/jobs/verbs.ts';
import { type OperationContext, perform } from '../../lib/operations/operation.ts';
import { counted } from '../../lib/operations/wording.ts';
import { monotonicMs } from '../../lib/workers/clock.ts';
import { bulkProgress } from './output/bulk.ts';

/** A terminal's line is redrawn; a log gets a new one, so less often. */
const reportEveryMs = process.stderr.isTTY ? 100 : 2000;
const clearLine = '\r\x1b[K';

/** Sees an action by filter to its end, with progress on stderr. Ctrl-C stops it, or workers would carry it on. */
export async function watchBulk(
  context: OperationContext,
  verb: JobVerb,
  request: BulkRequest,
): Promise<{ count: number }> {
  const { isTTY } = process.stderr;
  let reportedAt = monotonicMs();
  let interrupt: (() => void) | undefined;
  const report = (action: BulkAction) => {
    if (!interrupt) {
      // It may have ended meanwhile, which is as good.
      interrupt = () => void perform(bulkOperations.stop, context, { id: action.id }).catch(() => {});
      process.once('SIGINT', interrupt);
    }
    if (monotonicMs() - reportedAt < reportEveryMs) return;
    reportedAt = monotonicMs();
    const line = `${bulkProgress(action)} ${jobActions[verb].done}`;
    process.stderr.write(isTTY ? clearLine + line : `${line}\n`);
  };

  try {
    const { status, count } = await runBulkAction(context, verb, request, report);
    if (status === 'completed') return { count };
    throw new WeirError('conflict', `Stopped with ${counted(count, 'job')} ${jobActions[verb].done}.`);
  } finally {
    if (isTTY) process.stderr.write(clearLine);
    if (interrupt) process.off('SIGINT', interrupt);
  }
}
