'use client';

import type { ScheduleStatus } from '@/lib/schedules/types.ts';
import type { Wire } from '../data/api.ts';
import { jobsPath, schedulePath, withQuery } from '../data/paths.ts';
import { useLive } from '../data/use-live.ts';
import { PauseFor, PauseToggle } from '../limits/pause.tsx';
import { ScreenHeader } from '../shell/screen-header.tsx';
import { Unavailable } from '../shell/unavailable.tsx';
import { Card, CardPair } from '../ui/card.tsx';
import { Fact, Facts } from '../ui/facts.tsx';
import { NameLink } from '../ui/name-link.tsx';
import { Code, Empty } from '../ui/states.tsx';
import { RelativeTime } from '../ui/time.tsx';
import { History } from './history.tsx';
import { RunNow } from './run-now.tsx';
import { ScheduleNotices } from './schedule-notices.tsx';
import { formatInZone } from './ticks.tsx';

interface Props {
  schedule: Wire<ScheduleStatus>;
}

function Definition({ schedule: { description, cron, timezone, kind, target, overlap } }: Props) {
  const targetPath = kind === 'job' ? jobsPath({ name: target }) : withQuery('/workflows', { name: target });
  return (
    <Facts>
      <Fact label="When">{description}</Fact>
      <Fact label="Cron">
        <Code>{cron}</Code>
      </Fact>
      <Fact label="Time zone">{timezone}</Fact>
      <Fact label={kind === 'job' ? 'Handler' : 'Workflow'}>
        <NameLink href={targetPath} name={target} className="text-accent" />
      </Fact>
      <Fact label="Overlap">
        {overlap === 'skip' ? 'Skips a tick while a run is unfinished' : 'Runs may overlap'}
      </Fact>
    </Facts>
  );
}

function NextRuns({ schedule: { nextRuns, timezone } }: Props) {
  return (
    <Card title="Next runs" aside={`Times in ${timezone}`}>
      {nextRuns.length === 0 ? (
        <Empty title="None while it is paused" />
      ) : (
        <ol className="divide-y">
          {nextRuns.map((at) => (
            <li key={at} className="flex min-h-9 items-center gap-4 px-4 py-1.5">
              <time dateTime={at} className="min-w-36 shrink-0">
                {formatInZone(at, timezone)}
              </time>
              {formatInZone(at) !== formatInZone(at, timezone) && (
                <span className="truncate text-muted @max-lg:hidden">{formatInZone(at)} your time</span>
              )}
              <span className="ml-auto shrink-0 text-muted">
                <RelativeTime at={at} future />
              </span>
            </li>
          ))}
        </ol>
      )}
    </Card>
  );
}

/** One schedule: did it fire, and when will it next? */
export function ScheduleScreen({ name }: { name: string }) {
  const { data: schedule, error } = useLive<ScheduleStatus>(schedulePath(name));
  return (
    <>
      <ScreenHeader parent={{ href: '/schedules', label: 'Schedules' }} title={<bdi>{name}</bdi>}>
        {schedule && (
          <>
            <PauseFor scope="schedule" status={schedule} />
            <PauseToggle scope="schedule" status={schedule} className="min-w-18" />
            <RunNow name={name} variant="primary" />
          </>
        )}
      </ScreenHeader>
      {schedule ? (
        <>
          <ScheduleNotices schedule={schedule} />
          <CardPair>
            <Definition schedule={schedule} />
            <NextRuns schedule={schedule} />
          </CardPair>
          <History schedule={schedule} />
        </>
      ) : (
        <Unavailable noun="schedule" error={error} />
      )}
    </>
  );
}
