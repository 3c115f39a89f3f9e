import { X } from 'lucide-react';
import type { AuditFacets } from '@/lib/audit/types.ts';
import { useLive } from '../data/use-live.ts';
import { Button } from '../ui/button.tsx';
import { Select } from '../ui/fields.tsx';
import { SearchInput } from '../ui/search-input.tsx';
import { type AuditFilter, periods } from './search-params.ts';

interface AuditFiltersProps {
  filter: AuditFilter;
  onChange: (change: Partial<AuditFilter>) => void;
}

/** Narrows the log by words, person, kind of thing and time. */
export function AuditFilters({ filter, onChange }: AuditFiltersProps) {
  const { data } = useLive<AuditFacets>('/audit/facets', {}, { everyMs: 10_000, incidental: true });
  // A value from a shared link is offered even if the log no longer holds it.
  const offered = (known: string[] = [], chosen: string | null) =>
    [...new Set([...known, ...(chosen ? [chosen] : [])])].map((value) => [value, value]);
  const choices = [
    { key: 'actor', label: 'Who', any: 'Anyone', options: offered(data?.actors, filter.actor) },
    { key: 'kind', label: 'Kind', any: 'Any kind', options: offered(data?.kinds, filter.kind) },
    { key: 'since', label: 'Time range', any: 'Any time', options: Object.entries(periods) },
  ] as const;

  return (
    <search className="grid grid-cols-3 gap-2 lg:flex">
      <SearchInput
        label="Search changes"
        className="col-span-3 lg:w-72"
        value={filter.search ?? ''}
        onChange={(text) => onChange({ search: text || null })}
      />
      {choices.map(({ key, label, any, options }) => (
        <Select
          key={key}
          aria-label={label}
          compact
          className="truncate lg:field-sizing-content lg:max-w-64"
          value={filter[key] ?? ''}
          onChange={({ target }) => onChange({ [key]: target.value || null })}
        >
          <option value="">{any}</option>
          {options.map(([value, text]) => (
            <option key={value} value={value}>
              {text}
            </option>
          ))}
        </Select>
      ))}
      {filter.target && (
        <Button
          aria-label={`Stop showing only ${filter.target}`}
          className="col-span-3 lg:max-w-72"
          onClick={() => onChange({ target: null })}
        >
          <span className="font-normal text-muted">Only</span>
          <bdi className="truncate">{filter.target}</bdi>
          <X className="shrink-0 text-muted" />
        </Button>
      )}
    </search>
  );
}
