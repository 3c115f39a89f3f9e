import { useQueryState } from 'nuqs';
import { alertRules } from '@/lib/alerts/kinds.ts';
import type { Alert, Delivery } from '@/lib/alerts/types.ts';
import type { Page } from '@/lib/jobs/types.ts';
import type { Wire } from '../data/api.ts';
import type { Query } from '../data/paths.ts';
import { useLive } from '../data/use-live.ts';
import { Card } from '../ui/card.tsx';
import { formatDuration, formatTime } from '../ui/format.ts';
import { NameLink } from '../ui/name-link.tsx';
import { Pager } from '../ui/pager.tsx';
import { Loaded } from '../ui/states.tsx';
import { Status } from '../ui/status.tsx';
import { type Column, Table } from '../ui/table.tsx';
import { RelativeTime } from '../ui/time.tsx';
import { Told } from './open-alerts.tsx';

const pageSize = 8;

function DeliveryState({ state, attempts, error }: Wire<Delivery>) {
  if (state === 'delivered') {
    return <Status tone={error ? 'warn' : 'good'}>{error ? 'In part' : 'Delivered'}</Status>;
  }
  if (state === 'failed') return <Status tone="bad">Failed</Status>;
  return (
    <Status tone={error ? 'warn' : 'accent'}>{error ? 'Retrying' : attempts ? 'Sending' : 'Queued'}</Status>
  );
}

const deliveryColumns: Column<Wire<Delivery>>[] = [
  { header: 'Message', cell: ({ title }) => <bdi title={title}>{title}</bdi> },
  { header: 'Channel', width: 'w-20 @2xl:w-28', cell: ({ channel }) => <bdi title={channel}>{channel}</bdi> },
  { header: 'State', width: 'w-24 @2xl:w-28', cell: (delivery) => <DeliveryState {...delivery} /> },
  {
    header: 'Attempts',
    width: 'w-[30%]',
    from: 'lg',
    cell: ({ attempts, error, nextAttemptAt }) => (
      <span title={error ?? undefined}>
        {attempts}
        {error && nextAttemptAt && (
          <>
            , next <RelativeTime future at={nextAttemptAt} />
          </>
        )}
        {error && <span className="text-muted"> · {error}</span>}
      </span>
    ),
  },
  {
    header: 'Queued',
    width: 'w-28',
    align: 'end',
    from: 'sm',
    cell: ({ createdAt }) => <RelativeTime at={createdAt} />,
  },
];

const pastColumns: Column<Wire<Alert>>[] = [
  { header: 'Alert', cell: ({ title, path }) => <NameLink href={path} name={title} /> },
  {
    header: 'Kind',
    width: 'w-40',
    from: 'lg',
    cell: ({ kind }) => <span className="text-muted">{alertRules[kind].label}</span>,
  },
  { header: 'Who heard', width: 'w-56', from: 'md', cell: (alert) => <Told alert={alert} /> },
  { header: 'Opened', width: 'w-28 @2xl:w-32', align: 'end', cell: ({ openedAt }) => formatTime(openedAt) },
  {
    header: 'Lasted',
    width: 'w-24',
    align: 'end',
    from: 'sm',
    cell: ({ openedAt, resolvedAt }) =>
      formatDuration(Date.parse(resolvedAt ?? openedAt) - Date.parse(openedAt)),
  },
];

interface LogProps<Item> {
  label: string;
  path: string;
  query?: Query;
  /** The name of its cursor in the URL. */
  param: string;
  columns: Column<Wire<Item>>[];
  empty: string;
}

function Log<Item extends { id: string }>({ label, path, query, param, columns, empty }: LogProps<Item>) {
  const [cursor, setCursor] = useQueryState(param);
  const live = useLive<Page<Item>>(path, { ...query, cursor, limit: pageSize }, { keepPrevious: true });
  return (
    <>
      <Card label={label}>
        <Loaded live={live}>
          {({ items }) => (
            <Table
              key={live.source}
              titled
              label={label}
              columns={columns}
              items={items as Wire<Item>[]}
              keyOf={(item) => (item as { id: string }).id}
              empty={<p className="px-4 py-2.5 text-muted">{empty}</p>}
            />
          )}
        </Loaded>
      </Card>
      <Pager
        label={`Pages of ${label.toLowerCase()}`}
        cursor={cursor}
        nextCursor={live.data?.nextCursor}
        onChange={setCursor}
      />
    </>
  );
}

/** Each message to each channel, the newest first. */
export function Deliveries() {
  return (
    <Log<Delivery>
      label="Deliveries"
      path="/alerts/deliveries"
      param="deliveries"
      columns={deliveryColumns}
      empty="Nothing has been sent."
    />
  );
}

/** The alerts that have ended. */
export function PastAlerts() {
  return (
    <Log<Alert>
      label="Past alerts"
      path="/alerts"
      query={{ state: 'resolved' }}
      param="past"
      columns={pastColumns}
      empty="No alert has ended in the last 90 days."
    />
  );
}
