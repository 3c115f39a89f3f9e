import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { FilterInput, typedFilters } from './filter-input.tsx';
import { HideHandlers } from './hide-handlers.tsx';
import { type JobsFilter, readNames, writeNames } from './search-params.ts';
import { TimeBounds, TimeSelect } from './time-filter.tsx';

/** A filter in force that has no field of its own. */
export function Chip({ label, value, onClear }: { label: string; value: string; onClear: () => void }) {
  return (
    <span className="flex h-6.5 min-w-0 max-w-72 items-center gap-1.5 rounded-md bg-well pl-2 text-xs">
      <span className="shrink-0 text-muted">{label}</span>
      <bdi className="truncate font-medium">{value}</bdi>
      <button
        type="button"
        aria-label={`Clear ${label.toLowerCase()} ${value}`}
        onClick={onClear}
        className="grid h-full w-6 shrink-0 place-items-center rounded-md text-muted hover:text-ink"
      >
        <X className="size-3" />
      </button>
    </span>
  );
}

interface JobFiltersProps {
  filter: JobsFilter;
  onChange: (change: JobsFilter) => void;
  /** What can be done to the jobs that match. */
  children: ReactNode;
}

/** Narrows the list by handler, queue, group, tag, input and time, and leaves handlers out of it. */
export function JobFilters({ filter, onChange, children }: JobFiltersProps) {
  const hidden = readNames(filter.hide);
  const hide = (names: string[]) => onChange({ hide: writeNames(names) });
  return (
    <div className="grid grid-cols-[minmax(0,1fr)] gap-2">
      <search className="grid min-w-0 grid-cols-2 gap-2 sm:grid-cols-4 xl:flex">
        {(Object.keys(typedFilters) as (keyof typeof typedFilters)[]).map((field) => (
          <FilterInput key={field} field={field} filter={filter} onChange={onChange} />
        ))}
        <TimeSelect filter={filter} onChange={onChange} />
        <div className="shrink-0">
          <HideHandlers hidden={hidden} onChange={hide} />
        </div>
      </search>
      <div className="flex flex-wrap items-center gap-2 has-[>:only-child:empty]:hidden">
        <TimeBounds filter={filter} onChange={onChange} />
        {hidden.map((name) => (
          <Chip
            key={name}
            label="Hidden"
            value={name}
            onClear={() => hide(hidden.filter((other) => other !== name))}
          />
        ))}
        {filter.cause && (
          <Chip label="Cause" value={filter.cause} onClear={() => onChange({ cause: null })} />
        )}
        <div className="ml-auto flex gap-2">{children}</div>
      </div>
    </div>
  );
}
