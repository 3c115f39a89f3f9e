import { parseAsString, parseAsStringLiteral, useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import type { Page } from '@/lib/jobs/types.ts';
import type { Scope } from '@/lib/limits/types.ts';
import type { GroupStatus } from '@/lib/overview/types.ts';
import type { Wire } from '../data/api.ts';
import { useLive } from '../data/use-live.ts';
import { useSettled } from '../data/use-settled.ts';
import { ScreenHeader } from '../shell/screen-header.tsx';
import { Card } from '../ui/card.tsx';
import { Select } from '../ui/fields.tsx';
import { isolate } from '../ui/format.ts';
import { Pager } from '../ui/pager.tsx';
import { SearchInput } from '../ui/search-input.tsx';
import { Empty, Loaded } from '../ui/states.tsx';
import { type Column, Table } from '../ui/table.tsx';
import { scopeTitles } from './subject.ts';
import { WaitingAgeNote } from './waiting-age.tsx';

interface LimitedListProps<Status> {
  scope: Scope;
  columns: Column<Wire<Status>>[];
  empty: ReactNode;
}

const params = {
  search: parseAsString.withDefault(''),
  order: parseAsStringLiteral(['name', 'busiest']).withDefault('name'),
  cursor: parseAsString,
};

/** The screen that lists queues or groups, with search and pages in the URL. */
export function LimitedList<Status extends GroupStatus>({ scope, columns, empty }: LimitedListProps<Status>) {
  const [{ search: typed, order, cursor }, setParams] = useQueryStates(params);
  const search = useSettled(typed.trim());
  const live = useLive<Page<Status>>(
    `/${scope}s`,
    { search, order, cursor, limit: 50 },
    { keepPrevious: true },
  );
  const title = `${scopeTitles[scope]}s`;
  return (
    <>
      <ScreenHeader title={title}>
        <Select
          aria-label="Order"
          compact
          value={order}
          onChange={(event) => setParams({ order: event.target.value as typeof order, cursor: null })}
        >
          <option value="name">By name</option>
          <option value="busiest">Busiest first</option>
        </Select>
        <SearchInput
          label={`Search ${scope}s`}
          className="w-64 max-sm:w-[calc(100vw-9.25rem)]"
          value={typed}
          onChange={(text) => setParams({ search: text, cursor: null })}
        />
      </ScreenHeader>
      <Card>
        <Loaded live={live}>
          {({ items }) => (
            <Table
              key={live.source}
              label={title}
              columns={columns}
              items={items as Wire<Status>[]}
              keyOf={(status) => status.name}
              empty={
                search ? (
                  <Empty
                    title={`No ${order === 'busiest' ? 'busy ' : ''}${scope} matches “${isolate(search)}”`}
                  />
                ) : order === 'busiest' ? (
                  <Empty title={`No ${scope} has work right now`} />
                ) : (
                  empty
                )
              }
            />
          )}
        </Loaded>
      </Card>
      <WaitingAgeNote
        of={live.data?.items.find((status) => status.waitingAgeMs !== undefined)}
        subject={scope === 'group' ? 'The waiting jobs of patterns' : undefined}
      />
      <Pager
        cursor={cursor}
        nextCursor={live.data?.nextCursor}
        onChange={(next) => setParams({ cursor: next }, { history: 'push', scroll: true })}
      />
    </>
  );
}
