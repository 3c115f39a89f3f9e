import { clsx } from 'clsx';
import { type Tone, toneText } from './status.tsx';

/** One choice and how many it holds. */
export interface CountTab<Value> {
  value: Value;
  label: string;
  /** Undefined until it is known. */
  count: string | undefined;
  /** The colour of a count that is not zero. */
  tone?: Tone;
}

interface CountTabsProps<Value> {
  label: string;
  /** Five, seven or eight; the first stands for all the others. */
  tabs: CountTab<Value>[];
  current: Value;
  onChange: (value: Value) => void;
}

const grids: Record<number, string> = {
  5: 'grid-cols-3 max-sm:*:first:row-span-2 sm:grid-cols-5',
  7: 'grid-cols-4 max-lg:*:first:row-span-2 lg:grid-cols-7',
  8: 'grid-cols-4 lg:grid-cols-8',
};

/** Choices that narrow a list. The cells are equal so that a changing count moves nothing. */
export function CountTabs<Value>({ label, tabs, current, onChange }: CountTabsProps<Value>) {
  return (
    <nav
      aria-label={label}
      className={clsx('grid gap-px overflow-hidden rounded-card border bg-line', grids[tabs.length])}
    >
      {tabs.map(({ value, label, count, tone }) => (
        <button
          key={label}
          type="button"
          aria-pressed={value === current}
          onClick={() => onChange(value)}
          className={clsx(
            'flex min-w-0 flex-col px-2.5 py-2 text-left -outline-offset-2 transition-colors sm:px-4 sm:py-2.5',
            value === current
              ? 'bg-hover shadow-[inset_0_-2px_var(--color-accent)]'
              : 'bg-card hover:bg-hover',
          )}
        >
          <span
            className={clsx(
              'whitespace-nowrap max-sm:text-xs',
              value === current ? 'font-medium' : 'text-muted',
            )}
          >
            {label}
          </span>{' '}
          <span
            className={clsx(
              'h-6 max-w-full truncate font-semibold leading-6 tracking-tight sm:text-lg',
              count === '0' ? 'text-muted' : tone && toneText[tone],
            )}
          >
            {count}
          </span>
        </button>
      ))}
    </nav>
  );
}
