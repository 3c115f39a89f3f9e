import { api } from '../data/api.ts';
import { batchPath } from '../data/paths.ts';
import { useChange } from '../data/use-change.ts';
import { ActionButton } from '../shell/actor.tsx';
import { Button } from '../ui/button.tsx';
import { Dialog, DialogForm } from '../ui/dialog.tsx';
import { countOf, formatNumber } from '../ui/format.ts';
import { useHeldUnderDialog } from '../ui/use-held.ts';
import type { Batch } from './batch.tsx';

interface BatchActionProps {
  label: string;
  question: string;
  description: string;
  confirm: string;
  variant: 'plain' | 'primary' | 'danger';
  run: () => Promise<unknown>;
  done: string;
}

function BatchAction({ label, question, description, confirm, variant, run, done }: BatchActionProps) {
  const change = useChange({ run, done: () => done });
  return (
    <Dialog
      trigger={<ActionButton variant={variant === 'danger' ? 'plain' : variant}>{label}</ActionButton>}
      title={question}
      description={description}
    >
      {(close) => (
        <DialogForm
          dismiss="Not now"
          onSubmit={() => change.mutate(undefined, { onSuccess: close })}
          action={
            <Button type="submit" variant={variant === 'plain' ? 'primary' : variant} busy={change.isPending}>
              {confirm}
            </Button>
          }
        />
      )}
    </Dialog>
  );
}

/** Cancels what is left of a batch, or retries what did not complete, after saying how many jobs that is. */
export function BatchActions({ batch }: { batch: Batch }) {
  const { id, pending, failed, cancelled, cancelledAt } = useHeldUnderDialog(batch);
  const resumes = cancelled > 0 && pending === 0;
  const retried = failed + (resumes ? cancelled : 0);
  return (
    <>
      {pending > 0 && (
        <BatchAction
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
        <BatchAction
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
        <BatchAction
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
