import type { NearestRuns as Nearest } from '@/lib/runs/read/types.ts';
import { useLive } from '../data/use-live.ts';
import { Card, MoreLink } from '../ui/card.tsx';
import { formatNumber } from '../ui/format.ts';
import { Empty, Loaded } from '../ui/states.tsx';
import { type Column, Table } from '../ui/table.tsx';
import { NearestMeasure, NearestMeter } from './limit-cell.tsx';
import type { ListedRun } from './run.ts';
import { RunLink } from './run-link.tsx';

const title = 'Workflows nearest a limit';

const columns: Column<ListedRun>[] = [
  { header: 'Run', cell: (run) => <RunLink run={run} /> },
  { header: 'Used', width: 'w-[44%] @md:w-[36%]', cell: (run) => <NearestMeter run={run} /> },
  { header: 'Limit', width: 'w-39', align: 'end', from: 'sm', cell: (run) => <NearestMeasure run={run} /> },
];

/** The Overview's live workflow budgets: held runs first, then those with least room. */
export function NearestRuns() {
  const live = useLive<Nearest>('/workflows/nearest');
  const { unfinished, capped } = live.data ?? {};
  return (
    <Card
      title={title}
      aside={
        <MoreLink href="/workflows">
          {unfinished ? `${formatNumber(unfinished)}${capped ? '+' : ''} under way` : 'All runs'}
        </MoreLink>
      }
    >
      <Loaded live={live}>
        {({ items }) => (
          <Table
            headless
            label={title}
            columns={columns}
            items={items}
            keyOf={(run) => run.id}
            empty={
              <Empty title="No workflow is under way">
                Each run shows here with the limit it is nearest to.
              </Empty>
            }
          />
        )}
      </Loaded>
    </Card>
  );
}
