import { parseAsString, useQueryState } from 'nuqs';
import type { Page } from '@/lib/jobs/types.ts';
import type { ScheduleStatus, Tick } from '@/lib/schedules/types.ts';
import type { Wire } from '../data/api.ts';
import { jobPath, schedulePath, workflowPath } from '../data/paths.ts';
import { useLive } from '../data/use-live.ts';
import { blank } from '../ui/blank.tsx';
import { Card } from '../ui/card.tsx';
import { formatDuration, none } from '../ui/format.ts';
import { NameLink } from '../ui/name-link.tsx';
import { Pager } from '../ui/pager.tsx';
import { Empty, Loaded } from '../ui/states.tsx';
import { type Column, Table } from '../ui/table.tsx';
import { formatInZone, missedTicks, TickStatus } from './ticks.tsx';

function Remark({ tick, timezone }: { tick: Wire<Tick>; timezone: string }) {
  const { outcome, missed, firstMissedAt, requestedBy, error } = tick;
  const catchUp =
    firstMissedAt && `Catch-up for ${missedTicks(missed)} since ${formatInZone(firstMissedAt, timezone)}.`;
  const text = [
    catchUp,
    outcome === 'skipped' && 'An earlier run had not finished.',
    requestedBy && `Asked for by ${requestedBy}.`,
    error,
  ]
    .filter(Boolean)
    .join(' ');
  return (
    text && (
      <p
        title={text}
        className={`wrap-anywhere line-clamp-4 whitespace-normal ${catchUp ? 'text-warn' : 'text-muted'}`}
      >
        <bdi>{text}</bdi>
      </p>
    )
  );
}

function Started({ tick: { jobId, runId } }: { tick: Wire<Tick> }) {
  if (jobId) return <NameLink href={jobPath(jobId)} name={`Job #${jobId}`} />;
  if (runId) return <NameLink href={workflowPath(runId)} name={`Run #${runId}`} />;
  return blank;
}

const columnsIn = (timezone: string): Column<Wire<Tick>>[] => [
  {
    header: 'Scheduled for',
    width: '@4xl:w-56',
    cell: (tick) => (
      <div className="whitespace-normal py-1.5">
        <time dateTime={tick.scheduledFor}>{formatInZone(tick.scheduledFor, timezone)}</time>
        <div className="text-xs @4xl:hidden">
          <Remark tick={tick} timezone={timezone} />
        </div>
      </div>
    ),
  },
  { header: 'Outcome', width: 'w-26 @2xl:w-32', cell: (tick) => <TickStatus tick={tick} /> },
  { header: 'Started', width: 'w-22 @2xl:w-34', cell: (tick) => <Started tick={tick} /> },
  {
    header: 'Late by',
    width: 'w-22',
    align: 'end',
    from: 'md',
    cell: ({ outcome, scheduledFor, recordedAt }) =>
      outcome === 'requested' ? none : formatDuration(Date.parse(recordedAt) - Date.parse(scheduledFor)),
  },
  { header: 'Note', inset: true, from: 'lg', cell: (tick) => <Remark tick={tick} timezone={timezone} /> },
];

/** A schedule's ticks, newest first. */
export function History({ schedule: { name, timezone } }: { schedule: Wire<ScheduleStatus> }) {
  const [cursor, setCursor] = useQueryState('cursor', parseAsString.withOptions({ history: 'push' }));
  const live = useLive<Page<Tick>>(
    schedulePath(name, '/history'),
    { cursor, limit: 25 },
    { keepPrevious: true },
  );
  return (
    <>
      <Card title="History" aside={`Times in ${timezone}`}>
        <Loaded live={live}>
          {({ items }) => (
            <Table
              key={live.source}
              label="History"
              columns={columnsIn(timezone)}
              items={items}
              keyOf={({ id }) => id}
              empty={<Empty title="It has not fired yet">Wait for its next run, or run it now.</Empty>}
            />
          )}
        </Loaded>
      </Card>
      <Pager cursor={cursor} nextCursor={live.data?.nextCursor} onChange={setCursor} />
    </>
  );
}
