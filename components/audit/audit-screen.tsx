'use client';

import { useQueryStates } from 'nuqs';
import type { AuditEntry } from '@/lib/audit/types.ts';
import type { Page } from '@/lib/jobs/types.ts';
import { useLive } from '../data/use-live.ts';
import { useSettled } from '../data/use-settled.ts';
import { ScreenHeader } from '../shell/screen-header.tsx';
import { Card } from '../ui/card.tsx';
import { Pager } from '../ui/pager.tsx';
import { Empty, Loaded } from '../ui/states.tsx';
import { Table } from '../ui/table.tsx';
import { auditColumns } from './audit-columns.tsx';
import { AuditFilters } from './audit-filters.tsx';
import { auditParams } from './search-params.ts';

function NoChanges({ filtered, more }: { filtered: boolean; more: boolean }) {
  if (more)
    return <Empty title="No match among these changes">Older ones are searched on the next page.</Empty>;
  if (filtered) return <Empty title="No change matches">Try a longer time, or fewer filters.</Empty>;
  return (
    <Empty title="Nothing has been changed yet">
      Each pause, edit, retry and new user shows here, with who did it and the values before and after.
    </Empty>
  );
}

/** Who changed what, and when. */
export function AuditScreen() {
  const [{ cursor, ...filter }, setParams] = useQueryStates(auditParams);
  const search = useSettled(filter.search?.trim());
  const live = useLive<Page<AuditEntry>>('/audit', { ...filter, search, cursor }, { keepPrevious: true });
  return (
    <>
      <ScreenHeader title="Audit log" />
      <AuditFilters filter={filter} onChange={(change) => setParams({ ...change, cursor: null })} />
      <Card>
        <Loaded live={live}>
          {({ items, nextCursor }) => (
            <Table
              key={live.source}
              label="Changes"
              columns={auditColumns}
              items={items}
              keyOf={(entry) => entry.id}
              empty={<NoChanges filtered={Object.values(filter).some(Boolean)} more={nextCursor !== null} />}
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
