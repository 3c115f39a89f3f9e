import { useState } from 'react';
import { formatLimit } from '../ui/format.ts';
import { BudgetEffect, ConcurrencyEffect } from './limit-effects.tsx';
import { LimitField } from './limit-field.tsx';
import { OverrideForm } from './override-form.tsx';
import { type RateDraft, RateField, readRate } from './rate-field.tsx';
import { draftOf, formatRate, type LimitDraft, readLimit } from './read-limit.ts';
import type { Subject } from './subject.ts';

type Field = 'costBudget' | 'concurrencyLimit';

/** Edits a queue's or group's limits. */
export function LimitsForm({ scope, status, onDone }: Subject & { onDone: () => void }) {
  const [drafts, setDrafts] = useState<Partial<Record<Field, LimitDraft>>>({});
  const [rate, setRate] = useState<RateDraft>();
  const readingOf = (field: Field) => drafts[field] && readLimit(field, drafts[field]);
  const readings = {
    costBudget: readingOf('costBudget'),
    concurrencyLimit: readingOf('concurrencyLimit'),
    rateLimit: rate && readRate(rate),
  };

  const fieldProps = (field: Field, submitted: boolean) => ({
    field,
    draft: drafts[field] ?? draftOf(status[field]),
    onChange: (draft: LimitDraft) => setDrafts({ ...drafts, [field]: draft }),
    defaultValue: status.defaults[field],
    problem: submitted ? readings[field]?.problem : undefined,
  });

  return (
    <OverrideForm
      scope={scope}
      status={status}
      noun="limits"
      readings={readings}
      current={`Its cost budget is now ${formatLimit(status.costBudget)}, its concurrency limit ${formatLimit(status.concurrencyLimit)} and its rate limit ${formatRate(status.rateLimit)}.`}
      onDone={onDone}
    >
      {(submitted) => (
        <>
          <LimitField {...fieldProps('costBudget', submitted)}>
            <BudgetEffect scope={scope} status={status} value={readings.costBudget?.value} />
          </LimitField>
          <LimitField {...fieldProps('concurrencyLimit', submitted)}>
            <ConcurrencyEffect status={status} value={readings.concurrencyLimit?.value} />
          </LimitField>
          <RateField scope={scope} status={status} draft={rate} onChange={setRate} submitted={submitted} />
        </>
      )}
    </OverrideForm>
  );
}
