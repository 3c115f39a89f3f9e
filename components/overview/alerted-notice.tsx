import type { Attention } from '@/lib/overview/types.ts';
import type { Wire } from '../data/api.ts';
import { limitedPath, namedPath, schedulePath, withQuery } from '../data/paths.ts';
import { HolderSentence } from '../database/holder.tsx';
import { ButtonLink } from '../ui/button.tsx';
import { countOf, formatDuration, formatNumber, formatTime } from '../ui/format.ts';
import { NameLink } from '../ui/name-link.tsx';
import { Notice } from '../ui/notice.tsx';
import { Code, Sentence } from '../ui/states.tsx';

type Kind =
  | 'failed_runs'
  | 'over_budget'
  | 'missed_schedule'
  | 'undelivered'
  | 'stalled_task'
  | 'old_transaction'
  | 'long_wait';

const to = (href: string, label: string) => <ButtonLink href={href}>{label}</ButtonLink>;
const quoted = (error: string) => <bdi className="font-mono text-xs">{error}</bdi>;

function runsOf(count: number, name: string) {
  return (
    <b>
      {formatNumber(count)} <bdi>{name}</bdi> {count === 1 ? 'run' : 'runs'}
    </b>
  );
}

/** What needs attention besides jobs and their limits: runs, schedules, waits, alerts and the database. */
export function AlertedNotice({ item }: { item: Extract<Wire<Attention>, { kind: Kind }> }) {
  switch (item.kind) {
    case 'failed_runs': {
      const { runKind, runId, name, count } = item;
      const href =
        count > 1 ? withQuery(`/${runKind}s`, { status: 'failed', name }) : namedPath(`${runKind}s`, runId);
      return (
        <Notice tone="bad" label="Failing" actions={to(href, 'Inspect')}>
          {runsOf(count, name)} failed since {formatTime(item.since)}
          {count > 1 && ', the last'} with {quoted(item.error)}
        </Notice>
      );
    }
    case 'over_budget': {
      const { runKind, runId, name, runs, listed } = item;
      return (
        <Notice
          tone="warn"
          label="Over budget"
          actions={
            <>
              {listed > 1 && to(withQuery(`/${runKind}s`, { status: 'over_budget', name }), 'See all')}
              {to(namedPath(`${runKind}s`, runId), 'Raise or cancel')}
            </>
          }
        >
          {runsOf(runs, name)} {runs === 1 ? 'is held. It' : `are held. #${runId}`} needs{' '}
          <Code>{item.limit}</Code> raised from {formatNumber(item.max)} to {formatNumber(item.needs)}.{' '}
          <span className="text-muted">Its progress is kept.</span>
        </Notice>
      );
    }
    case 'missed_schedule':
      return (
        <Notice
          tone={item.missed && !item.error ? 'warn' : 'bad'}
          label="Missed"
          actions={to(schedulePath(item.name), 'Open schedule')}
        >
          Schedule <NameLink inSentence href={schedulePath(item.name)} name={item.name} />{' '}
          {item.error ? (
            <>could not fire: {quoted(item.error)}</>
          ) : item.missed ? (
            `missed ${countOf(item.missed, 'tick')} and made one catch-up run. Check whether that is enough.`
          ) : (
            <Sentence text={`is ${formatDuration(item.lateMs)} late. Start a worker with \`weir work\`.`} />
          )}
        </Notice>
      );
    case 'undelivered':
      return (
        <Notice tone="bad" label="Undelivered" actions={to('/alerts', 'Open alerts')}>
          Alerts are not reaching{' '}
          <b>
            <bdi>{item.channel}</bdi>
          </b>
          . {item.error} <span className="text-muted">Fix the channel, then send a test.</span>
        </Notice>
      );
    case 'stalled_task':
      return (
        <Notice tone="bad" label="Stalled" actions={to('/database', 'Open database')}>
          Maintenance {item.workers > 0 && <b>{item.tasks.join(', ')}</b>} is {formatDuration(item.overdueMs)}{' '}
          overdue
          {item.workers === 0 ? (
            <Sentence text=", with no worker to do it. Start one with `weir work`." />
          ) : item.error ? (
            <>, failing with {quoted(item.error)}</>
          ) : (
            '.'
          )}
        </Notice>
      );
    case 'old_transaction':
      return (
        <Notice tone="warn" label="Old transaction" actions={to('/database', 'Open database')}>
          <HolderSentence holder={item.holder} />
        </Notice>
      );
    case 'long_wait':
      return (
        <Notice tone="warn" label="Late" actions={to(limitedPath('queue', item.queue), 'Open queue')}>
          Queue <NameLink inSentence href={limitedPath('queue', item.queue)} name={item.queue} /> has{' '}
          {countOf(item.waiting, 'job')} waiting, the oldest for {formatDuration(item.oldestWaitMs)}.{' '}
          <span className="text-muted">
            <Sentence text={item.why} />
          </span>
        </Notice>
      );
  }
}
