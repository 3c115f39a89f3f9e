'use client';

import { parseAsString, parseAsStringLiteral, useQueryStates } from 'nuqs';
import { batchStatuses, type Batch as StoredBatch } from '@/lib/batches/types.ts';
import type { Page } from '@/lib/jobs/types.ts';
import { batchPath } from '../data/paths.ts';
import { useLive } from '../data/use-live.ts';
import { useSettled } from '../data/use-settled.ts';
import { ScreenHeader } from '../shell/screen-header.tsx';
import { Card } from '../ui/card.tsx';
import { Select } from '../ui/fields.tsx';
import { formatDuration, formatNumber, none } from '../ui/format.ts';
import { NameLink } from '../ui/name-link.tsx';
import { Pager } from '../ui/pager.tsx';
import { SearchInput } from '../ui/search-input.tsx';
import { Code, Empty, Loaded } from '../ui/states.tsx';
import { type Column, Table } from '../ui/table.tsx';
import { Elapsed, RelativeTime } from '../ui/time.tsx';
import { type Batch, BatchBar, BatchStatus, percentDone, statusLabel } from './batch.tsx';

const columns: Column<Batch>[] = [
  {
    header: 'Batch',
    cell: (batch) => (
      <div className="@max-md:py-1">
        <div className="flex gap-1.5">
          <NameLink href={batchPath(batch.id)} name={batch.name} className="font-medium" />{' '}
          <span className="text-muted">#{batch.id}</span>
        </div>
        <div className="flex text-xs @md:hidden">
          <BatchStatus batch={batch} />
        </div>
      </div>
    ),
  },
  {
    header: 'Status',
    width: 'w-28',
    from: 'sm',
    cell: (batch) => (
      <div className="flex">
        <BatchStatus batch={batch} />
      </div>
    ),
  },
  {
    header: 'Handler',
    width: 'w-40',
    from: 'xl',
    cell: ({ jobName }) => <bdi className="text-muted">{jobName}</bdi>,
  },
  {
    header: 'Progress',
    width: 'w-32 @2xl:w-[22%]',
    cell: (batch) => (
      <div className="flex items-center gap-2">
        <BatchBar batch={batch} className="h-1.5" />
        <span className="w-9 shrink-0 text-right">{percentDone(batch)}</span>
      </div>
    ),
  },
  { header: 'Jobs', width: 'w-22', align: 'end', from: 'md', cell: ({ total }) => formatNumber(total) },
  {
    header: 'Failed',
    width: 'w-20',
    align: 'end',
    from: 'md',
    cell: ({ failed }) => (
      <span className={failed > 0 ? 'text-bad' : 'text-muted'}>
        {failed > 0 ? formatNumber(failed) : none}
      </span>
    ),
  },
  {
    header: 'Took',
    width: 'w-22',
    align: 'end',
    from: 'lg',
    cell: ({ createdAt, finishedAt }) =>
      finishedAt ? (
        formatDuration(Date.parse(finishedAt) - Date.parse(createdAt))
      ) : (
        <Elapsed since={createdAt} />
      ),
  },
  {
    header: 'Created',
    width: 'w-26',
    align: 'end',
    from: 'lg',
    cell: ({ createdAt }) => (
      <span className="text-muted">
        <RelativeTime at={createdAt} />
      </span>
    ),
  },
];

const params = {
  status: parseAsStringLiteral(batchStatuses),
  search: parseAsString.withDefault(''),
  cursor: parseAsString,
};

function NoBatches({ filtered }: { filtered: boolean }) {
  if (filtered) return <Empty title="No batch matches">Choose another status, or search for less.</Empty>;
  return (
    <Empty title="No batches yet">
      Enqueue jobs with <Code>weir.enqueueBatch()</Code> to follow, cancel and retry them as one.
    </Empty>
  );
}

/** Batches, newest first, each with how far it is. */
export function BatchesScreen() {
  const [{ status, search: typed, cursor }, setParams] = useQueryStates(params);
  const search = useSettled(typed.trim());
  const live = useLive<Page<StoredBatch>>('/batches', { status, search, cursor }, { keepPrevious: true });
  return (
    <>
      <ScreenHeader title="Batches">
        <div className="flex gap-2 max-sm:w-screen">
          <SearchInput
            label="Search batches"
            className="min-w-0 flex-1 sm:w-56"
            value={typed}
            onChange={(text) => setParams({ search: text, cursor: null })}
          />
          <Select
            aria-label="Status"
            compact
            value={status ?? ''}
            onChange={({ target }) => setParams({ status: params.status.parse(target.value), cursor: null })}
          >
            <option value="">Any status</option>
            {batchStatuses.map((choice) => (
              <option key={choice} value={choice}>
                {statusLabel(choice)}
              </option>
            ))}
          </Select>
        </div>
      </ScreenHeader>
      <Card>
        <Loaded live={live}>
          {({ items }) => (
            <Table
              key={live.source}
              label="Batches"
              columns={columns}
              items={items}
              keyOf={(batch) => batch.id}
              empty={<NoBatches filtered={Boolean(status || search || cursor)} />}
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
