import { type ReactNode, useId } from 'react';
import { Input } from './fields.tsx';

interface NumberFieldProps {
  label: string;
  unit?: string;
  text: string;
  placeholder?: string;
  onChange: (text: string) => void;
  /** A control that stands beside the input. */
  beside?: ReactNode;
  defaultText: string;
  problem: string | undefined;
  /** What saving the value would do. */
  children: ReactNode;
}

/** A setting's input, beside its default and above its effect. */
export function NumberField(props: NumberFieldProps) {
  const { label, unit, text, placeholder, onChange, beside, defaultText, problem, children } = props;
  const id = useId();
  return (
    <div className="grid content-start gap-1.5">
      <label htmlFor={id} className="font-medium">
        {label}
      </label>
      <div className="flex min-h-8.5 flex-wrap items-center gap-x-3 gap-y-1">
        <span className={unit ? 'relative w-32 shrink-0' : 'w-16 shrink-0'}>
          <Input
            id={id}
            inputMode="numeric"
            autoComplete="off"
            className={unit ? 'pr-11 tabular-nums' : 'tabular-nums'}
            value={text}
            placeholder={placeholder}
            onChange={(event) => onChange(event.target.value)}
            aria-invalid={problem !== undefined}
            aria-describedby={`${id}-effect`}
          />
          {unit && (
            <span className="pointer-events-none absolute top-1/2 right-2.5 -translate-y-1/2 text-muted">
              {unit}
            </span>
          )}
        </span>
        {beside}
        <span className={beside ? 'ml-auto text-right text-muted' : 'text-muted'}>
          Default <span className="text-ink">{defaultText}</span>
        </span>
      </div>
      <p id={`${id}-effect`} aria-live="polite" className="wrap-anywhere min-h-4 text-muted text-xs">
        {problem ? <span className="text-bad">{problem}</span> : children}
      </p>
    </div>
  );
}
