import { describeWindow } from '@/lib/limits/rate.ts';
import type { RateLimit } from '@/lib/limits/types.ts';
import { Select } from '../ui/fields.tsx';
import type { Reading } from '../ui/read-number.ts';
import { RateEffect } from './limit-effects.tsx';
import { LimitField } from './limit-field.tsx';
import { draftOf, formatRate, type LimitDraft, readLimit } from './read-limit.ts';
import type { Subject } from './subject.ts';

/** A rate limit as it stands in the form. */
export interface RateDraft extends LimitDraft {
  per: number;
}

const minute = 60_000;
const usualWindows = [1000, 10_000, minute, 15 * minute, 60 * minute, 1440 * minute];

/** Reads a rate limit as it was typed; null is no limit. */
export function readRate(draft: RateDraft): Reading<RateLimit | null> {
  const { value: units, problem } = readLimit('rateLimit', draft);
  if (problem !== undefined) return { problem };
  return { value: units === null ? null : { units, per: draft.per } };
}

interface RateFieldProps extends Subject {
  /** Undefined until it has been touched. */
  draft: RateDraft | undefined;
  onChange: (draft: RateDraft) => void;
  submitted: boolean;
}

/** A rate limit's units and window. */
export function RateField({ scope, status, draft: typed, onChange, submitted }: RateFieldProps) {
  const { rateLimit, defaults } = status;
  const per = (rateLimit ?? defaults.rateLimit)?.per ?? minute;
  const draft = typed ?? { ...draftOf(rateLimit?.units ?? null), per };
  const reading = typed && readRate(typed);
  const windows = new Set([...usualWindows, per, draft.per, defaults.rateLimit?.per ?? per]);
  return (
    <LimitField
      field="rateLimit"
      draft={draft}
      onChange={(units) => onChange({ ...draft, ...units })}
      defaultValue={defaults.rateLimit?.units ?? null}
      defaultText={formatRate(defaults.rateLimit)}
      problem={submitted ? reading?.problem : undefined}
      after={
        <Select
          aria-label="Window of the rate"
          value={draft.per}
          onChange={(event) => onChange({ ...draft, per: Number(event.target.value) })}
        >
          {[...windows]
            .sort((a, b) => a - b)
            .map((length) => (
              <option key={length} value={length}>
                per {describeWindow(length)}
              </option>
            ))}
        </Select>
      }
    >
      <RateEffect scope={scope} status={status} value={reading?.value} />
    </LimitField>
  );
}
