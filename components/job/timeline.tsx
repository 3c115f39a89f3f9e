import type { Job } from '@/lib/jobs/types.ts';
import type { Wire } from '../data/api.ts';
import { useNow } from '../data/use-now.ts';
import { Card } from '../ui/card.tsx';
import { formatDuration, formatTime, none } from '../ui/format.ts';
import { PhaseLegend, phaseFills } from '../ui/phases.tsx';
import { Status } from '../ui/status.tsx';
import { type Column, Table } from '../ui/table.tsx';
import { type TimelineRow, timelineRows } from './timeline-rows.ts';

function Bars({ row, start, end }: { row: TimelineRow; start: number; end: number }) {
  const percent = (ms: number) => `${(ms / (end - start || 1)) * 100}%`;
  const bar = (label: string, from: number, to: number, fill: string) => (
    <span
      title={`${label} for ${formatDuration(to - from)}, from ${formatTime(from, 'second')}`}
      className={`absolute ${fill}`}
      style={{ left: percent(from - start), width: percent(to - from) }}
    />
  );
  return (
    <div className="relative mr-1 flex h-4 items-center">
      {bar('Scheduled', row.from, row.readyAt, phaseFills.scheduled)}
      {bar('Waiting', row.readyAt, row.startedAt ?? row.to, phaseFills.waiting)}
      {row.startedAt !== null &&
        bar(
          'Running',
          row.startedAt,
          row.to,
          `min-w-1 ${row.tone === 'bad' ? 'h-2 rounded-xs bg-bad' : phaseFills.running}`,
        )}
    </div>
  );
}

/** A job's scheduled, waiting and running time, a row for each run. */
export function Timeline({ job }: { job: Wire<Job> }) {
  const rows = timelineRows(job, useNow());
  const [start, end] = [rows[0]?.from ?? 0, rows.at(-1)?.to ?? 0];
  const columns: Column<TimelineRow>[] = [
    { header: '#', width: 'w-10', cell: ({ number }) => <span className="text-muted">{number}</span> },
    {
      header: 'Outcome',
      width: 'w-26 @2xl:w-28',
      cell: ({ label, tone }) => (
        <div className="flex">
          <Status tone={tone}>{label}</Status>
        </div>
      ),
    },
    {
      header: `${formatDuration(end - start)} in all`,
      cell: (row) => <Bars row={row} start={start} end={end} />,
    },
    {
      header: 'Waited',
      width: 'w-19',
      align: 'end',
      from: 'sm',
      cell: ({ readyAt, startedAt, to }) =>
        to > readyAt ? formatDuration((startedAt ?? to) - readyAt) : none,
    },
    {
      header: 'Ran',
      width: 'w-19',
      align: 'end',
      cell: ({ startedAt, to }) => (startedAt === null ? none : formatDuration(to - startedAt)),
    },
    {
      header: 'Worker',
      width: 'w-32',
      align: 'end',
      from: 'md',
      cell: ({ worker }) => (
        <span title={worker ?? undefined} className="text-muted">
          {worker ?? none}
        </span>
      ),
    },
  ];
  return (
    <Card title="Timeline" aside={<PhaseLegend phases={['scheduled', 'waiting', 'running']} />}>
      <Table
        label="Timeline"
        columns={columns}
        items={rows}
        keyOf={({ number }) => String(number)}
        empty={null}
      />
    </Card>
  );
}
