import { type Metrics, ranges } from '@/lib/metrics/types.ts';
import { ChartCard } from '../charts/chart-card.tsx';
import { pollEveryMs } from '../charts/range.tsx';
import { charts } from '../charts/series.ts';
import { useLive } from '../data/use-live.ts';
import { CardPair } from '../ui/card.tsx';
import type { JobsFilter } from './search-params.ts';

/** How the handler that a list is narrowed to has been doing, over the list's range if it has one. */
export function HandlerCharts({ filter: { name, queue, since } }: { filter: JobsFilter }) {
  const range = ranges.find((each) => each === since) ?? '1h';
  const metrics = useLive<Metrics>(
    '/metrics',
    { range, queue, handler: name },
    { everyMs: pollEveryMs(range), keepPrevious: true },
  );
  return (
    // On a phone the jobs come first.
    <div className="max-lg:order-last">
      <CardPair>
        <ChartCard chart={charts.throughput} metrics={metrics} />
        <div className="grid max-lg:hidden">
          <ChartCard chart={charts.runtime} metrics={metrics} />
        </div>
      </CardPair>
    </div>
  );
}
