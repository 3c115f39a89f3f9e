'use client';

import { parseAsString, parseAsStringLiteral, useQueryStates } from 'nuqs';
import { type CauseSummary, causeOrders } from '@/lib/failures/types.ts';
import type { Page } from '@/lib/jobs/types.ts';
import { BulkProgress } from '../bulk/bulk-progress.tsx';
import { RangeSelect, useRange } from '../charts/range.tsx';
import { useLive } from '../data/use-live.ts';
import { useSettled } from '../data/use-settled.ts';
import { Chip } from '../jobs/job-filters.tsx';
import { RetryFailed } from '../jobs/retry-failed.tsx';
import { ScreenHeader } from '../shell/screen-header.tsx';
import { Card } from '../ui/card.tsx';
import { Select } from '../ui/fields.tsx';
import { Pager } from '../ui/pager.tsx';
import { SearchInput } from '../ui/search-input.tsx';
import { Empty, Loaded } from '../ui/states.tsx';
import { Table } from '../ui/table.tsx';
import { causeColumns } from './cause-columns.tsx';

const params = {
  search: parseAsString.withDefault(''),
  sort: parseAsStringLiteral(causeOrders).withDefault('most'),
  name: parseAsString,
  queue: parseAsString,
  cursor: parseAsString,
};

/** What is failing, and since when? */
export function FailuresScreen() {
  const [{ search: typed, sort, name, queue, cursor }, setParams] = useQueryStates(params);
  const search = useSettled(typed.trim());
  const range = useRange();
  const live = useLive<Page<CauseSummary>>(
    '/failures',
    { search, sort, name, queue, range, cursor, limit: 50 },
    { keepPrevious: true },
  );
  const narrow: typeof setParams = (change) => setParams({ ...change, cursor: null });
  const empty =
    search || name || queue ? (
      <Empty title="No failure matches">The search looks in each cause’s handler and latest message.</Empty>
    ) : (
      <Empty title="No failed jobs">
        Jobs that run out of attempts gather here, grouped by handler and error.
      </Empty>
    );

  return (
    <>
      <ScreenHeader title="Failures">
        <div className="max-md:hidden">
          <RangeSelect />
        </div>
        <RetryFailed filter={{ name, queue }} disabled={typed !== '' || !live.data?.items.length}>
          Retry all
        </RetryFailed>
      </ScreenHeader>
      <BulkProgress />
      <search className="flex flex-wrap items-center gap-2">
        <SearchInput
          label="Search failures"
          className="w-64 max-sm:w-0 max-sm:grow"
          value={typed}
          onChange={(text) => narrow({ search: text })}
        />
        <Select
          aria-label="Order"
          compact
          className="field-sizing-content"
          value={sort}
          onChange={(event) => narrow({ sort: params.sort.parse(event.target.value) })}
        >
          <option value="most">Most jobs first</option>
          <option value="latest">Latest first</option>
        </Select>
        <div className="flex min-w-0 gap-2 empty:hidden max-sm:w-full">
          {name && <Chip label="Handler" value={name} onClear={() => narrow({ name: null })} />}
          {queue && <Chip label="Queue" value={queue} onClear={() => narrow({ queue: null })} />}
        </div>
      </search>
      <Card>
        <Loaded live={live}>
          {({ items }) => (
            <Table
              key={live.source}
              label="Causes"
              columns={causeColumns(range === '15m' ? null : range)}
              items={items}
              keyOf={({ id }) => id}
              empty={empty}
            />
          )}
        </Loaded>
      </Card>
      <Pager
        cursor={cursor}
        nextCursor={live.data?.nextCursor}
        onChange={(next) => setParams({ cursor: next }, { history: 'push', scroll: true })}
      />
    </>
  );
}
