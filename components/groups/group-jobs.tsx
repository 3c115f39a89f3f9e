import type { JobSummary, Page } from '@/lib/jobs/types.ts';
import { jobsPath } from '../data/paths.ts';
import { useLive } from '../data/use-live.ts';
import { jobColumns } from '../jobs/job-columns.tsx';
import { Card, MoreLink } from '../ui/card.tsx';
import { formatNumber, none } from '../ui/format.ts';
import { Empty, Loaded } from '../ui/states.tsx';
import { Table } from '../ui/table.tsx';
import { Elapsed } from '../ui/time.tsx';

const words = {
  running: { title: 'Holding the budget', time: 'Running for', empty: 'No job is running' },
  waiting: { title: 'Waiting for it', time: 'Waited', empty: 'No job is waiting' },
};

/** The first of a group's running or waiting jobs. */
export function GroupJobs({
  group,
  state,
  total,
}: {
  group: string;
  state: keyof typeof words;
  total: number;
}) {
  const live = useLive<Page<JobSummary>>('/jobs', { group, state, limit: 8 });
  const { title, time, empty } = words[state];
  return (
    <Card
      title={title}
      aside={total > 0 && <MoreLink href={jobsPath({ group, state })}>All {formatNumber(total)}</MoreLink>}
    >
      <Loaded live={live}>
        {({ items }) => (
          <Table
            label={title}
            items={items}
            keyOf={(job) => job.id}
            empty={<Empty title={empty} />}
            columns={[
              jobColumns.job,
              { ...jobColumns.queue, from: 'sm' },
              { ...jobColumns.cost, from: undefined },
              {
                header: time,
                width: 'w-24',
                align: 'end',
                cell: (job, gone) =>
                  gone ? none : <Elapsed since={(state === 'running' && job.startedAt) || job.readyAt} />,
              },
            ]}
          />
        )}
      </Loaded>
    </Card>
  );
}
