import { useState } from 'react';
import type { Job } from '@/lib/jobs/types.ts';
import { api, type Wire } from '../data/api.ts';
import { jobPath } from '../data/paths.ts';
import { useChange } from '../data/use-change.ts';
import { ActionButton } from '../shell/actor.tsx';
import { Button } from '../ui/button.tsx';
import { Dialog, DialogForm } from '../ui/dialog.tsx';
import { FormError } from '../ui/fields.tsx';
import { JsonField, readJson } from '../ui/json-field.tsx';

function EditForm({ job, onDone }: { job: Wire<Job>; onDone: () => void }) {
  const [text, setText] = useState(() => JSON.stringify(job.input, null, 2));
  const [problem, setProblem] = useState<string>();
  const edit = useChange({
    run: (input: unknown) => api.post(`${jobPath(job.id)}/edit`, { input }),
    done: () => `Job #${job.id} is back in its queue, with the new input.`,
    onError: () => {},
  });
  const submit = () => {
    const reading = readJson('The input', text);
    if (reading.value === undefined) setProblem(reading.problem ?? 'The input is empty. Type null for none.');
    else edit.mutate(reading.value, { onSuccess: onDone });
  };
  return (
    <DialogForm
      onSubmit={submit}
      action={
        <Button type="submit" variant="primary" busy={edit.isPending}>
          {job.state === 'failed' || job.state === 'cancelled' ? 'Save and retry' : 'Save and run now'}
        </Button>
      }
    >
      <div className="[&_textarea]:field-sizing-content [&_textarea]:max-h-[45vh] [&_textarea]:min-h-28">
        <JsonField
          label="Input"
          text={text}
          problem={problem}
          onChange={(next) => {
            setText(next);
            setProblem(undefined);
          }}
        />
      </div>
      {text.includes('"[masked]"') && (
        <p className="text-muted text-xs">Secrets show as [masked]. Type each one again, or ask an admin.</p>
      )}
      {edit.error && <FormError>{edit.error.message}</FormError>}
    </DialogForm>
  );
}

/** Replaces a job's input and runs it again. */
export function EditInput({ job }: { job: Wire<Job> }) {
  return (
    <Dialog
      trigger={<ActionButton>Edit input</ActionButton>}
      title={`Edit the input of job #${job.id}`}
      description="The old input is not kept. A worker checks the new one, and works out its group and cost again."
    >
      {(close) => <EditForm job={job} onDone={close} />}
    </Dialog>
  );
}
