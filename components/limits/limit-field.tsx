import type { ReactNode } from 'react';
import type { Limits } from '@/lib/limits/types.ts';
import { formatLimit } from '../ui/format.ts';
import { NumberField } from '../ui/number-field.tsx';
import { draftOf, type LimitDraft, limitFields } from './read-limit.ts';

interface LimitFieldProps {
  field: keyof Limits;
  draft: LimitDraft;
  onChange: (draft: LimitDraft) => void;
  defaultValue: number | null;
  /** The default in words, where it is more than its number. */
  defaultText?: string;
  /** A control that belongs to the number. */
  after?: ReactNode;
  problem: string | undefined;
  /** What saving the value would do. */
  children: ReactNode;
}

/** A limit's input, which can also lift the limit. */
export function LimitField(props: LimitFieldProps) {
  const { field, draft, onChange, defaultValue, defaultText, after, problem, children } = props;
  const { label, unit } = limitFields[field];
  return (
    <NumberField
      label={label}
      unit={unit}
      text={draft.unlimited ? '' : draft.text}
      onChange={(text) => onChange({ text, unlimited: false })}
      defaultText={defaultText ?? formatLimit(defaultValue)}
      problem={problem}
      beside={
        <>
          {after}
          <label className="flex shrink-0 cursor-pointer items-center gap-1.5 py-1.5">
            <input
              type="checkbox"
              className="size-3.5 accent-accent"
              aria-label={`No limit on ${field === 'rateLimit' ? 'the rate' : unit}`}
              checked={draft.unlimited}
              onChange={(event) =>
                onChange({ text: draft.text || draftOf(defaultValue).text, unlimited: event.target.checked })
              }
            />
            No limit
          </label>
        </>
      }
    >
      {children}
    </NumberField>
  );
}
