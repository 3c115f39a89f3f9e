'use client';

import { SlidersHorizontal } from 'lucide-react';
import { useQueryState } from 'nuqs';
import type { Page } from '@/lib/jobs/types.ts';
import type { PoolStatus } from '@/lib/pools/types.ts';
import { RangeSelect } from '../charts/range.tsx';
import { poolPath } from '../data/paths.ts';
import { useLive } from '../data/use-live.ts';
import { ScreenHeader } from '../shell/screen-header.tsx';
import { blank } from '../ui/blank.tsx';
import { Card } from '../ui/card.tsx';
import { formatNumber, isolate } from '../ui/format.ts';
import { Meter } from '../ui/meter.tsx';
import { NameLink } from '../ui/name-link.tsx';
import { Pager } from '../ui/pager.tsx';
import { Code, Empty, Loaded } from '../ui/states.tsx';
import { type Column, Table } from '../ui/table.tsx';
import { type Pool, slotsMeter, strategyOf, workersMeter } from './pool.ts';
import { EditPool } from './pool-dialog.tsx';
import { VerdictNotice } from './pool-notices.tsx';
import { SizeChart } from './size-chart.tsx';

/** Each chart polls for itself. */
const mostCharts = 4;

const columns: Column<Pool>[] = [
  {
    header: 'Pool',
    cell: ({ name }) => <NameLink href={poolPath(name)} name={name} className="font-medium" />,
  },
  {
    header: 'Serves',
    from: 'md',
    cell: ({ queues }) => (
      <bdi title={queues.join(', ')} className="text-muted">
        {queues.join() === '*' ? 'Every queue' : queues.join(', ')}
      </bdi>
    ),
  },
  {
    header: 'Strategy',
    width: 'w-22',
    from: 'md',
    cell: (pool) => (pool.readOnly ? blank : (strategyOf(pool) ?? 'mixed')),
  },
  {
    header: 'Hosts',
    width: 'w-18',
    align: 'end',
    from: 'lg',
    cell: ({ hosts, readOnly }) => (readOnly ? blank : formatNumber(hosts.length)),
  },
  {
    header: 'Workers',
    width: 'w-34 @4xl:w-48',
    inset: true,
    cell: (pool) =>
      pool.hosts.length > 0 ? <Meter {...workersMeter(pool)} /> : formatNumber(pool.workers.length),
  },
  {
    header: 'Slots in use',
    width: 'w-34 @4xl:w-48',
    from: 'sm',
    cell: (pool) => (pool.slots.total > 0 ? <Meter {...slotsMeter(pool)} /> : blank),
  },
  {
    header: 'Actions',
    unlabelled: true,
    width: 'w-13 @2xl:w-15',
    cell: ({ name, readOnly }) =>
      !readOnly && (
        <div className="flex justify-end">
          <EditPool name={name} variant="quiet" size="icon" title="Edit pool">
            <SlidersHorizontal />
          </EditPool>
        </div>
      ),
  },
];

/** Would more workers help? */
export function PoolsScreen() {
  const [cursor, setCursor] = useQueryState('cursor');
  const live = useLive<Page<PoolStatus>>('/pools', { cursor });
  const pools = live.data?.items ?? [];
  const charted = pools.filter((pool) => !pool.readOnly).slice(0, mostCharts);
  return (
    <>
      <ScreenHeader title="Pools">{charted.length > 0 && <RangeSelect />}</ScreenHeader>
      {pools.length > 0 && (
        <Card label="Would more workers help?" className="divide-y">
          {pools.map((pool) => (
            <VerdictNotice key={pool.name} pool={pool} named />
          ))}
        </Card>
      )}
      <Card>
        <Loaded live={live}>
          {({ items }) => (
            <Table
              key={live.source}
              label="Pools"
              columns={columns}
              items={items}
              keyOf={(pool) => pool.name}
              empty={
                <Empty title="No pools yet">
                  A pool is a set of worker processes that grows and shrinks with the work. Start one with{' '}
                  <Code>npx weir work</Code>.
                </Empty>
              }
            />
          )}
        </Loaded>
      </Card>
      <Pager
        cursor={cursor}
        nextCursor={live.data?.nextCursor}
        onChange={(next) => setCursor(next, { history: 'push' })}
      />
      <div className="grid gap-3.5 empty:hidden lg:grid-cols-2 lg:*:odd:last:col-span-2">
        {charted.map(({ name }) => (
          <SizeChart key={name} name={name} title={`Size of ${isolate(name)}`} />
        ))}
      </div>
    </>
  );
}
