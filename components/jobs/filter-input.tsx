import { clsx } from 'clsx';
import { X } from 'lucide-react';
import { useId, useState } from 'react';
import type { JobSuggestions, Page } from '@/lib/jobs/types.ts';
import { useLive } from '../data/use-live.ts';
import { useSettled } from '../data/use-settled.ts';
import { inputFrame } from '../ui/fields.tsx';
import type { JobsFilter } from './search-params.ts';

/** The filters that are typed, and their labels. */
export const typedFilters = { name: 'Handler', queue: 'Queue', group: 'Group', tag: 'Tag', input: 'Input' };
type Field = keyof typeof typedFilters;

/** Values to offer, asked for only while the field is in use. */
export function useSuggestions(field: Field, typed: string | null, filter: JobsFilter = {}): string[] {
  const search = useSettled(typed);
  const { state, queue, name } = filter;
  const sampled = field === 'tag' || field === 'input';
  const { data } = useLive<string[] | Page<{ name: string }> | JobSuggestions>(
    sampled ? '/jobs/suggestions' : field === 'name' ? '/jobs/names' : `/${field}s`,
    sampled ? { state, queue, name, search } : field === 'name' ? {} : { search, limit: 20 },
    { enabled: typed !== null, everyMs: 10_000, keepPrevious: true },
  );
  if (!data || Array.isArray(data)) return data ?? [];
  if ('items' in data) return data.items.map((item) => item.name);
  return field === 'tag' ? data.tags : data.inputs;
}

/** The values that an input with `list={id}` offers. */
export function Suggestions({ id, values }: { id: string; values: string[] }) {
  return (
    <datalist id={id}>
      {values.map((value) => (
        <option key={value} value={value} />
      ))}
    </datalist>
  );
}

interface FilterInputProps {
  field: Field;
  filter: JobsFilter;
  onChange: (change: JobsFilter) => void;
}

/** Filters match whole values, so one applies on Enter, on leaving, or as soon as it is a known value. */
export function FilterInput({ field, filter, onChange }: FilterInputProps) {
  const id = useId();
  const value = filter[field] ?? null;
  const [typed, setTyped] = useState<string | null>(null);
  const [unfinished, setUnfinished] = useState(false);
  const suggestions = useSuggestions(field, typed, filter);
  const apply = (text: string) => {
    const next = (suggestions.includes(text) || text === value ? text : text.trim()) || null;
    if (field === 'input' && next && !/^[^=]*[^=.\s[\]][^=]*=/.test(next)) return setUnfinished(true);
    if (next !== value) onChange({ [field]: next });
  };
  return (
    <div
      className={clsx(
        inputFrame,
        'relative flex h-7.5 min-w-0 items-center gap-2 pl-2.5 outline-accent -outline-offset-1 has-[input:focus]:outline-2 pointer-coarse:h-9',
        field === 'input' ? 'sm:col-span-2 xl:flex-[1.6]' : 'xl:flex-1',
      )}
    >
      <label htmlFor={id} className="text-muted">
        {typedFilters[field]}
      </label>
      <input
        id={id}
        list={`${id}-suggestions`}
        autoComplete="off"
        autoCapitalize="none"
        spellCheck={false}
        placeholder={field === 'input' ? 'field=value' : undefined}
        aria-invalid={unfinished}
        className="w-full min-w-0 truncate py-1 font-medium outline-none placeholder:font-mono placeholder:font-normal placeholder:text-muted placeholder:text-xs [&::-webkit-calendar-picker-indicator]:hidden!"
        value={typed ?? value ?? ''}
        onFocus={() => setTyped(value ?? '')}
        onChange={({ target }) => {
          setTyped(target.value);
          setUnfinished(false);
          if (target.value === '' || suggestions.includes(target.value)) apply(target.value);
        }}
        onKeyDown={(event) => event.key === 'Enter' && apply(event.currentTarget.value)}
        onBlur={({ target }) => {
          apply(target.value);
          setUnfinished(false);
          setTyped(null);
        }}
      />
      <Suggestions id={`${id}-suggestions`} values={suggestions} />
      {unfinished && (
        <p
          role="alert"
          className="absolute top-full left-0 z-20 mt-1 rounded-md border bg-card px-2 py-1 text-bad text-xs shadow-float"
        >
          Write a field and its value, such as customer.id=42.
        </p>
      )}
      {value && (
        <button
          type="button"
          aria-label={`Clear ${field}`}
          onClick={() => onChange({ [field]: null })}
          className="grid h-full w-7 shrink-0 place-items-center rounded-md text-muted hover:text-ink"
        >
          <X className="size-3.5" />
        </button>
      )}
    </div>
  );
}
