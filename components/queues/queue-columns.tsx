import type { QueueStatus } from '@/lib/overview/types.ts';
import { Sparkline } from '../charts/sparkline.tsx';
import type { Wire } from '../data/api.ts';
import { limitedColumns } from '../limits/columns.tsx';
import { blank } from '../ui/blank.tsx';
import { formatEstimate, formatNumber } from '../ui/format.ts';
import type { Column } from '../ui/table.tsx';

const shared = limitedColumns('queue');

/** The columns of every table of queues. */
export const queueColumns: Column<Wire<QueueStatus>>[] = [
  shared.name,
  shared.heldBack,
  shared.waiting,
  shared.running,
  {
    header: 'Per minute',
    width: 'w-41',
    inset: true,
    from: 'xl',
    cell: ({ trend, perMinute, paused }) => (
      <div className="flex items-center gap-2">
        <span className="w-18 shrink-0">
          <Sparkline values={trend} tone={paused ? 'muted' : 'accent'} />
        </span>
        {formatNumber(perMinute)}
      </div>
    ),
  },
  shared.oldest,
  {
    header: 'Clears in',
    width: 'w-26',
    align: 'end',
    from: 'lg',
    cell: ({ clearsInMs, paused }) => {
      if (clearsInMs === null || paused) return blank;
      return clearsInMs === 'not_clearing' ? (
        <span className="text-warn">Not clearing</span>
      ) : (
        formatEstimate(clearsInMs)
      );
    },
  },
  shared.budget,
  shared.actions,
];
