import { clsx } from 'clsx';
import { ChevronDown } from 'lucide-react';
import { type ComponentProps, type ReactNode, useId } from 'react';

/** The frame of anything that takes typing. Phones zoom in on text under 16 px. */
export const inputFrame =
  'rounded-md border bg-card transition-colors hover:border-line-strong pointer-coarse:text-base';

/** A text input; a `compact` one is as tall as a button. */
export function Input({ compact, className, ...props }: ComponentProps<'input'> & { compact?: boolean }) {
  return (
    <input
      className={clsx(
        inputFrame,
        compact ? 'h-7.5 pointer-coarse:h-9' : 'h-8.5',
        'w-full px-2.5 -outline-offset-1 placeholder:text-muted aria-invalid:border-bad aria-invalid:outline-bad',
        className,
      )}
      {...props}
    />
  );
}

/** The platform's own menu, which is the best one on a phone, under Weir's look; a `compact` one sits among buttons. */
export function Select({ compact, className, ...props }: ComponentProps<'select'> & { compact?: boolean }) {
  return (
    <span className="relative block">
      <select
        className={clsx(
          inputFrame,
          compact ? 'h-7.5 font-medium pointer-coarse:h-9' : 'h-8.5',
          'w-full appearance-none pr-7 pl-2.5',
          className,
        )}
        {...props}
      />
      <ChevronDown className="pointer-events-none absolute top-1/2 right-2 size-3.5 -translate-y-1/2 text-muted" />
    </span>
  );
}

/** A control under its label. */
export function Field({ label, children }: { label: string; children: (id: string) => ReactNode }) {
  const id = useId();
  return (
    <div className="grid min-w-0 gap-1.5">
      <label htmlFor={id} className="font-medium">
        {label}
      </label>
      {children(id)}
    </div>
  );
}

/** Why a form was refused. */
export function FormError({ children }: { children: ReactNode }) {
  return (
    <p role="alert" className="wrap-anywhere rounded-md border border-bad/30 bg-bad/5 px-3 py-2 text-bad">
      {children}
    </p>
  );
}
