import Link from 'next/link';
import { jobPath, jobsPath } from '../data/paths.ts';
import { blank } from '../ui/blank.tsx';
import { formatBytes } from '../ui/format.ts';
import { Meter, MeterBar } from '../ui/meter.tsx';
import { Code, Empty } from '../ui/states.tsx';
import { Status } from '../ui/status.tsx';
import { type Column, Table } from '../ui/table.tsx';
import { Elapsed } from '../ui/time.tsx';
import type { Pool, Worker } from './pool.ts';

/** Its jobs by handler, in an order that does not shuffle as they come and go. */
function CurrentJobs({ worker }: { worker: Worker }) {
  if (worker.jobs.length === 0) return <span className="text-muted">No jobs</span>;
  return [...new Set(worker.jobs.map((job) => job.name))].sort().map((name) => {
    const ids = worker.jobs.flatMap((job) => (job.name === name ? job.id : []));
    const only = ids.length === 1 && ids[0];
    return (
      <Link
        key={name}
        href={only ? jobPath(only) : jobsPath({ state: 'running', name })}
        prefetch={false}
        className="mr-3 rounded-sm decoration-line-strong underline-offset-4 -outline-offset-2 hover:underline"
      >
        <bdi>{name}</bdi> <span className="text-muted">{only ? `#${only}` : `×${ids.length}`}</span>
      </Link>
    );
  });
}

function Memory({ bytes, limit }: { bytes: number | null; limit: number | null }) {
  if (bytes === null) return blank;
  return (
    <div className="flex items-center gap-2.5">
      {limit !== null && (
        <span className="min-w-0 flex-1 @max-2xl:hidden">
          <MeterBar used={bytes} limit={limit} />
        </span>
      )}
      <span className={limit === null ? undefined : '@2xl:min-w-27'}>
        {formatBytes(bytes)}
        {limit !== null && <span className="text-muted"> / {formatBytes(limit)}</span>}
      </span>
    </div>
  );
}

function columnsOf({ hosts }: Pool): Column<Worker>[] {
  const limitOf = (worker: Worker) => hosts.find(({ id }) => id === worker.hostId)?.memoryLimitBytes ?? null;
  const isLimited = hosts.some((host) => host.memoryLimitBytes !== null);
  return [
    {
      header: 'Worker',
      width: '@2xl:w-48',
      cell: (worker) => (
        <div className="flex flex-col justify-center @max-2xl:h-13">
          <div className="flex gap-1.5">
            <bdi className="truncate font-medium" title={worker.host}>
              {worker.host}
            </bdi>
            <span className="text-muted">{worker.pid}</span>
            {worker.draining && (
              <Status
                tone="warn"
                title="It is finishing its jobs and takes no more."
                className="ml-1 shrink-0"
              >
                Draining
              </Status>
            )}
          </div>
          <div className="truncate text-xs leading-6 @2xl:hidden">
            <CurrentJobs worker={worker} />
          </div>
        </div>
      ),
    },
    { header: 'Current jobs', from: 'md', cell: (worker) => <CurrentJobs worker={worker} /> },
    {
      header: 'Slots',
      width: 'w-34',
      from: 'lg',
      cell: ({ jobs, concurrency }) => <Meter used={jobs.length} limit={concurrency} soft />,
    },
    {
      header: 'Memory',
      width: isLimited ? 'w-32 @2xl:w-52' : 'w-22',
      cell: (worker) => <Memory bytes={worker.memoryBytes} limit={limitOf(worker)} />,
    },
    {
      header: 'Release',
      width: 'w-36',
      from: 'sm',
      cell: ({ release, currentRelease }) => (
        <div className="flex items-baseline gap-1.5" title={release}>
          <bdi className="truncate font-mono text-xs">{release}</bdi>
          {!currentRelease && <span className="text-warn">old</span>}
        </div>
      ),
    },
    {
      header: 'Up',
      width: 'w-20',
      align: 'end',
      from: 'xl',
      cell: ({ startedAt }) => <Elapsed since={startedAt} />,
    },
  ];
}

/** A pool's processes, with what each runs and weighs. */
export function WorkersTable({ pool }: { pool: Pool }) {
  return (
    <Table
      label="Workers"
      titled
      columns={columnsOf(pool)}
      items={pool.workers}
      keyOf={(worker) => worker.id}
      empty={
        <Empty title="No worker is up">
          Each process that <Code>weir work</Code> starts for this pool shows here.
        </Empty>
      }
    />
  );
}
