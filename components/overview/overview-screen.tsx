'use client';

import type { Overview } from '@/lib/overview/types.ts';
import { BulkProgress } from '../bulk/bulk-progress.tsx';
import { ChartCard } from '../charts/chart-card.tsx';
import { RangeSelect, useMetrics } from '../charts/range.tsx';
import { charts } from '../charts/series.ts';
import { useLive } from '../data/use-live.ts';
import { HandlersTable } from '../jobs/handlers-table.tsx';
import { WaitingAgeNote } from '../limits/waiting-age.tsx';
import { NoQueues } from '../queues/no-queues.tsx';
import { queueColumns } from '../queues/queue-columns.tsx';
import { NearestRuns } from '../runs/nearest-runs.tsx';
import { ScreenHeader } from '../shell/screen-header.tsx';
import { Card, CardPair, MoreLink } from '../ui/card.tsx';
import { countOf, formatNumber } from '../ui/format.ts';
import { Stat, StatStrip } from '../ui/stat-strip.tsx';
import { Loaded } from '../ui/states.tsx';
import { Table } from '../ui/table.tsx';
import { AttentionList } from './attention-list.tsx';
import { BusiestGroups } from './busiest-groups.tsx';
import { FirstSteps } from './first-steps.tsx';
import { MetricStats } from './metric-stats.tsx';

const busiestHandlers = 5;
/** With more than this, the overview may not have been sent them all. */
const manyQueues = 20;

/** Is anything wrong? */
export function OverviewScreen() {
  const live = useLive<Overview>('/overview');
  const { history, latest } = useMetrics();
  const overview = live.data;
  const slots = overview?.slots;
  const isNew =
    overview?.attention.length === 0 && Object.values(overview.jobs).every((count) => count === 0);
  return (
    <>
      <ScreenHeader title="Overview">
        <RangeSelect />
      </ScreenHeader>
      {isNew ? <FirstSteps workers={overview.slots.workers} /> : <AttentionList live={live} />}
      <BulkProgress />
      <StatStrip>
        <MetricStats metrics={latest.data} waiting={overview?.jobs.waiting} />
        <Stat
          label="Slots in use"
          href="/pools"
          value={slots && formatNumber(slots.inUse)}
          unit={
            slots?.workers ? `of ${formatNumber(slots.total)}, ${countOf(slots.hosts, 'host')}` : 'no workers'
          }
        />
      </StatStrip>
      <WaitingAgeNote of={overview} />
      <CardPair>
        <ChartCard chart={charts.throughput} metrics={history} />
        <ChartCard chart={charts.wait} metrics={history} />
      </CardPair>
      <Card label="Queues">
        <Loaded live={live}>
          {({ queues }) => (
            <Table
              label="Queues"
              titled
              columns={queueColumns}
              items={queues}
              keyOf={(queue) => queue.name}
              empty={<NoQueues />}
            />
          )}
        </Loaded>
        {overview && overview.queues.length > manyQueues && (
          <div className="flex justify-end border-t px-4 py-1.5 text-muted">
            <MoreLink href="/queues">All queues</MoreLink>
          </div>
        )}
      </Card>
      <CardPair>
        <BusiestGroups live={live} />
        <NearestRuns />
      </CardPair>
      <Card label="Busiest handlers">
        <Loaded live={history}>
          {({ handlers }) => (
            <HandlersTable key={history.source} handlers={handlers} busiest={busiestHandlers} />
          )}
        </Loaded>
      </Card>
    </>
  );
}
