import { ranges } from '@/lib/metrics/types.ts';
import { rangeLabels } from '../charts/range.tsx';
import { Input, Select } from '../ui/fields.tsx';
import type { JobsFilter } from './search-params.ts';

interface TimeProps {
  filter: JobsFilter;
  onChange: (change: JobsFilter) => void;
}

const isDate = (text: string | null | undefined): text is string => /^\d{4}-/.test(text ?? '');
const isCustom = ({ since, until }: JobsFilter) => isDate(since) || Boolean(until);

/** An instant as a `datetime-local` input holds it. */
function toLocal(text: string | null | undefined): string {
  const at = new Date(isDate(text) ? text : Number.NaN);
  if (Number.isNaN(at.getTime())) return '';
  return new Date(at.getTime() - at.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

/** Narrows jobs to the last so long, or opens the two times of `TimeBounds`. */
export function TimeSelect({ filter, onChange }: TimeProps) {
  const current = isCustom(filter) ? 'custom' : (filter.since ?? '');
  const anHourAgo = () => new Date(Math.floor(Date.now() / 60_000 - 60) * 60_000).toISOString();
  return (
    <div className="sm:col-span-2 xl:w-38 xl:shrink-0">
      <Select
        aria-label="Time"
        compact
        value={current}
        onChange={({ target: { value } }) =>
          onChange({ since: value === 'custom' ? anHourAgo() : value || null, until: null })
        }
      >
        <option value="">Any time</option>
        {ranges.map((range) => (
          <option key={range} value={range}>
            {rangeLabels[range]}
          </option>
        ))}
        {!['', 'custom', ...ranges].includes(current) && <option value={current}>Last {current}</option>}
        <option value="custom">Between…</option>
      </Select>
    </div>
  );
}

/** The two ends of a stretch of time, in the reader's zone. */
export function TimeBounds({ filter, onChange }: TimeProps) {
  if (!isCustom(filter)) return null;
  return (['since', 'until'] as const).map((end) => (
    // biome-ignore lint/a11y/noLabelWithoutControl: `Input` is the control.
    <label key={end} className="flex items-center gap-2 text-muted">
      <span className="max-sm:w-9">{end === 'since' ? 'From' : 'to'}</span>
      <Input
        compact
        type="datetime-local"
        max="9998-12-31T23:59"
        className="text-ink"
        value={toLocal(filter[end])}
        onChange={({ target: { value } }) => {
          // A year that is still being typed is no time yet.
          if (value >= '1971') onChange({ [end]: new Date(value).toISOString() });
          else if (value === '' && end === 'until') onChange({ until: null });
        }}
      />
    </label>
  ));
}
