import { useState } from 'react';
import type { UnknownOutcome } from '@/lib/once/types.ts';
import { api, type Wire } from '../data/api.ts';
import { jobPath } from '../data/paths.ts';
import { useChange } from '../data/use-change.ts';
import { ActionButton } from '../shell/actor.tsx';
import { Button } from '../ui/button.tsx';
import { Card } from '../ui/card.tsx';
import { Dialog, DialogForm } from '../ui/dialog.tsx';
import { formatTime, isolate } from '../ui/format.ts';
import { JsonField, readJson } from '../ui/json-field.tsx';
import { Notice } from '../ui/notice.tsx';
import { Code } from '../ui/states.tsx';

interface VerdictProps {
  jobId: string;
  callKey: string;
  happened: boolean;
}

function VerdictForm({ jobId, callKey, happened, close }: VerdictProps & { close: () => void }) {
  const [text, setText] = useState('');
  const [problem, setProblem] = useState<string>();
  const resolve = useChange({
    run: (result: unknown) => api.post(`${jobPath(jobId)}/resolve`, { key: callKey, happened, result }),
    done: () => `Recorded. A retry of job #${jobId} ${happened ? 'skips' : 'makes'} the call.`,
  });
  function submit() {
    const reading = readJson('The result', text);
    setProblem(reading.problem);
    if (!reading.problem) resolve.mutate(reading.value, { onSuccess: close });
  }
  return (
    <DialogForm
      onSubmit={submit}
      action={
        <Button type="submit" variant="primary" busy={resolve.isPending}>
          Record
        </Button>
      }
    >
      {happened && (
        <JsonField label="What it returned (optional)" text={text} onChange={setText} problem={problem} />
      )}
    </DialogForm>
  );
}

function Verdict(props: VerdictProps) {
  const { callKey, happened } = props;
  return (
    <Dialog
      trigger={<ActionButton>{happened ? 'It happened' : 'It did not'}</ActionButton>}
      title={`Record that ${isolate(callKey)} ${happened ? 'happened' : 'did not happen'}?`}
      description={
        happened
          ? 'When you retry the job, it skips the call and goes on with this result.'
          : 'When you retry the job, it makes the call. If the first one took effect after all, that is twice.'
      }
    >
      {(close) => <VerdictForm {...props} close={close} />}
    </Dialog>
  );
}

/** The at-most-once calls that stop a job until a person says how they ended. */
export function UnknownOutcomes({ jobId, outcomes }: { jobId: string; outcomes: Wire<UnknownOutcome>[] }) {
  if (outcomes.length === 0) return null;
  return (
    <Card label="Unknown outcomes" className="divide-y">
      {outcomes.map(({ key, startedAt }) => (
        <Notice
          key={key}
          tone="warn"
          label="Unknown"
          actions={[true, false].map((happened) => (
            <Verdict key={String(happened)} jobId={jobId} callKey={key} happened={happened} />
          ))}
        >
          The call{' '}
          <Code>
            <bdi>{key}</bdi>
          </Code>{' '}
          began at {formatTime(startedAt, 'second')} and may have taken effect. Check with the provider before
          you retry.
        </Notice>
      ))}
    </Card>
  );
}
