import { Plus } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { useState } from 'react';
import type { Enqueued } from '@/lib/jobs/enqueue.ts';
import { api } from '../data/api.ts';
import { jobPath } from '../data/paths.ts';
import { useChange } from '../data/use-change.ts';
import { ActionButton } from '../shell/actor.tsx';
import { Button } from '../ui/button.tsx';
import { Dialog, DialogForm } from '../ui/dialog.tsx';
import { Field, FormError, Input } from '../ui/fields.tsx';
import { JsonField, readJson } from '../ui/json-field.tsx';
import { Suggestions, useSuggestions } from './filter-input.tsx';

/** Each option's label and what an empty field means. */
const optionFields = {
  delay: ['Delay', 'None, or such as 10m'],
  queue: ['Queue', 'Its own'],
  priority: ['Priority', 'Its own'],
  concurrencyGroup: ['Group', 'Its own'],
  idempotencyKey: ['Idempotency key', 'None'],
  uniqueKey: ['Unique key', 'None'],
} as const;

type Typed = Partial<Record<keyof typeof optionFields, string>>;

/** Text that is no number is sent as it is, and the server refuses it by name. */
function readOptions(typed: Typed): object {
  const given = Object.entries(typed).flatMap(([key, text]) => (text.trim() ? [[key, text.trim()]] : []));
  const options: Typed = Object.fromEntries(given);
  const isNumber = /^-?(\d+|[1-9]\d{0,2}(,\d{3})+)$/.test(options.priority ?? '');
  return isNumber ? { ...options, priority: Number(options.priority?.replaceAll(',', '')) } : options;
}

function EnqueueForm({ initialName }: { initialName: string }) {
  const router = useRouter();
  const [name, setName] = useState(initialName);
  const [text, setText] = useState('');
  const [typed, setTyped] = useState<Typed>({});
  const [tried, setTried] = useState(false);
  const names = useSuggestions('name', '');
  const input = readJson('The input', text);
  const chosen = names.includes(name) ? name : name.trim();
  const enqueue = useChange({
    run: () => api.post<Enqueued>('/jobs', { name: chosen, input: input.value, options: readOptions(typed) }),
    done: ({ id, created }) => (created ? `Job #${id} is enqueued.` : `Job #${id} already has that key.`),
    onError: () => {},
  });
  const submit = () => {
    setTried(true);
    if (!chosen || input.problem || enqueue.isPending || enqueue.isSuccess) return;
    enqueue.mutate(undefined, { onSuccess: ({ id }) => router.push(jobPath(id)) });
  };
  return (
    <DialogForm
      onSubmit={submit}
      action={
        <Button type="submit" variant="primary" busy={enqueue.isPending || enqueue.isSuccess}>
          Enqueue
        </Button>
      }
    >
      <Field label="Handler">
        {(id) => (
          <>
            <Input
              id={id}
              list={`${id}-names`}
              autoComplete="off"
              autoCapitalize="none"
              spellCheck={false}
              aria-invalid={tried && !chosen}
              value={name}
              onChange={(event) => setName(event.target.value)}
            />
            <Suggestions id={`${id}-names`} values={names} />
            {tried && !chosen && <p className="text-bad text-xs">Type the name of a job.</p>}
            {chosen && !names.some((known) => known.startsWith(chosen)) && (
              <p className="text-muted text-xs">
                No worker has defined this name. The job would wait for one.
              </p>
            )}
          </>
        )}
      </Field>
      <JsonField
        label="Input"
        placeholder='{ "to": "ada" }'
        text={text}
        onChange={setText}
        problem={tried ? input.problem : undefined}
      />
      <details>
        <summary className="w-fit rounded-sm text-muted hover:text-ink">Options</summary>
        <div className="mt-3 grid grid-cols-2 gap-3">
          {Object.entries(optionFields).map(([key, [label, placeholder]]) => (
            <Field key={key} label={label}>
              {(id) => (
                <Input
                  id={id}
                  autoComplete="off"
                  autoCapitalize="none"
                  placeholder={placeholder}
                  onChange={(event) => setTyped({ ...typed, [key]: event.target.value })}
                />
              )}
            </Field>
          ))}
        </div>
      </details>
      {enqueue.error && <FormError>{enqueue.error.message}</FormError>}
    </DialogForm>
  );
}

/** Enqueues a job by hand, and opens it. */
export function EnqueueJob({ name }: { name: string | null }) {
  return (
    <Dialog
      trigger={
        <ActionButton>
          <Plus />
          Enqueue a job
        </ActionButton>
      }
      title="Enqueue a job"
      description="A worker checks the input against the job’s schema, and the usual limits apply."
    >
      {() => <EnqueueForm initialName={name ?? ''} />}
    </Dialog>
  );
}
