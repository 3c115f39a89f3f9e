import Link from 'next/link';
import type { CauseSummary } from '@/lib/failures/types.ts';
import type { Wire } from '../data/api.ts';
import { withQuery } from '../data/paths.ts';
import { formatNumber, isolate, none } from '../ui/format.ts';
import type { Column } from '../ui/table.tsx';
import { RelativeTime } from '../ui/time.tsx';
import { causePath, RetryCause } from './cause.tsx';
import { TrendBars } from './trend-bars.tsx';

/** The columns of the Failures screen. Its links keep the `range`. */
export const causeColumns = (range: string | null): Column<Wire<CauseSummary>>[] => [
  {
    header: 'Cause',
    cell: ({ id, name, queue, message, firstSeenAt }) => (
      <Link
        href={withQuery(causePath(id), { range })}
        prefetch={false}
        title={message}
        className="group my-1 block rounded-sm -outline-offset-2"
      >
        <span className="wrap-anywhere line-clamp-2 whitespace-normal font-medium font-mono text-xs leading-5 @2xl:line-clamp-1 decoration-line-strong underline-offset-4 group-hover:underline">
          <bdi>{message || 'No message'}</bdi>
        </span>{' '}
        <span className="block truncate text-muted text-xs leading-5">
          <bdi>{name}</bdi>
          <span className="@max-4xl:hidden">
            {' '}
            in <bdi>{queue}</bdi>
          </span>
          <span className="@4xl:hidden">
            {' '}
            · began <RelativeTime at={firstSeenAt} />
          </span>
        </span>
      </Link>
    ),
  },
  {
    header: 'Failed',
    width: 'w-18 @2xl:w-22',
    align: 'end',
    cell: ({ jobs }) => <span className="font-semibold">{formatNumber(jobs)}</span>,
  },
  {
    header: 'Trend',
    width: 'w-39',
    from: 'md',
    inset: true,
    cell: ({ trend }) => <TrendBars trend={trend} />,
  },
  {
    header: 'First seen',
    width: 'w-26',
    align: 'end',
    from: 'lg',
    cell: ({ firstSeenAt }) => (
      <span className="text-muted">
        <RelativeTime at={firstSeenAt} />
      </span>
    ),
  },
  {
    header: 'Last seen',
    width: 'w-26',
    align: 'end',
    from: 'sm',
    cell: ({ lastSeenAt }) => <RelativeTime at={lastSeenAt} />,
  },
  {
    header: 'Release',
    width: 'w-32',
    from: 'xl',
    inset: true,
    cell: ({ firstRelease, lastRelease }) => (
      <span
        title={`First seen in ${firstRelease ?? none}, last seen in ${lastRelease ?? none}`}
        className="font-mono text-muted text-xs"
      >
        {lastRelease ?? none}
      </span>
    ),
  },
  {
    header: 'Actions',
    unlabelled: true,
    width: 'w-19 @2xl:w-21',
    cell: (cause, gone) => (
      <div className="flex justify-end">
        <RetryCause
          cause={cause}
          size="small"
          disabled={gone}
          aria-label={`Retry ${isolate(cause.name)}: ${cause.message.slice(0, 60)}`}
        >
          Retry
        </RetryCause>
      </div>
    ),
  },
];
