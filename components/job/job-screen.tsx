'use client';

import { useState } from 'react';
import { isFinished, type Job } from '@/lib/jobs/types.ts';
import type { Wire } from '../data/api.ts';
import { jobPath } from '../data/paths.ts';
import { useLive } from '../data/use-live.ts';
import { CancelJob, DeleteJob, RetryJob } from '../jobs/job-actions.tsx';
import { isParked, stateLooks } from '../jobs/job-states.ts';
import { UnknownOutcomes } from '../once/unknown-outcomes.tsx';
import { ScreenHeader } from '../shell/screen-header.tsx';
import { Unavailable } from '../shell/unavailable.tsx';
import { Status } from '../ui/status.tsx';
import { useHeldUnderDialog } from '../ui/use-held.ts';
import { AttemptErrors } from './attempt-errors.tsx';
import { EditInput } from './edit-input.tsx';
import { JobFacts } from './job-facts.tsx';
import { JobLogs } from './job-logs.tsx';
import { JobNotice } from './job-notice.tsx';
import { JsonCard } from './json-card.tsx';
import { Timeline } from './timeline.tsx';

function Actions({ job: latest, onLeaving }: { job: Wire<Job>; onLeaving: (leaving: boolean) => void }) {
  const job = useHeldUnderDialog(latest);
  const finished = isFinished(job.state);
  const retriable = finished || (job.state === 'scheduled' && !isParked(job));
  return (
    <>
      {job.state !== 'running' && <DeleteJob job={job} onLeaving={onLeaving} />}
      {!finished && <CancelJob job={job} />}
      {retriable && job.editable && <EditInput job={job} />}
      {retriable && <RetryJob job={job} variant={job.state === 'completed' ? 'plain' : 'primary'} />}
    </>
  );
}

/** What happened to this job? */
export function JobScreen({ id }: { id: string }) {
  const [leaving, setLeaving] = useState(false);
  const { data: job, error } = useLive<Job>(jobPath(id), {}, { enabled: !leaving });
  return (
    <>
      <ScreenHeader
        parent={{ href: '/jobs', label: 'Jobs' }}
        title={
          <>
            {job && <bdi>{job.name}</bdi>} #{id}
          </>
        }
        status={job && <Status tone={stateLooks[job.state].tone}>{stateLooks[job.state].label}</Status>}
      >
        {job && <Actions job={job} onLeaving={setLeaving} />}
      </ScreenHeader>
      {job ? (
        <>
          <JobNotice job={job} />
          <UnknownOutcomes jobId={job.id} outcomes={job.unknownOutcomes} />
          <div className="grid items-start gap-3.5 lg:grid-cols-[minmax(0,1fr)_minmax(0,30%)]">
            <div className="grid min-w-0 gap-3.5">
              <Timeline job={job} />
              <AttemptErrors attempts={job.attempts} />
              <JobLogs job={job} />
              <JsonCard title="Input" value={job.input} />
              {job.state === 'completed' && <JsonCard title="Result" value={job.result} />}
            </div>
            <JobFacts job={job} />
          </div>
        </>
      ) : (
        <Unavailable noun="job" error={error} />
      )}
    </>
  );
}
