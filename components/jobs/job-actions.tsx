import { useRouter } from 'next/navigation';
import type { JobSummary } from '@/lib/jobs/types.ts';
import { api, type Wire } from '../data/api.ts';
import { jobPath, jobsPath } from '../data/paths.ts';
import { useChange } from '../data/use-change.ts';
import { ActionButton } from '../shell/actor.tsx';
import { Button, type ButtonProps } from '../ui/button.tsx';
import { Dialog, DialogForm } from '../ui/dialog.tsx';

interface JobProps {
  job: Wire<JobSummary>;
}

/** Gives a finished job fresh attempts, or makes a scheduled one wait no longer. */
export function RetryJob({ job, ...button }: JobProps & ButtonProps) {
  const retry = useChange({
    run: () => api.post(`${jobPath(job.id)}/retry`),
    done: () => `Job #${job.id} is back in its queue.`,
  });
  const label = { scheduled: 'Run now', completed: 'Run again' }[job.state as string] ?? 'Retry';
  return (
    <ActionButton
      aria-label={`${label} #${job.id}`}
      busy={retry.isPending}
      onClick={() => retry.mutate()}
      {...button}
    >
      {label}
    </ActionButton>
  );
}

/** Cancels a job that has not finished. */
export function CancelJob({ job }: JobProps) {
  const cancel = useChange({
    run: () => api.post(`${jobPath(job.id)}/cancel`),
    done: () => `Job #${job.id} ${job.state === 'running' ? 'was told to stop' : 'is cancelled'}.`,
  });
  return (
    <ActionButton busy={cancel.isPending} onClick={() => cancel.mutate()}>
      Cancel job
    </ActionButton>
  );
}

/** Deletes a job after asking, then leaves its page; `onLeaving` says when to stop asking about it. */
export function DeleteJob({ job, onLeaving }: JobProps & { onLeaving: (leaving: boolean) => void }) {
  const router = useRouter();
  const remove = useChange({
    run: () => {
      onLeaving(true);
      return api.delete(jobPath(job.id));
    },
    done: () => `Job #${job.id} is deleted.`,
  });
  return (
    <Dialog
      trigger={<ActionButton adminOnly>Delete</ActionButton>}
      title={`Delete job #${job.id}?`}
      description="Its input, result and attempts are removed for good."
    >
      {() => (
        <DialogForm
          dismiss="Not now"
          onSubmit={() =>
            remove.mutate(undefined, {
              onSuccess: () => router.replace(jobsPath({ state: job.state })),
              onError: () => onLeaving(false),
            })
          }
          action={
            <Button type="submit" variant="danger" busy={remove.isPending}>
              Delete job
            </Button>
          }
        />
      )}
    </Dialog>
  );
}
