import type { Page } from '@/lib/jobs/types.ts';
import type { GroupStatus } from '@/lib/overview/types.ts';
import { withQuery } from '../data/paths.ts';
import { useLive } from '../data/use-live.ts';
import { Card, MoreLink } from '../ui/card.tsx';
import { isolate } from '../ui/format.ts';
import { Empty, Loaded } from '../ui/states.tsx';
import { Table } from '../ui/table.tsx';
import { limitedColumns } from './columns.tsx';
import { isPatternName, type Subject, scopeTitles } from './subject.ts';

/** A pattern has no jobs or history of its own, so its screen leads to the names like it. */
export function PatternDetail({ scope, status }: Subject) {
  const [search = ''] = status.name.split('*').toSorted((a, b) => b.length - a.length);
  const live = useLive<Page<GroupStatus>>(`/${scope}s`, { search, limit: 25 });
  const title = `${scopeTitles[scope]}s${search && ` with “${isolate(search)}” in their name`}`;
  return (
    <Card title={title} aside={<MoreLink href={withQuery(`/${scope}s`, { search })}>All</MoreLink>}>
      <Loaded live={live}>
        {({ items }) => (
          <Table
            label={title}
            columns={Object.values(limitedColumns(scope))}
            items={items.filter(({ name }) => !isPatternName(name))}
            keyOf={({ name }) => name}
            empty={<Empty title="None has work right now" />}
          />
        )}
      </Loaded>
    </Card>
  );
}
