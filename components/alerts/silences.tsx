import { type ReactNode, useState } from 'react';
import { type AlertKind, alertKinds, alertRules } from '@/lib/alerts/kinds.ts';
import type { Silence } from '@/lib/alerts/types.ts';
import { api, type Wire } from '../data/api.ts';
import { useChange } from '../data/use-change.ts';
import { TermsFields, termsBody } from '../limits/terms-fields.tsx';
import { ActionButton } from '../shell/actor.tsx';
import { Button } from '../ui/button.tsx';
import { Card } from '../ui/card.tsx';
import { Dialog, DialogForm } from '../ui/dialog.tsx';
import { Field, FormError, Input, Select } from '../ui/fields.tsx';
import { formatTime, isolate } from '../ui/format.ts';
import { Notice } from '../ui/notice.tsx';

interface Target {
  kind?: AlertKind;
  subject?: string;
}

function covered({ kind, subject }: Pick<Silence, 'kind' | 'subject'>): string {
  return `${kind ? `“${alertRules[kind].label}”` : 'All'} alerts${subject ? ` about ${isolate(subject)}` : ''}`;
}

const lasting = ({ until }: Wire<Silence>) => (until ? `until ${formatTime(until)}` : 'until this is lifted');

function SilenceForm({ onDone, ...target }: Target & { onDone: () => void }) {
  const [kind, setKind] = useState<AlertKind | ''>(target.kind ?? '');
  const [typed, setTyped] = useState(target.subject ?? '');
  const [terms, setTerms] = useState({ lasts: '60', note: '' });
  const noun = kind ? alertRules[kind].subject : 'subject';
  // A name may really begin or end with a space, so only one that was typed here is trimmed.
  const subject = (noun && (typed === target.subject ? typed : typed.trim())) || null;
  const silence = useChange({
    run: () =>
      api.post<Silence>('/alerts/silences', {
        kind: kind || null,
        subject,
        all: !kind && !subject,
        ...termsBody(terms),
      }),
    done: (added) => `${covered(added)} are silenced ${lasting(added)}.`,
    onError: () => {},
  });
  return (
    <DialogForm
      onSubmit={() => silence.mutate(undefined, { onSuccess: onDone })}
      action={
        <Button type="submit" variant="primary" busy={silence.isPending}>
          {kind || subject ? 'Silence' : 'Silence everything'}
        </Button>
      }
    >
      <div className="grid gap-3 sm:grid-cols-2">
        <Field label="Kind">
          {(id) => (
            <Select id={id} value={kind} onChange={(event) => setKind(event.target.value as AlertKind)}>
              <option value="">Any</option>
              {alertKinds.map((each) => (
                <option key={each} value={each}>
                  {alertRules[each].label}
                </option>
              ))}
            </Select>
          )}
        </Field>
        {noun && (
          <Field label="Only about">
            {(id) => (
              <Input
                id={id}
                dir="auto"
                autoComplete="off"
                placeholder={`Any ${noun}`}
                value={typed}
                onChange={(event) => setTyped(event.target.value)}
              />
            )}
          </Field>
        )}
      </div>
      <TermsFields terms={terms} onChange={setTerms} openEnded="Until lifted" />
      {silence.error && <FormError>{silence.error.message}</FormError>}
    </DialogForm>
  );
}

/** Silences alerts, starting from those of a kind and subject. */
export function SilenceDialog({ trigger, ...target }: Target & { trigger: ReactNode }) {
  return (
    <Dialog
      trigger={trigger}
      title="Silence alerts"
      description="They are still shown here, but nobody is sent them. Any that are open when the silence ends are sent then."
    >
      {(close) => <SilenceForm {...target} onDone={close} />}
    </Dialog>
  );
}

function SilenceNotice({ silence }: { silence: Wire<Silence> }) {
  const lift = useChange({
    run: () => api.delete(`/alerts/silences/${silence.id}`),
    done: () => 'Lifted the silence.',
  });
  return (
    <Notice
      tone="muted"
      label="Silenced"
      actions={
        <ActionButton
          aria-label={`Lift: ${covered(silence)}`}
          busy={lift.isPending}
          onClick={() => lift.mutate()}
        >
          Lift
        </ActionButton>
      }
    >
      <b>{covered(silence)}</b> are not sent {lasting(silence)}.{' '}
      <span className="text-muted">
        <bdi>{silence.createdBy}</bdi>
        {silence.note && ': '}
        <bdi>{silence.note}</bdi>
      </span>
    </Notice>
  );
}

/** The silences in force, if there are any. */
export function Silences({ silences }: { silences: Wire<Silence>[] }) {
  if (silences.length === 0) return null;
  return (
    <Card label="Silences" className="divide-y">
      {silences.map((silence) => (
        <SilenceNotice key={silence.id} silence={silence} />
      ))}
    </Card>
  );
}
