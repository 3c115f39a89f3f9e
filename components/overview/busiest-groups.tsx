import type { GroupStatus, Overview } from '@/lib/overview/types.ts';
import type { Wire } from '../data/api.ts';
import { limitedPath } from '../data/paths.ts';
import type { Live } from '../data/use-live.ts';
import { NoGroups } from '../groups/no-groups.tsx';
import { BudgetCell } from '../limits/columns.tsx';
import { Card, MoreLink } from '../ui/card.tsx';
import { formatNumber } from '../ui/format.ts';
import { NameLink } from '../ui/name-link.tsx';
import { Loaded } from '../ui/states.tsx';
import { type Column, Table } from '../ui/table.tsx';

const columns: Column<Wire<GroupStatus>>[] = [
  { header: 'Group', cell: ({ name }) => <NameLink href={limitedPath('group', name)} name={name} /> },
  { header: 'Cost budget', width: 'w-[32%] @md:w-[46%]', cell: (status) => <BudgetCell status={status} /> },
  {
    header: 'Waiting',
    width: 'w-28',
    align: 'end',
    cell: ({ waiting, paused }) => (
      <span className="text-muted">
        {formatNumber(waiting)} {paused ? 'paused' : 'waiting'}
      </span>
    ),
  },
];

/** The groups that use or wait for the most. */
export function BusiestGroups({ live }: { live: Live<Overview> }) {
  const active = live.data?.activeGroups;
  return (
    <Card
      title="Busiest groups"
      aside={
        <MoreLink href="/groups?order=busiest">
          {active ? `${formatNumber(active)} active` : 'All groups'}
        </MoreLink>
      }
    >
      <Loaded live={live}>
        {({ busiestGroups }) => (
          <Table
            headless
            label="Busiest groups"
            columns={columns}
            items={busiestGroups}
            keyOf={(group) => group.name}
            empty={<NoGroups title="No group has work right now" />}
          />
        )}
      </Loaded>
    </Card>
  );
}
