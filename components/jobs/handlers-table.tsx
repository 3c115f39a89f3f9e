import type { HandlerMetrics } from '@/lib/metrics/types.ts';
import { jobsPath } from '../data/paths.ts';
import { formatBytes, formatDuration, formatNumber, none } from '../ui/format.ts';
import { NameLink } from '../ui/name-link.tsx';
import { Empty } from '../ui/states.tsx';
import { type Column, Table } from '../ui/table.tsx';

const duration = (ms: number | undefined): string => (ms === undefined ? none : formatDuration(ms));
const figure = { width: 'w-26', align: 'end' } as const;

const figures: Column<HandlerMetrics>[] = [
  {
    ...figure,
    header: 'Completed',
    width: 'w-21 @2xl:w-26',
    cell: ({ completed }) => formatNumber(completed),
  },
  {
    ...figure,
    header: 'Failed attempts',
    width: 'w-28 @2xl:w-32',
    cell: ({ failed }) => (
      <span className={failed > 0 ? 'text-bad' : 'text-muted'}>{formatNumber(failed)}</span>
    ),
  },
  { ...figure, header: 'Wait p95', from: 'lg', cell: ({ wait }) => duration(wait?.p95) },
  { ...figure, header: 'Runtime p50', from: 'md', cell: ({ runtime }) => duration(runtime?.p50) },
  { ...figure, header: 'Runtime p95', from: 'sm', cell: ({ runtime }) => duration(runtime?.p95) },
  { ...figure, header: 'Runtime p99', from: 'lg', cell: ({ runtime }) => duration(runtime?.p99) },
  {
    ...figure,
    header: 'Memory',
    from: 'md',
    cell: ({ memory }) =>
      memory ? (
        <span title={`The last hour’s peak${memory.estimated ? ', estimated from a shared process' : ''}`}>
          {memory.estimated && '≈ '}
          {formatBytes(memory.bytes)}
        </span>
      ) : (
        none
      ),
  },
];

interface HandlersTableProps {
  handlers: HandlerMetrics[];
  queue?: string;
  /** Shows only so many, as a card of its own under that title. */
  busiest?: number;
}

/** What each handler did in the chosen range, busiest first. */
export function HandlersTable({ handlers, queue, busiest }: HandlersTableProps) {
  return (
    <Table
      label={busiest ? 'Busiest handlers' : 'Handlers'}
      titled={busiest !== undefined}
      items={handlers.slice(0, busiest)}
      keyOf={(handler) => handler.name}
      empty={
        <Empty title="No job ran in this range">Each handler’s runs, failures and runtime show here.</Empty>
      }
      columns={[
        { header: 'Handler', cell: ({ name }) => <NameLink href={jobsPath({ name, queue })} name={name} /> },
        ...figures,
      ]}
    />
  );
}
