import { useState } from 'react';
import { type AlertKind, alertRules } from '@/lib/alerts/kinds.ts';
import type { Threshold } from '@/lib/alerts/types.ts';
import { api, hasStatus } from '../data/api.ts';
import { useChange } from '../data/use-change.ts';
import { ActionButton } from '../shell/actor.tsx';
import { Button } from '../ui/button.tsx';
import { Card } from '../ui/card.tsx';
import { Dialog, DialogForm } from '../ui/dialog.tsx';
import { Field, FormError, Input, Select } from '../ui/fields.tsx';
import { formatNumber, isolate } from '../ui/format.ts';
import { NumberField } from '../ui/number-field.tsx';
import { readWholeNumber } from '../ui/read-number.ts';
import { type Column, Table } from '../ui/table.tsx';

const spans = { d: 86_400_000, h: 3_600_000, min: 60_000, s: 1000, ms: 1 };
type Span = keyof typeof spans;

/** The largest unit that holds a length of time exactly. */
const spanOf = (ms: number): Span =>
  ms === 0 ? 'min' : ((Object.keys(spans) as Span[]).find((span) => ms % spans[span] === 0) ?? 'ms');

const format = (unit: Threshold['unit'], value: number) =>
  unit === 'count'
    ? formatNumber(value)
    : value === 0
      ? 'At once'
      : `${formatNumber(value / spans[spanOf(value)])} ${spanOf(value)}`;

const meanings: Record<AlertKind, string> = {
  no_worker: 'How long jobs have had no worker that can run them',
  failed_jobs: 'How many jobs of one name failed for good in 15 minutes',
  failed_runs: 'How many runs of one name failed in 15 minutes',
  never_fits: 'How long a job has been too big for its budget, rate or memory',
  over_budget: 'How long a run has been held by a limit',
  missed_schedule: 'How late a schedule’s tick is',
  stalled_task: 'How overdue a maintenance task is',
  old_transaction: 'How long a transaction has been open',
  long_wait: 'How long a queue’s oldest job has waited, unless it is paused',
};

function ThresholdForm({ threshold: latest, onDone }: { threshold: Threshold; onDone: () => void }) {
  // The form keeps the version that it opened on, so that someone else's edit is a conflict.
  const [threshold, setThreshold] = useState(latest);
  const { kind, unit, value, version } = threshold;
  const [span, setSpan] = useState(spanOf(value));
  const [text, setText] = useState(String(unit === 'count' ? value : value / spans[span]));
  const [only, setOnly] = useState('');
  const reading = readWholeNumber('The threshold', text);
  const problem =
    reading.problem ??
    (unit === 'count' && reading.value === 0 ? 'The threshold must be at least 1.' : undefined);
  const typed = (reading.value ?? 0) * (unit === 'count' ? 1 : spans[span]);
  const subject = threshold.subject ?? (only.trim() || null);
  const path = `/alerts/thresholds/${kind}`;
  const target = { subject, ifVersion: subject === threshold.subject ? version : undefined };
  const save = useChange({
    run: (reset: boolean) =>
      reset
        ? api.post<Threshold>(`${path}/reset`, { subject: threshold.subject, ifVersion: version })
        : api.patch<Threshold>(path, { ...target, value: typed }),
    done: (saved) =>
      `${alertRules[kind].label}${saved.subject ? ` for ${isolate(saved.subject)}` : ''}: ${format(unit, saved.value)}.`,
    // Once the conflict has been shown, saving again goes ahead.
    onError: (error) => hasStatus(error, 409) && setThreshold(latest),
  });
  const submit = (reset: boolean) => save.mutate(reset, { onSuccess: onDone });
  const noun = alertRules[kind].subject;
  return (
    <DialogForm
      onSubmit={() => problem || submit(false)}
      secondary={
        threshold.overridden && (
          <Button variant="quiet" onClick={() => submit(true)}>
            {threshold.subject ? 'Remove' : 'Reset to default'}
          </Button>
        )
      }
      action={
        <Button type="submit" variant="primary" busy={save.isPending}>
          Save
        </Button>
      }
    >
      <NumberField
        label="Threshold"
        text={text}
        onChange={setText}
        defaultText={format(unit, threshold.default)}
        problem={problem}
        beside={
          unit === 'ms' && (
            <Select aria-label="Unit" value={span} onChange={(event) => setSpan(event.target.value as Span)}>
              {Object.keys(spans).map((each) => (
                <option key={each}>{each}</option>
              ))}
            </Select>
          )
        }
      >
        {typed === value ? 'Unchanged.' : `Alerts will open ${typed > value ? 'later' : 'sooner'} than now.`}
      </NumberField>
      {noun && !threshold.subject && (
        <Field label="Only for">
          {(id) => (
            <Input
              id={id}
              dir="auto"
              autoComplete="off"
              placeholder={`Every ${noun}`}
              value={only}
              onChange={(event) => setOnly(event.target.value)}
            />
          )}
        </Field>
      )}
      {save.error && <FormError>{save.error.message}</FormError>}
    </DialogForm>
  );
}

const titleOf = ({ kind, subject }: Threshold) =>
  `${alertRules[kind].label}${subject ? ` for ${isolate(subject)}` : ''}`;

const columns: Column<Threshold>[] = [
  {
    header: 'Alert',
    width: '@2xl:w-56',
    cell: ({ kind, subject }) =>
      subject ? (
        <span className="pl-3" title={subject}>
          <span className="text-muted">for</span> <bdi>{subject}</bdi>
        </span>
      ) : (
        alertRules[kind].label
      ),
  },
  {
    header: 'Measures',
    from: 'md',
    cell: ({ kind, subject }) => !subject && <span className="text-muted">{meanings[kind]}</span>,
  },
  {
    header: 'Opens at',
    width: 'w-20 @2xl:w-24',
    align: 'end',
    cell: ({ unit, value, overridden }) => (
      <span className={overridden ? 'font-semibold' : undefined}>{format(unit, value)}</span>
    ),
  },
  {
    header: 'Default',
    width: 'w-24',
    align: 'end',
    from: 'sm',
    cell: (threshold) => <span className="text-muted">{format(threshold.unit, threshold.default)}</span>,
  },
  {
    header: 'Edit',
    width: 'w-16 @2xl:w-20',
    align: 'end',
    unlabelled: true,
    cell: (threshold) => (
      <Dialog
        trigger={
          <ActionButton size="small" aria-label={`Edit ${titleOf(threshold)}`}>
            Edit
          </ActionButton>
        }
        title={titleOf(threshold)}
        description={`${meanings[threshold.kind]}.`}
      >
        {(close) => <ThresholdForm threshold={threshold} onDone={close} />}
      </Dialog>
    ),
  },
];

/** When each kind of alert opens. */
export function Thresholds({ thresholds }: { thresholds: Threshold[] }) {
  return (
    <Card label="Thresholds">
      <Table
        titled
        label="Thresholds"
        columns={columns}
        items={thresholds}
        keyOf={({ kind, subject }) => `${kind}:${subject ?? ''}`}
        empty={null}
      />
    </Card>
  );
}
