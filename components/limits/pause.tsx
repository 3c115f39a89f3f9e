import { useState } from 'react';
import type { LimitedStatus } from '@/lib/limits/types.ts';
import { api, type Wire } from '../data/api.ts';
import { namedPath } from '../data/paths.ts';
import { useChange } from '../data/use-change.ts';
import { ActionButton } from '../shell/actor.tsx';
import { Button, type ButtonProps } from '../ui/button.tsx';
import { Dialog, DialogForm } from '../ui/dialog.tsx';
import { formatTime, isolate } from '../ui/format.ts';
import type { Subject } from './subject.ts';
import { TermsFields, termsBody } from './terms-fields.tsx';

/** A queue, a group or a schedule. */
interface Pausable {
  scope: Subject['scope'] | 'schedule';
  status: PauseState;
}

type PauseState = Wire<Pick<LimitedStatus, 'name' | 'paused' | 'pausedUntil' | 'pauseNote'>>;

function pausedSentence({ name, pausedUntil }: PauseState): string {
  return `Paused ${isolate(name)}${pausedUntil ? ` until ${formatTime(pausedUntil)}` : ''}. Running jobs will finish.`;
}

function resumedSentence({ name, paused }: PauseState): string {
  return paused
    ? `${isolate(name)} is still paused by a pattern that covers it.`
    : `Resumed ${isolate(name)}.`;
}

/** Pauses or resumes in one press. */
export function PauseToggle({ scope, status, ...button }: Pausable & ButtonProps) {
  const { name, paused } = status;
  const toggle = useChange({
    run: async (verb: 'pause' | 'resume') => {
      const after = await api.post<LimitedStatus>(namedPath(`${scope}s`, name, `/${verb}`));
      return verb === 'pause' ? pausedSentence(after) : resumedSentence(after);
    },
    done: (sentence) => sentence,
  });
  const label = paused ? 'Resume' : 'Pause';
  return (
    <ActionButton
      aria-label={`${label} ${name}`}
      busy={toggle.isPending}
      // The second click of a double click would undo the first.
      onClick={(event) => event.detail < 2 && toggle.mutate(paused ? 'resume' : 'pause')}
      {...button}
    >
      {label}
    </ActionButton>
  );
}

function PauseForm({ scope, status, onDone }: Pausable & { onDone: () => void }) {
  const [terms, setTerms] = useState({ lasts: '60', note: status.pauseNote ?? '' });
  const pause = useChange({
    run: () => api.post<LimitedStatus>(namedPath(`${scope}s`, status.name, '/pause'), termsBody(terms)),
    done: pausedSentence,
  });
  return (
    <DialogForm
      onSubmit={() => pause.mutate(undefined, { onSuccess: onDone })}
      action={
        <Button type="submit" variant="primary" busy={pause.isPending}>
          Pause
        </Button>
      }
    >
      <TermsFields terms={terms} onChange={setTerms} openEnded="Until resumed" />
    </DialogForm>
  );
}

/** Pauses with an expiry and a note. */
export function PauseFor({ scope, status }: Pausable) {
  return (
    <Dialog
      trigger={<ActionButton>Pause for…</ActionButton>}
      title={`Pause ${scope} ${isolate(status.name)}`}
      description={
        scope === 'schedule'
          ? 'Ticks that pass meanwhile are not made up for. What it has started goes on.'
          : 'Running jobs finish. Waiting ones keep their place and spend no attempt.'
      }
    >
      {(close) => <PauseForm scope={scope} status={status} onDone={close} />}
    </Dialog>
  );
}
