import { api } from '../data/api.ts';
import { useChange } from '../data/use-change.ts';
import { ActionButton } from '../shell/actor.tsx';
import { Confirm } from '../shell/confirm.tsx';
import { countOf } from '../ui/format.ts';
import { useHeldUnderDialog } from '../ui/use-held.ts';
import { EditRunLimits } from './limits-dialog.tsx';
import { kindWords, type Run, runPath } from './run.ts';
import { SendMessage } from './send-message.tsx';

const verbs = {
  pause: { label: 'Pause', done: 'is paused' },
  resume: { label: 'Resume', done: 'goes on' },
  retry: { label: 'Retry', done: 'goes on from where it stopped' },
};

/** Pauses, resumes or retries a run. */
function Act({ run, verb }: { run: Run; verb: keyof typeof verbs }) {
  const change = useChange({
    run: () => api.post(runPath(run, `/${verb}`)),
    done: () => `#${run.id} ${verbs[verb].done}.`,
  });
  return (
    <ActionButton
      variant={verb === 'pause' ? 'plain' : 'primary'}
      busy={change.isPending}
      onClick={() => change.mutate()}
    >
      {verbs[verb].label}
    </ActionButton>
  );
}

function Cancel({ run }: { run: Run }) {
  const label = `Cancel ${kindWords[run.kind].noun}`;
  const started = run.budget.startedWorkflows.used;
  const compensates = run.outline?.kind === 'workflow' && run.outline.steps.some((step) => step.compensates);
  return (
    <Confirm
      label={label}
      question={`${label} #${run.id}?`}
      description={
        `Its jobs are stopped${started > 0 ? `, and so is whatever is left of the ${countOf(started, 'run')} that it started` : ''}.` +
        (compensates ? ' Completed steps are compensated, newest first.' : '')
      }
      confirm={label}
      variant="danger"
      run={() => api.post(runPath(run, '/cancel'))}
      done={`#${run.id} was told to stop.`}
    />
  );
}

/** A machine that has reached a final state has nowhere to go on to. */
function canRetry({ status, outline, step }: Run): boolean {
  const final =
    outline?.kind === 'machine' && outline.states.some((state) => state.name === step && state.final);
  return (status === 'failed' || status === 'cancelled') && !final;
}

/** What can be done with a run as it is now. */
export function RunActions({ run: latest }: { run: Run }) {
  const run = useHeldUnderDialog(latest);
  if (run.finishedAt) return canRetry(run) && <Act run={run} verb="retry" />;
  if (run.ending) return null;
  return (
    <>
      {run.begun && !run.hold && <EditRunLimits run={run} />}
      {(run.paused || !run.hold) && <Act run={run} verb={run.paused ? 'resume' : 'pause'} />}
      <Cancel run={run} />
      <SendMessage run={run} />
    </>
  );
}
