import { api } from '../data/api.ts';
import { batchPath } from '../data/paths.ts';
import { Confirm } from '../shell/confirm.tsx';
import { countOf, formatNumber } from '../ui/format.ts';
import { useHeldUnderDialog } from '../ui/use-held.ts';
import type { Batch } from './batch.tsx';

/** Cancels what is left of a batch, or retries what did not complete, after saying how many jobs that is. */
export function BatchActions({ batch }: { batch: Batch }) {
  const { id, pending, failed, cancelled, cancelledAt } = useHeldUnderDialog(batch);
  const resumes = cancelled > 0 && pending === 0;
  const retried = failed + (resumes ? cancelled : 0);
  return (
    <>
      {pending > 0 && (
        <Confirm
          label="Cancel batch"
          question={`Cancel batch #${id}?`}
          description="Jobs that have not started are cancelled, and running ones are told to stop. You can run them later."
          confirm={`Cancel ${countOf(pending, 'job')}`}
          variant="danger"
          run={() => api.post(batchPath(id, '/cancel'))}
          done={`Batch #${id} is cancelled.`}
        />
      )}
      {failed > 0 && !(cancelledAt && pending > 0) && (
        <Confirm
          label={`Retry ${formatNumber(failed)} failed`}
          question={`Retry the failed jobs of batch #${id}?`}
          description="Each gets a fresh set of attempts and keeps its id. Jobs that completed do not run again."
          confirm={`Retry ${countOf(failed, 'job')}`}
          variant="primary"
          run={() => api.post(batchPath(id, '/retry'))}
          done="The failed jobs are back in their queue."
        />
      )}
      {resumes && (
        <Confirm
          label="Run the rest"
          question={`Run the rest of batch #${id}?`}
          description="Every job that was cancelled or failed is due at once, with a fresh set of attempts."
          confirm={`Run ${countOf(retried, 'job')}`}
          variant={failed > 0 ? 'plain' : 'primary'}
          run={() => api.post(batchPath(id, '/retry'), { cancelled: true })}
          done={`Batch #${id} is running again.`}
        />
      )}
    </>
  );
}
