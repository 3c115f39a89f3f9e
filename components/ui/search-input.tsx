import { clsx } from 'clsx';
import { Search } from 'lucide-react';
import { Input } from './fields.tsx';

interface SearchInputProps {
  label: string;
  value: string;
  onChange: (text: string) => void;
  className?: string;
}

/** A box that narrows a list as it is typed in. */
export function SearchInput({ label, value, onChange, className }: SearchInputProps) {
  return (
    <span className={clsx('relative', className)}>
      <Search className="pointer-events-none absolute top-1/2 left-2.5 size-3.5 -translate-y-1/2 text-muted" />
      <Input
        type="search"
        compact
        aria-label={label}
        placeholder={`${label}…`}
        className="pl-8"
        maxLength={200}
        value={value}
        onChange={(event) => onChange(event.target.value)}
      />
    </span>
  );
}
