import { limitedPath } from '../data/paths.ts';
import { blank } from '../ui/blank.tsx';
import { countOf, formatNumber } from '../ui/format.ts';
import { Meter } from '../ui/meter.tsx';
import { NameLink } from '../ui/name-link.tsx';
import { Empty } from '../ui/states.tsx';
import { type Column, Table } from '../ui/table.tsx';
import { type Pool, type QueueShare, queueShares } from './pool.ts';

const foldAt = 8;

/** Coarse, so that rows do not swap places at every refresh. */
const magnitude = ({ backlog }: QueueShare): number => Math.ceil(Math.log10(1 + backlog));

const columns: Column<QueueShare>[] = [
  {
    header: 'Queue',
    cell: ({ name }) => <NameLink href={limitedPath('queue', name)} name={name} className="font-medium" />,
  },
  {
    header: 'Backlog',
    width: 'w-20',
    align: 'end',
    from: 'sm',
    cell: ({ backlog }) => formatNumber(backlog),
  },
  {
    header: 'Floor',
    width: 'w-14 @2xl:w-16',
    align: 'end',
    cell: ({ floor }) => (floor > 0 ? formatNumber(floor) : blank),
  },
  {
    header: 'Running / share',
    width: 'w-36 @md:w-52',
    inset: true,
    cell: ({ running, share }) => (
      <div
        title={
          running > share
            ? `Borrowing ${countOf(running - share, 'slot')} that other queues are not using`
            : undefined
        }
      >
        <Meter used={running} limit={share} soft />
      </div>
    ),
  },
];

/** Each queue's share of the slots, against what it runs. */
export function SharesTable({ pool }: { pool: Pool }) {
  const queues = queueShares(pool);
  // Past the fold a busy queue would go unseen.
  if (queues.length > foldAt) queues.sort((a, b) => magnitude(b) - magnitude(a));
  return (
    <Table
      label="Shares"
      titled
      columns={columns}
      items={queues}
      foldAt={foldAt}
      keyOf={(queue) => queue.name}
      empty={
        <Empty title="No queue has a share">
          While the pool runs, its slots are shared among the queues that are configured or were active in the
          last hour.
        </Empty>
      }
    />
  );
}
