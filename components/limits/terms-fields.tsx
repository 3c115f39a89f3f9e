import { Field, Input, Select } from '../ui/fields.tsx';
import { formatTime } from '../ui/format.ts';

/** How long a pause or an override lasts, and why it was made. `lasts` is minutes, `open` or `unchanged`. */
export interface Terms {
  lasts: string;
  note: string;
}

const spans = { 15: '15 minutes', 60: '1 hour', 240: '4 hours', 1440: '24 hours', 10080: '7 days' };

/** The `until` and `note` of a request; an absent `until` keeps the current one. */
export function termsBody({ lasts, note }: Terms): { until?: string | null; note: string } {
  if (lasts === 'unchanged') return { note };
  return { until: lasts === 'open' ? null : `${lasts}m`, note };
}

interface TermsFieldsProps {
  terms: Terms;
  onChange: (terms: Terms) => void;
  /** The words for having no end. */
  openEnded: string;
  currentEnd?: string | null;
}

/** The expiry and the note. */
export function TermsFields({ terms, onChange, openEnded, currentEnd }: TermsFieldsProps) {
  return (
    <div className="grid gap-3 sm:grid-cols-[9rem_1fr]">
      <Field label="Lasts">
        {(id) => (
          <Select
            id={id}
            value={terms.lasts}
            onChange={(event) => onChange({ ...terms, lasts: event.target.value })}
          >
            {currentEnd && <option value="unchanged">Until {formatTime(currentEnd)}</option>}
            <option value="open">{openEnded}</option>
            {Object.entries(spans).map(([minutes, label]) => (
              <option key={minutes} value={minutes}>
                {label}
              </option>
            ))}
          </Select>
        )}
      </Field>
      <Field label="Note">
        {(id) => (
          <Input
            id={id}
            dir="auto"
            autoComplete="off"
            maxLength={500}
            placeholder="Why, for whoever looks next"
            value={terms.note}
            onChange={(event) => onChange({ ...terms, note: event.target.value })}
          />
        )}
      </Field>
    </div>
  );
}
