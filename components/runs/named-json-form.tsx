import { type ReactNode, useState } from 'react';
import { useChange } from '../data/use-change.ts';
import { Button } from '../ui/button.tsx';
import { DialogForm } from '../ui/dialog.tsx';
import { Field, FormError, Select } from '../ui/fields.tsx';
import { JsonField, readJson } from '../ui/json-field.tsx';

interface NamedJsonFormProps<Result> {
  labels: { name: string; json: string; action: string };
  names: string[];
  first: string | undefined;
  /** What to know about the chosen name. */
  remark?: (name: string) => ReactNode;
  send: (name: string, value: unknown) => Promise<Result>;
  done: (name: string, result: Result) => string;
  onDone: (result: Result) => void;
}

/** A choice of name and some JSON to go with it: a run's start, a signal or an event. */
export function NamedJsonForm<Result>(props: NamedJsonFormProps<Result>) {
  const { labels, names, first, remark, send, done, onDone } = props;
  const [name, setName] = useState(first ?? names[0] ?? '');
  const [text, setText] = useState('');
  const [problem, setProblem] = useState<string>();
  const change = useChange({
    run: (value: unknown) => send(name, value),
    done: (result: Result) => done(name, result),
    onError: () => {},
  });
  const submit = () => {
    const reading = readJson(labels.json, text);
    setProblem(reading.problem);
    if (reading.problem === undefined) change.mutate(reading.value, { onSuccess: onDone });
  };
  return (
    <DialogForm
      onSubmit={submit}
      action={
        <Button type="submit" variant="primary" busy={change.isPending}>
          {labels.action}
        </Button>
      }
    >
      <Field label={labels.name}>
        {(id) => (
          <>
            <Select id={id} value={name} onChange={({ target }) => setName(target.value)}>
              {names.map((choice) => (
                <option key={choice} value={choice}>
                  {choice}
                </option>
              ))}
            </Select>
            {remark && (
              <p aria-live="polite" className="wrap-anywhere text-muted text-xs">
                {remark(name)}
              </p>
            )}
          </>
        )}
      </Field>
      <JsonField
        label={labels.json}
        text={text}
        placeholder="JSON, or nothing"
        problem={problem}
        onChange={(next) => {
          setText(next);
          setProblem(undefined);
        }}
      />
      {change.error && <FormError>{change.error.message}</FormError>}
    </DialogForm>
  );
}
