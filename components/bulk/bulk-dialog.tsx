import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useId, useState } from 'react';
import type { BulkAction, BulkPreview } from '@/lib/bulk/types.ts';
import type { JobVerb } from '@/lib/jobs/types.ts';
import { api } from '../data/api.ts';
import { useChange } from '../data/use-change.ts';
import { type JobsFilter, readNames } from '../jobs/search-params.ts';
import { ActionButton } from '../shell/actor.tsx';
import { Button, type ButtonProps } from '../ui/button.tsx';
import { Dialog, DialogForm } from '../ui/dialog.tsx';
import { Field, FormError, Input } from '../ui/fields.tsx';
import { countOf, formatTime, isolate } from '../ui/format.ts';
import { type Reading, readWholeNumber } from '../ui/read-number.ts';
import { verbWords } from './words.ts';

interface BulkProps {
  verb: JobVerb;
  filter: JobsFilter;
  /** Says which jobs these are, in place of the filter's terms. */
  subject?: ReactNode;
  /** Asks how many of them to take. */
  sampled?: boolean;
}

function showTerm(field: string, value: string): string {
  if (field === 'hide') return readNames(value).map(isolate).join(', ');
  if (field !== 'since' && field !== 'until') return value;
  return /^\d{4}-/.test(value) && Date.parse(value) ? formatTime(value) : `${value} ago`;
}

function Terms({ terms }: { terms: [string, string][] }) {
  return (
    <dl className="grid grid-cols-[auto_minmax(0,1fr)] gap-x-4 gap-y-1">
      {terms.map(([field, value]) => (
        <div key={field} className="contents">
          <dt className="text-muted capitalize">{field === 'hide' ? 'Except' : field}</dt>
          <dd className="wrap-anywhere font-medium">
            <bdi>{showTerm(field, value)}</bdi>
          </dd>
        </div>
      ))}
    </dl>
  );
}

function readSample(text: string): Reading {
  const reading = readWholeNumber('The sample', text);
  return reading.value === 0 ? { problem: 'The sample must be at least 1.' } : reading;
}

function BulkForm({ verb, filter, subject, sampled, onDone }: BulkProps & { onDone: () => void }) {
  const [terms] = useState(() =>
    Object.entries(filter).filter((term): term is [string, string] => !!term[1]),
  );
  const fields = Object.fromEntries(terms);
  // Counted once: the cut-off that comes with the count is what makes a second press harmless.
  const { data: preview, error } = useQuery({
    queryKey: ['bulk-preview', useId()],
    queryFn: () => api.get<BulkPreview>('/bulk-actions/preview', { verb, ...fields }),
    staleTime: Number.POSITIVE_INFINITY,
    gcTime: 0,
    retry: false,
  });
  const [sampleText, setSampleText] = useState('10');
  const sample = sampled ? readSample(sampleText) : undefined;
  const { label, doing } = verbWords[verb];
  const amount = ({ count, exact }: BulkPreview) => {
    if (sample?.value) return countOf(exact ? Math.min(sample.value, count) : sample.value, 'job');
    return exact ? countOf(count, 'job') : 'all that match';
  };
  const start = useChange({
    run: () =>
      api.post<BulkAction>(`/bulk-actions/${verb}`, {
        ...fields,
        all: true,
        sample: sample?.value,
        cutoff: preview?.cutoff,
      }),
    done: ({ total }) => `${doing} ${total === null ? 'all that match' : countOf(total, 'job')}.`,
    onError: () => {},
  });
  const ready = preview && (preview.count > 0 || !preview.exact) && !sample?.problem;
  const failure = error ?? start.error;
  return (
    <DialogForm
      dismiss="Not now"
      onSubmit={() => ready && start.mutate(undefined, { onSuccess: onDone })}
      action={
        <Button
          type="submit"
          variant={verb === 'retry' ? 'primary' : 'danger'}
          disabled={!ready}
          busy={start.isPending}
        >
          {preview && !sample?.problem ? `${label} ${amount(preview)}` : label}
        </Button>
      }
    >
      <div className="grid gap-2 rounded-md border bg-page px-3 py-2.5">
        <p role="status" className="font-semibold text-lg tabular-nums tracking-tight">
          {preview && `${preview.exact ? '' : 'At least '}${countOf(preview.count, 'job')}`}
          {!preview && <span className="text-muted">{error ? 'Not counted' : 'Counting…'}</span>}
        </p>
        {subject ?? <Terms terms={terms} />}
      </div>
      {sample && (
        <Field label="How many of the latest">
          {(id) => (
            <>
              <Input
                id={id}
                inputMode="numeric"
                autoComplete="off"
                className="max-w-28"
                aria-invalid={sample.problem !== undefined}
                value={sampleText}
                onChange={(event) => setSampleText(event.target.value)}
              />
              {sample.problem && <p className="text-bad text-xs">{sample.problem}</p>}
            </>
          )}
        </Field>
      )}
      <p className="text-muted text-xs">
        {preview?.exact === false && 'There are too many to search through first. '}
        Jobs that come after this count are left alone. It goes on if you close this tab, and can be stopped.
      </p>
      {failure && <FormError>{failure.message}</FormError>}
    </DialogForm>
  );
}

/** A button that counts the jobs that match, then acts on them in the background. */
export function BulkDialog({ verb, filter, subject, sampled, ...button }: BulkProps & ButtonProps) {
  const { label, effect } = verbWords[verb];
  const kind = filter.state ? `${filter.state} jobs` : 'jobs';
  const title = verb === 'retry' && filter.state === 'scheduled' ? `Run these ${kind} now?` : undefined;
  return (
    <Dialog
      trigger={<ActionButton adminOnly={verb === 'delete'} {...button} />}
      title={title ?? `${label} ${sampled ? 'a sample of ' : ''}these ${kind}?`}
      description={effect}
    >
      {(close) => <BulkForm verb={verb} filter={filter} subject={subject} sampled={sampled} onDone={close} />}
    </Dialog>
  );
}
