import { clsx } from 'clsx';
import { Field, inputFrame } from './fields.tsx';
import type { Reading } from './read-number.ts';

/** Reads typed JSON. Nothing at all is undefined, and a whole number that would be rounded is refused. */
export function readJson(label: string, text: string): Reading<unknown> {
  if (text.trim() === '') return { value: undefined };
  let rounded = false;
  try {
    const value: unknown = JSON.parse(text.trim(), (_key, item: unknown) => {
      if (typeof item === 'number' && Math.abs(item) > Number.MAX_SAFE_INTEGER) rounded = true;
      return item;
    });
    return rounded
      ? { problem: `${label} holds a number too large to keep exactly. Put it in quotes.` }
      : { value };
  } catch (error) {
    const advice = /[“”]/.test(text) ? ' Use straight quotes, not curly ones.' : '';
    return { problem: `${label} is not JSON: ${(error as Error).message}.${advice}` };
  }
}

interface JsonFieldProps {
  label: string;
  text: string;
  onChange: (text: string) => void;
  problem: string | undefined;
  placeholder?: string;
}

/** A box for JSON, above what is wrong with it. */
export function JsonField({ label, text, onChange, problem, placeholder }: JsonFieldProps) {
  return (
    <Field label={label}>
      {(id) => (
        <>
          <textarea
            id={id}
            rows={5}
            spellCheck={false}
            autoCapitalize="none"
            autoCorrect="off"
            value={text}
            placeholder={placeholder}
            onChange={(event) => onChange(event.target.value)}
            aria-invalid={problem !== undefined}
            aria-describedby={problem && `${id}-problem`}
            className={clsx(
              inputFrame,
              'w-full px-2.5 py-2 font-mono text-xs leading-5 -outline-offset-1 placeholder:text-muted aria-invalid:border-bad aria-invalid:outline-bad',
            )}
          />
          {problem && (
            <p id={`${id}-problem`} role="alert" className="wrap-anywhere text-bad text-xs">
              {problem}
            </p>
          )}
        </>
      )}
    </Field>
  );
}
