import { blank } from '../ui/blank.tsx';
import { formatBytes, formatNumber } from '../ui/format.ts';
import { Meter } from '../ui/meter.tsx';
import { Status } from '../ui/status.tsx';
import { type Column, Table } from '../ui/table.tsx';
import { Elapsed } from '../ui/time.tsx';
import { type Host, tuningFields, tuningNames } from './pool.ts';

function troubleOf({ startError, limitedBy, restarting }: Host) {
  if (startError !== null) return <Status tone="bad">Cannot start</Status>;
  if (restarting) return <Status tone="accent">Restarting</Status>;
  if (limitedBy === 'memory') return <Status tone="warn">Short of memory</Status>;
  if (limitedBy === 'connections') return <Status tone="warn">Short of connections</Status>;
  return limitedBy === 'maximum' ? <Status tone="accent">At maximum</Status> : blank;
}

function Flags({ flags }: Pick<Host, 'flags'>) {
  const text = tuningNames
    .flatMap((field) => (field in flags ? `${tuningFields[field].flag} ${flags[field]}` : []))
    .join(' ');
  return text ? (
    <code title={text} className="font-mono text-xs">
      {text}
    </code>
  ) : (
    blank
  );
}

const columns: Column<Host>[] = [
  {
    header: 'Host',
    width: '@2xl:w-48',
    cell: ({ host, pid }) => (
      <div className="flex gap-1.5">
        <bdi className="truncate font-medium" title={host}>
          {host}
        </bdi>
        <span className="text-muted">{pid}</span>
      </div>
    ),
  },
  {
    header: 'Held back by',
    width: '@4xl:w-40',
    from: 'md',
    cell: (host) => <div className="flex">{troubleOf(host)}</div>,
  },
  { header: 'Flags', from: 'lg', cell: Flags },
  {
    header: 'Minimum',
    width: 'w-22',
    align: 'end',
    from: 'lg',
    cell: ({ minWorkers }) => formatNumber(minWorkers),
  },
  {
    header: 'Workers',
    width: 'w-28 @md:w-40',
    inset: true,
    cell: ({ size, maxWorkers, limitedBy }) => <Meter used={size} limit={maxWorkers} soft={!limitedBy} />,
  },
  {
    header: 'Free memory',
    width: 'w-24 @2xl:w-28',
    align: 'end',
    cell: ({ freeMemoryBytes }) => (freeMemoryBytes === null ? blank : formatBytes(freeMemoryBytes)),
  },
  { header: 'Cores', width: 'w-18', align: 'end', from: 'xl', cell: ({ cores }) => formatNumber(cores) },
  {
    header: 'Up',
    width: 'w-20',
    align: 'end',
    from: 'xl',
    cell: ({ startedAt }) => <Elapsed since={startedAt} />,
  },
];

/** The supervisors that run a pool, each within its own bounds. */
export function HostsTable({ hosts }: { hosts: Host[] }) {
  return (
    <Table label="Hosts" titled columns={columns} items={hosts} keyOf={(host) => host.id} empty={null} />
  );
}
