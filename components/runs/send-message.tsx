import type { StateOutline, StepOutline } from '@/lib/runs/types.ts';
import { api } from '../data/api.ts';
import { ActionButton } from '../shell/actor.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { isolate } from '../ui/format.ts';
import { NamedJsonForm } from './named-json-form.tsx';
import { type Run, runPath } from './run.ts';

const either = new Intl.ListFormat('en', { type: 'disjunction' });

/** What a run can be sent: the names that it expects now, all that it knows, and what each would do. */
interface Messages {
  expected: string[];
  known: string[];
  effect: (name: string) => string;
}

function signalsOf(steps: StepOutline[], current: string | null): Messages {
  const known = steps.filter(({ kind }) => kind === 'waitForSignal').map(({ name }) => name);
  return {
    expected: known.filter((name) => name === current),
    known,
    effect: (name) =>
      name === current ? 'The run is waiting for it.' : 'The run keeps it until it reaches that step.',
  };
}

function eventsOf(states: StateOutline[], current: string | null): Messages {
  const accepted = states.find(({ name }) => name === current)?.on ?? [];
  return {
    expected: accepted.map(({ event }) => event),
    known: states.flatMap(({ on }) => on.map(({ event }) => event)),
    effect(name) {
      const ways = accepted.filter(({ event }) => event === name);
      if (ways.length === 0) return 'The current state does not accept it, and would record it as rejected.';
      const targets = either.format(new Set(ways.map(({ to }) => isolate(to))));
      return `It leads to ${targets}${ways.some(({ guarded }) => guarded) ? ', as the guards decide' : ''}.`;
    },
  };
}

/** Sends a workflow a signal, or a machine an event. It is not there if the definition has none. */
export function SendMessage({ run }: { run: Run }) {
  const { outline, step } = run;
  if (!outline) return null;
  const isWorkflow = outline.kind === 'workflow';
  const { expected, known, effect } = isWorkflow
    ? signalsOf(outline.steps, step)
    : eventsOf(outline.states, step);
  if (known.length === 0) return null;
  const title = isWorkflow ? 'Send a signal' : 'Send an event';
  const awaited = run.status === 'waiting' && expected.length > 0;
  return (
    <Dialog
      trigger={<ActionButton variant={awaited ? 'primary' : 'plain'}>{title}</ActionButton>}
      title={title}
      description={
        isWorkflow
          ? 'Each signal is used once.'
          : 'Events are applied in order, after any entry action that is under way.'
      }
    >
      {(close) => (
        <NamedJsonForm
          labels={{ name: isWorkflow ? 'Signal' : 'Event', json: 'Payload', action: 'Send' }}
          names={[...new Set(known)]}
          first={expected[0]}
          remark={effect}
          send={(name, payload) =>
            isWorkflow
              ? api.post(runPath(run, '/signal'), { name, payload })
              : api.post(runPath(run, '/send'), { event: name, payload })
          }
          done={(name) => `Sent ${isolate(name)} to #${run.id}.`}
          onDone={close}
        />
      )}
    </Dialog>
  );
}
