import { useState } from 'react';
import { limitOf, type Measure } from '@/lib/runs/types.ts';
import { api } from '../data/api.ts';
import { useChange } from '../data/use-change.ts';
import { ActionButton } from '../shell/actor.tsx';
import { Button } from '../ui/button.tsx';
import { Dialog, DialogForm } from '../ui/dialog.tsx';
import { Field, FormError, Input } from '../ui/fields.tsx';
import { formatNumber } from '../ui/format.ts';
import { readWholeNumber } from '../ui/read-number.ts';
import { measuresOf, measureWords, type Run, runPath } from './run.ts';

function LimitsForm({ run, close }: { run: Run; close: () => void }) {
  const [typed, setTyped] = useState<Partial<Record<Measure, string>>>({});
  const [problem, setProblem] = useState<string>();
  const save = useChange({
    run: (limits: object) => api.post(runPath(run, '/resume'), limits),
    done: () => `The limits of #${run.id} are changed.`,
    onError: (error) => setProblem(error.message),
  });
  const submit = () => {
    const limits: Record<string, number> = {};
    for (const [measure, text] of Object.entries(typed) as [Measure, string][]) {
      if (text.trim() === '' && run.budget[measure].limit === null) continue;
      const { value, problem } = readWholeNumber(measureWords[measure].label, text);
      if (problem !== undefined) return setProblem(problem);
      limits[limitOf[measure]] = value;
    }
    if (Object.keys(limits).length === 0) close();
    else save.mutate(limits, { onSuccess: close });
  };
  return (
    <DialogForm
      onSubmit={submit}
      action={
        <Button type="submit" variant="primary" busy={save.isPending}>
          {run.paused ? 'Save and resume' : 'Save'}
        </Button>
      }
    >
      <div className="grid grid-cols-2 gap-4">
        {measuresOf(run.kind).map((measure) => {
          const { used, limit } = run.budget[measure];
          return (
            <Field key={measure} label={measureWords[measure].label}>
              {(id) => (
                <>
                  <Input
                    id={id}
                    inputMode="numeric"
                    autoComplete="off"
                    className="tabular-nums"
                    placeholder={limit === null ? 'No limit' : undefined}
                    value={typed[measure] ?? (limit === null ? '' : formatNumber(limit))}
                    onChange={({ target }) => setTyped({ ...typed, [measure]: target.value })}
                    aria-describedby={`${id}-used`}
                  />
                  <p id={`${id}-used`} className="text-muted text-xs">
                    {formatNumber(used)} used
                  </p>
                </>
              )}
            </Field>
          );
        })}
      </div>
      {problem && <FormError>{problem}</FormError>}
    </DialogForm>
  );
}

/** Changes a run's limits before it meets them. */
export function EditRunLimits({ run }: { run: Run }) {
  return (
    <Dialog
      trigger={<ActionButton>Edit limits</ActionButton>}
      title={`Limits of #${run.id}`}
      description="They apply to this run alone, and cannot go below what it has used. Saving resumes whatever is paused in it."
    >
      {(close) => <LimitsForm run={run} close={close} />}
    </Dialog>
  );
}
