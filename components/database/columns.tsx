import type { DatabaseStatus, TableStatus, TaskStatus } from '@/lib/database/types.ts';
import type { Wire } from '../data/api.ts';
import { blank } from '../ui/blank.tsx';
import { formatBytes, formatDuration, formatNumber, formatTime, none } from '../ui/format.ts';
import { Status, type Tone } from '../ui/status.tsx';
import type { Column } from '../ui/table.tsx';
import { RelativeTime } from '../ui/time.tsx';

const never = <span className="text-muted">Never</span>;
const text = (value: string | null) => (value ? <bdi title={value}>{value}</bdi> : none);

/** A table's size; most are far below a megabyte. */
export const formatSize = (bytes: number): string =>
  bytes < 2 ** 20 ? `${formatNumber(bytes / 1024)} KB` : formatBytes(bytes);

/** Autovacuum's own cue is a fifth of a table; well past that, it is not keeping up. */
const isBloated = ({ liveRows, deadRows }: Wire<TableStatus>) => deadRows > 50_000 + liveRows / 2;

/** Who holds each open transaction. */
export const transactionColumns: Column<Wire<DatabaseStatus>['transactions'][number]>[] = [
  {
    header: 'Holder',
    cell: ({ type, application }) => text(application ?? (type === 'session' ? null : type)),
  },
  { header: 'Id', width: 'w-20 @2xl:w-28', cell: ({ id }) => text(id) },
  { header: 'User', width: 'w-32', from: 'md', cell: ({ user }) => text(user) },
  { header: 'From', width: 'w-32', from: 'lg', cell: ({ address }) => text(address) },
  { header: 'State', width: 'w-40', from: 'md', cell: ({ state }) => text(state) },
  {
    header: 'Last query',
    from: 'lg',
    cell: ({ query, state }) =>
      query ? (
        <span className="font-mono text-xs">{text(query)}</span>
      ) : (
        <span className="text-muted">{state ? 'For admins only' : none}</span>
      ),
  },
  {
    header: 'Open for',
    width: 'w-24',
    align: 'end',
    cell: ({ ageMs, old }) => (
      <span className={old ? 'font-medium text-warn' : undefined}>
        {ageMs === null ? 'Unknown' : formatDuration(ageMs)}
      </span>
    ),
  },
];

/** Each table's size and dead rows. */
export const tableColumns: Column<Wire<TableStatus>>[] = [
  { header: 'Table', cell: ({ name }) => <span className="font-mono text-xs">{name}</span> },
  { header: 'Size', width: 'w-20 @2xl:w-28', align: 'end', cell: ({ bytes }) => formatSize(bytes) },
  {
    header: 'In indexes',
    width: 'w-32',
    align: 'end',
    from: 'md',
    cell: ({ indexBytes }) => formatSize(indexBytes),
  },
  {
    header: 'Rows (est.)',
    width: 'w-28',
    align: 'end',
    from: 'sm',
    cell: ({ liveRows }) => formatNumber(liveRows),
  },
  {
    header: 'Dead rows',
    width: 'w-24 @2xl:w-32',
    align: 'end',
    cell: (table) =>
      isBloated(table) ? (
        <Status tone="warn" title="Vacuum is not keeping up">
          {formatNumber(table.deadRows)}
        </Status>
      ) : (
        formatNumber(table.deadRows)
      ),
  },
  {
    header: 'Vacuumed',
    width: 'w-32',
    align: 'end',
    from: 'md',
    cell: ({ vacuumedAt }) => (vacuumedAt ? <RelativeTime at={vacuumedAt} /> : never),
  },
];

const taskStates: Record<TaskStatus['state'], [Tone, string]> = {
  ok: ['good', 'On time'],
  failing: ['bad', 'Failing'],
  stalled: ['bad', 'Stalled'],
};

/** A round that is this late has been missed, though not yet for long enough to alert on. */
const lateMs = 15_000;

/** Each maintenance task's last success and last error. */
export const taskColumns: Column<Wire<TaskStatus>>[] = [
  { header: 'Task', width: '@2xl:w-40', cell: ({ name }) => name },
  {
    header: 'State',
    width: 'w-24 @2xl:w-28',
    cell: ({ state, overdueMs }) => {
      const [tone, label] =
        state === 'ok' && overdueMs > lateMs ? (['warn', 'Late'] as const) : taskStates[state];
      return <Status tone={tone}>{label}</Status>;
    },
  },
  {
    header: 'Last error',
    from: 'md',
    cell: ({ failedAt, error }) =>
      failedAt ? (
        <>
          <span className="text-muted">{formatTime(failedAt)}</span>{' '}
          <span className="font-mono text-xs">{text(error)}</span>
        </>
      ) : (
        blank
      ),
  },
  {
    header: 'Every',
    width: 'w-24',
    align: 'end',
    from: 'sm',
    cell: ({ everyMs }) => formatDuration(everyMs),
  },
  {
    header: 'Last success',
    width: 'w-28 @2xl:w-32',
    align: 'end',
    cell: ({ succeededAt }) => (succeededAt ? <RelativeTime at={succeededAt} /> : never),
  },
];
