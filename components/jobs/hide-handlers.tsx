import { EyeOff } from 'lucide-react';
import { useState } from 'react';
import { useLive } from '../data/use-live.ts';
import { Button } from '../ui/button.tsx';
import { Dialog, DialogForm } from '../ui/dialog.tsx';
import { Empty, Loaded } from '../ui/states.tsx';

interface HideProps {
  hidden: string[];
  onChange: (hidden: string[]) => void;
}

function HideForm({ hidden, onChange }: HideProps) {
  const live = useLive<string[]>('/jobs/names', {}, { everyMs: 60_000 });
  const [chosen, setChosen] = useState(hidden);
  const toggle = (name: string) =>
    setChosen(chosen.includes(name) ? chosen.filter((other) => other !== name) : [...chosen, name]);
  return (
    <DialogForm
      onSubmit={() => onChange(chosen)}
      action={
        <Button type="submit" variant="primary">
          Apply
        </Button>
      }
    >
      <Loaded live={live}>
        {(names) => (
          <div className="max-h-[45vh] divide-y overflow-y-auto rounded-md border">
            {names.length + hidden.length === 0 && <Empty title="No handlers yet" />}
            {[...new Set([...hidden, ...names])].sort().map((name) => (
              <label key={name} className="flex h-9 cursor-pointer items-center gap-2.5 px-3 hover:bg-hover">
                <input
                  type="checkbox"
                  className="size-3.5 shrink-0 accent-accent"
                  checked={chosen.includes(name)}
                  onChange={() => toggle(name)}
                />
                <bdi className="truncate">{name}</bdi>
              </label>
            ))}
          </div>
        )}
      </Loaded>
    </DialogForm>
  );
}

/** Chooses the handlers whose jobs a list leaves out. */
export function HideHandlers({ hidden, onChange }: HideProps) {
  return (
    <Dialog
      trigger={
        <Button variant="quiet" className="-ml-1">
          <EyeOff />
          Hide handlers
        </Button>
      }
      title="Hide noisy handlers"
      description="Their jobs are left out of the list, its counts and any action on all that match."
    >
      {(close) => (
        <HideForm
          hidden={hidden}
          onChange={(next) => {
            onChange(next);
            close();
          }}
        />
      )}
    </Dialog>
  );
}
