'use client';

import { parseAsString, useQueryState } from 'nuqs';
import type { Page } from '@/lib/jobs/types.ts';
import type { ScheduleStatus } from '@/lib/schedules/types.ts';
import type { Wire } from '../data/api.ts';
import { schedulePath } from '../data/paths.ts';
import { useLive } from '../data/use-live.ts';
import { PauseToggle } from '../limits/pause.tsx';
import { ScreenHeader } from '../shell/screen-header.tsx';
import { Card } from '../ui/card.tsx';
import { formatNumber, none } from '../ui/format.ts';
import { NameLink } from '../ui/name-link.tsx';
import { Pager } from '../ui/pager.tsx';
import { Code, Empty, Loaded } from '../ui/states.tsx';
import { Status } from '../ui/status.tsx';
import { type Column, Table } from '../ui/table.tsx';
import { RelativeTime } from '../ui/time.tsx';
import { RunNow } from './run-now.tsx';
import { TickStatus } from './ticks.tsx';

type Schedule = Wire<ScheduleStatus>;

function Next({ schedule: { paused, pauseNote, overdueSince, nextRuns } }: { schedule: Schedule }) {
  if (paused) {
    return (
      <Status tone="muted" title={pauseNote ?? undefined}>
        Paused
      </Status>
    );
  }
  if (overdueSince) return <Status tone="bad">Overdue</Status>;
  return nextRuns[0] ? <RelativeTime at={nextRuns[0]} future /> : none;
}

function Last({ schedule: { lastTick } }: { schedule: Schedule }) {
  if (!lastTick) return <span className="text-muted">Not yet</span>;
  return (
    <div className="flex items-center gap-2 whitespace-nowrap">
      <TickStatus tick={lastTick} />
      <span className="text-muted">
        <RelativeTime at={lastTick.recordedAt} />
      </span>
    </div>
  );
}

const columns: Column<Schedule>[] = [
  {
    header: 'Schedule',
    width: '@4xl:w-44 @6xl:w-52',
    cell: (schedule) => (
      <div className="flex flex-col justify-center @max-2xl:h-11">
        <NameLink href={schedulePath(schedule.name)} name={schedule.name} className="font-medium" />
        <div className="overflow-hidden text-xs @2xl:hidden">
          <Last schedule={schedule} />
        </div>
      </div>
    ),
  },
  {
    header: 'When',
    from: 'lg',
    cell: ({ cron, description, timezone }) => (
      <div className="truncate" title={`${description} (${cron}), ${timezone}`}>
        {description} <span className="ml-1 text-muted">{timezone}</span>
      </div>
    ),
  },
  { header: 'Last run', width: 'w-52', from: 'md', cell: (schedule) => <Last schedule={schedule} /> },
  { header: 'Next run', width: 'w-21 @2xl:w-26', cell: (schedule) => <Next schedule={schedule} /> },
  {
    header: 'Missed, 7 d',
    width: 'w-24',
    align: 'end',
    from: 'md',
    cell: ({ missedLately }) => (
      <span className={missedLately > 0 ? 'text-warn' : 'text-muted'}>
        {missedLately > 0 ? formatNumber(missedLately) : none}
      </span>
    ),
  },
  {
    header: 'Actions',
    unlabelled: true,
    width: 'w-21 @md:w-44',
    cell: (schedule) => (
      <div className="flex justify-end gap-1.5">
        <span className="@max-md:hidden">
          <RunNow name={schedule.name} size="small" />
        </span>
        <PauseToggle scope="schedule" status={schedule} size="small" className="w-17" />
      </div>
    ),
  },
];

/** Every schedule: did it fire? */
export function SchedulesScreen() {
  const [cursor, setCursor] = useQueryState('cursor', parseAsString.withOptions({ history: 'push' }));
  const live = useLive<Page<ScheduleStatus>>('/schedules', { cursor }, { keepPrevious: true });
  return (
    <>
      <ScreenHeader title="Schedules" />
      <Card>
        <Loaded live={live}>
          {({ items }) => (
            <Table
              key={live.source}
              label="Schedules"
              columns={columns}
              items={items}
              keyOf={({ name }) => name}
              empty={
                <Empty title="No schedules yet">
                  Add <Code>{"schedules: { nightly: { cron: '30 2 * * *', job: report } }"}</Code> to the
                  config, then start <Code>npx weir work</Code>.
                </Empty>
              }
            />
          )}
        </Loaded>
      </Card>
      <Pager cursor={cursor} nextCursor={live.data?.nextCursor} onChange={setCursor} />
    </>
  );
}
