import type { DecisionReason } from '@/lib/pools/types.ts';
import { formatNumber, formatTime } from '../ui/format.ts';
import { Empty, Sentence } from '../ui/states.tsx';
import { Status, type Tone } from '../ui/status.tsx';
import { type Column, Table } from '../ui/table.tsx';
import type { Pool } from './pool.ts';

type Decision = Pool['decisions'][number];

const reasons: Record<DecisionReason, { label: string; tone: Tone }> = {
  demand: { label: 'Demand', tone: 'accent' },
  idle: { label: 'Idle', tone: 'muted' },
  minimum: { label: 'Minimum', tone: 'accent' },
  maximum: { label: 'Maximum', tone: 'muted' },
  bounds: { label: 'Bounds', tone: 'muted' },
  memory: { label: 'Memory', tone: 'warn' },
  connections: { label: 'Connections', tone: 'warn' },
  started: { label: 'Started', tone: 'good' },
  stopped: { label: 'Stopped', tone: 'muted' },
  restart: { label: 'Restart', tone: 'accent' },
  recycled: { label: 'Recycled', tone: 'warn' },
  start_failed: { label: 'Start failed', tone: 'bad' },
};

function When({ at }: Decision) {
  return (
    <time dateTime={at} className="text-muted">
      {formatTime(at, 'second')}
    </time>
  );
}

function Resize({ fromWorkers, toWorkers }: Decision) {
  return (
    <span>
      {fromWorkers !== toWorkers && <span className="text-muted">{formatNumber(fromWorkers)} → </span>}
      <span className="font-medium">{formatNumber(toWorkers)}</span>
    </span>
  );
}

const columns: Column<Decision>[] = [
  {
    header: 'Reason',
    cell: (decision) => (
      <div className="flex gap-x-3 gap-y-0.5 py-1 @max-2xl:flex-col @max-2xl:py-1.5 @2xl:items-center">
        <div className="flex shrink-0 items-start gap-3 @2xl:w-24">
          <Status tone={reasons[decision.reason].tone} className="mr-auto">
            {reasons[decision.reason].label}
          </Status>
          <span className="flex gap-3 @2xl:hidden">
            <Resize {...decision} />
            <When {...decision} />
          </span>
        </div>
        <p title={decision.message} className="wrap-anywhere line-clamp-4 whitespace-normal">
          <Sentence text={decision.message} />
        </p>
      </div>
    ),
  },
  { header: 'Workers', width: 'w-20', align: 'end', from: 'md', cell: Resize },
  {
    header: 'Host',
    width: 'w-32',
    inset: true,
    from: 'lg',
    cell: ({ host }) => (
      <bdi title={host} className="text-muted">
        {host}
      </bdi>
    ),
  },
  { header: 'When', width: 'w-33', align: 'end', from: 'md', cell: When },
];

/** The latest changes in a pool's size, each with its reason. */
export function DecisionsTable({ decisions }: { decisions: Decision[] }) {
  return (
    <Table
      label="Decisions"
      titled
      foldAt={10}
      columns={columns}
      items={decisions}
      keyOf={({ at, host, reason, message }) => JSON.stringify([at, host, reason, message])}
      empty={
        <Empty title="No decisions yet">Each time the pool grows or shrinks, the reason shows here.</Empty>
      }
    />
  );
}
