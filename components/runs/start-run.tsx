import { Plus } from 'lucide-react';
import { useRouter } from 'next/navigation';
import type { RunKind } from '@/lib/runs/types.ts';
import { api } from '../data/api.ts';
import { ActionButton } from '../shell/actor.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { isolate } from '../ui/format.ts';
import { NamedJsonForm } from './named-json-form.tsx';
import { kindWords, runPath } from './run.ts';

interface StartRunProps {
  kind: RunKind;
  names: string[];
  /** The name that the list is narrowed to. */
  chosen: string | null;
}

/** Starts a run by hand, and opens it. */
export function StartRun({ kind, names, chosen }: StartRunProps) {
  const router = useRouter();
  const title = `Start a ${kindWords[kind].noun}`;
  const [name, json] = kind === 'workflow' ? ['Workflow', 'Input'] : ['Machine', 'Data'];
  return (
    <Dialog
      trigger={
        <ActionButton>
          <Plus />
          {title}
        </ActionButton>
      }
      title={title}
      description={`It runs under its definition’s limits. A worker checks the ${json.toLowerCase()} before anything is spent.`}
    >
      {() => (
        <NamedJsonForm
          labels={{ name, json, action: 'Start' }}
          names={names}
          first={names.find((each) => each === chosen)}
          send={(name, value = {}) =>
            api.post<{ id: string }>(`/${kind}s`, { name, [json.toLowerCase()]: value })
          }
          done={(name, { id }) => `Started ${isolate(name)} #${id}.`}
          onDone={({ id }) => router.push(runPath({ kind, id }))}
        />
      )}
    </Dialog>
  );
}
