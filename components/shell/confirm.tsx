import { useChange } from '../data/use-change.ts';
import { Button } from '../ui/button.tsx';
import { Dialog, DialogForm } from '../ui/dialog.tsx';
import { ActionButton } from './actor.tsx';

interface ConfirmProps {
  label: string;
  question: string;
  description: string;
  /** The words on the button that does it. */
  confirm: string;
  variant?: 'plain' | 'primary' | 'danger';
  disabled?: boolean;
  run: () => Promise<unknown>;
  done: string;
}

/** A button that asks before it makes its change. */
export function Confirm({
  label,
  question,
  description,
  confirm,
  variant = 'plain',
  disabled,
  run,
  done,
}: ConfirmProps) {
  const change = useChange({ run, done: () => done });
  return (
    <Dialog
      trigger={
        <ActionButton disabled={disabled} variant={variant === 'danger' ? 'plain' : variant}>
          {label}
        </ActionButton>
      }
      title={question}
      description={description}
    >
      {(close) => (
        <DialogForm
          dismiss="Not now"
          onSubmit={() => change.mutate(undefined, { onSuccess: close })}
          action={
            <Button type="submit" variant={variant === 'plain' ? 'primary' : variant} busy={change.isPending}>
              {confirm}
            </Button>
          }
        />
      )}
    </Dialog>
  );
}
