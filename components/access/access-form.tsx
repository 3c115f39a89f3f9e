import { Copy } from 'lucide-react';
import { type ReactNode, useRef, useState } from 'react';
import { toast } from 'sonner';
import { useChange } from '../data/use-change.ts';
import { Button } from '../ui/button.tsx';
import { DialogForm } from '../ui/dialog.tsx';
import { Field, FormError, Input } from '../ui/fields.tsx';
import { Sentence } from '../ui/states.tsx';

/** A password or token, which the server gives only once. */
export interface Secret {
  label: string;
  value: string;
}

function SecretShown({ secret, onDone }: { secret: Secret; onDone: () => void }) {
  const input = useRef<HTMLInputElement>(null);
  function copy(): void {
    input.current?.select();
    // Unlike the clipboard API, this works over plain HTTP too.
    toast(document.execCommand('copy') ? 'Copied.' : 'It is selected: copy it with the keyboard.');
  }
  return (
    <>
      <div className="p-5">
        <Field label={secret.label}>
          {(id) => (
            <>
              <div className="flex items-center gap-2">
                <Input id={id} ref={input} readOnly value={secret.value} className="font-mono text-xs" />
                <Button autoFocus onClick={copy} className="h-8.5">
                  <Copy />
                  Copy
                </Button>
              </div>
              <p className="text-muted text-xs">
                Copy it now. Weir keeps only a hash, and cannot show it again.
              </p>
            </>
          )}
        </Field>
      </div>
      <div className="flex justify-end border-t px-5 py-3">
        <Button variant="primary" onClick={onDone}>
          Done
        </Button>
      </div>
    </>
  );
}

interface AccessFormProps {
  /** Makes the change, and gives the sentence that confirms it and any secret that it made. */
  run: () => Promise<{ done: string; secret?: Secret }>;
  action: string;
  danger?: boolean;
  onDone: () => void;
  children?: ReactNode;
}

/** A dialog's form that makes one change, says why if it is refused, and stays open to show a new secret. */
export function AccessForm({ run, action, danger, onDone, children }: AccessFormProps) {
  const [problem, setProblem] = useState<string | null>(null);
  const change = useChange({ run, done: ({ done }) => done, onError: ({ message }) => setProblem(message) });
  if (change.data?.secret) return <SecretShown secret={change.data.secret} onDone={onDone} />;
  return (
    <DialogForm
      onSubmit={() => change.mutate(undefined, { onSuccess: ({ secret }) => secret || onDone() })}
      action={
        <Button type="submit" variant={danger ? 'danger' : 'primary'} busy={change.isPending}>
          {action}
        </Button>
      }
    >
      {children}
      {problem && (
        <FormError>
          <Sentence text={problem.replace(/^[\w.]+: (\w+)/, 'The $1')} />
        </FormError>
      )}
    </DialogForm>
  );
}
