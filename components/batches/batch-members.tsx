import { parseAsString, parseAsStringLiteral, useQueryStates } from 'nuqs';
import { memberStates } from '@/lib/batches/types.ts';
import type { JobSummary, Page } from '@/lib/jobs/types.ts';
import { batchPath } from '../data/paths.ts';
import { useLive } from '../data/use-live.ts';
import { JobsTable } from '../jobs/jobs-table.tsx';
import { Card } from '../ui/card.tsx';
import { CountTabs } from '../ui/count-tabs.tsx';
import { formatNumber } from '../ui/format.ts';
import { Pager } from '../ui/pager.tsx';
import { Empty, Loaded } from '../ui/states.tsx';
import { type Batch, statusLabel } from './batch.tsx';

const params = { state: parseAsStringLiteral(memberStates), cursor: parseAsString };

/** A batch's counts, each of which leads to its jobs. */
export function BatchMembers({ batch }: { batch: Batch }) {
  const [{ state, cursor }, setParams] = useQueryStates(params, { history: 'push' });
  const live = useLive<Page<JobSummary>>(batchPath(batch.id, '/jobs'), { state, cursor, limit: 25 });
  const tabs = [null, ...memberStates].map((value) => ({
    value,
    label: value === null ? 'All' : value === 'pending' ? 'Pending' : statusLabel(value),
    count: formatNumber(batch[value ?? 'total']),
    tone: value === 'failed' ? ('bad' as const) : undefined,
  }));
  const gone = state !== 'pending' && !cursor && batch[state ?? 'total'] > 0;
  return (
    <>
      <CountTabs
        label="States"
        tabs={tabs}
        current={state}
        onChange={(next) => setParams({ state: next, cursor: null })}
      />
      <Card>
        <Loaded live={live}>
          {({ items }) =>
            items.length > 0 ? (
              <JobsTable
                key={live.source}
                jobs={items}
                filter={state && state !== 'pending' ? { state } : {}}
                more={false}
              />
            ) : gone ? (
              <Empty title="These jobs are no longer kept">
                They were deleted or pruned, and still count here.
              </Empty>
            ) : (
              <Empty title={state ? `No ${state} jobs` : 'No jobs'} />
            )
          }
        </Loaded>
      </Card>
      <Pager
        cursor={cursor}
        nextCursor={live.data?.nextCursor}
        onChange={(next) => setParams({ cursor: next })}
      />
    </>
  );
}
