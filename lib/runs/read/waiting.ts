import { counted, figure, roughly } from '../../operations/wording.ts';
import type { StateOutline, StepOutline } from '../types.ts';
import type { RunDetail } from './types.ts';

type Facts = Omit<RunDetail, 'waitingFor'>;

/** Made when it is needed: loading a locale takes 7 MB, which every worker would pay on import. */
const either = (names: string[]) => new Intl.ListFormat('en', { type: 'disjunction' }).format(names);

/** What a run waits for, in a sentence; `now` is the database's time. */
export function describeWait(run: Facts, now: Date): string | null {
  const { outline, step } = run;
  if (run.finishedAt) return null;
  if (run.hold) return run.hold.message;
  if (run.paused)
    return 'It is paused. Jobs that were running finish, and nothing new starts until it is resumed.';
  if (run.missing !== null) {
    const noun = run.kind === 'workflow' ? 'step' : 'state';
    return `It needs the ${noun} "${run.missing}", which the deployed "${run.name}" does not have. Deploy a release that has it, or cancel the run.`;
  }
  if (run.ending)
    return `It ends as ${run.ending} once its jobs have stopped and its compensations have run.`;
  if (!outline)
    return `No worker has loaded a ${run.kind} named "${run.name}". Add it to the config, or cancel the run.`;
  if (!run.begun) return 'It waits for a worker to begin it.';

  const timeLeft = run.wakeAt && roughly(run.wakeAt.getTime() - now.getTime());
  const isCurrent = ({ name }: { name: string }) => name === step;
  const sentence =
    outline.kind === 'workflow'
      ? inStep(run, outline.steps.find(isCurrent), timeLeft)
      : inState(run, outline.states.find(isCurrent), timeLeft);
  return sentence ?? 'It waits for a worker to move it on.';
}

function inStep({ needed, done }: Facts, step: StepOutline | undefined, timeLeft: string | null) {
  if (!step) return;
  const name = `"${step.name}"`;
  if (step.kind === 'sleep' && timeLeft) return `It sleeps in ${name} for another ${timeLeft}.`;
  if (step.kind === 'waitForSignal') {
    const otherwise = step.to === undefined ? 'fails' : `goes to "${step.to}"`;
    return `It waits for the signal ${name}${timeLeft ? `, and ${otherwise} in ${timeLeft} without it` : ''}.`;
  }
  if (done >= needed) return;
  if (step.kind === 'step') return `It waits for the job of ${name}.`;
  const noun = step.kind === 'startWorkflows' ? 'run' : 'job';
  return `It waits for ${counted(needed, noun)} of ${name}, of which ${figure(done)} ${done === 1 ? 'has' : 'have'} completed.`;
}

function inState({ status, done, needed }: Facts, state: StateOutline | undefined, timeLeft: string | null) {
  if (!state) return;
  if (status === 'running')
    return done < needed ? `It waits for the entry action of "${state.name}".` : undefined;
  const events = [...new Set(state.on.map(({ event }) => `"${event}"`))];
  const timer = state.after && timeLeft && `goes to "${state.after.to}" in ${timeLeft}`;
  if (events.length === 0)
    return timer ? `It ${timer}.` : `"${state.name}" accepts no event and has no timer.`;
  return `It waits for the event ${either(events)}${timer ? `, and otherwise ${timer}` : ''}.`;
}
