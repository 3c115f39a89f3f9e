import type { BulkAction } from '@/lib/bulk/types.ts';
import type { Page } from '@/lib/jobs/types.ts';
import { api, type Wire } from '../data/api.ts';
import { useChange } from '../data/use-change.ts';
import { useLive } from '../data/use-live.ts';
import { ActionButton } from '../shell/actor.tsx';
import { Card } from '../ui/card.tsx';
import { countOf, formatNumber } from '../ui/format.ts';
import { MeterBar } from '../ui/meter.tsx';
import { Notice } from '../ui/notice.tsx';
import { useStillRows } from '../ui/use-still-rows.ts';
import { verbWords } from './words.ts';

function Progress({ action }: { action: Wire<BulkAction> }) {
  const { id, verb, status, count, total, description, actor, error } = action;
  const stop = useChange({
    run: () => api.post<BulkAction>(`/bulk-actions/${id}/stop`),
    done: (stopped) => `Stopped after ${countOf(stopped.count, 'job')}.`,
  });
  const { doing, done } = verbWords[verb];
  const looks = {
    running: error
      ? ({ tone: 'warn', label: 'Stalled' } as const)
      : ({ tone: 'accent', label: doing } as const),
    completed: { tone: 'good', label: done },
    stopped: { tone: 'muted', label: 'Stopped' },
  } as const;
  return (
    <Notice
      {...looks[status]}
      actions={
        status === 'running' && (
          <>
            {total !== null && (
              <div className="w-24 self-center @2xl:w-40">
                <MeterBar used={count} limit={total} soft />
              </div>
            )}
            <ActionButton busy={stop.isPending} onClick={() => stop.mutate()}>
              Stop
            </ActionButton>
          </>
        )
      }
    >
      <b className="tabular-nums">
        {total === null || status === 'completed'
          ? countOf(count, 'job')
          : `${formatNumber(count)} of ${countOf(Math.max(total, count), 'job')}`}
      </b>{' '}
      <span className="text-muted">
        {status === 'stopped' && `${done.toLowerCase()} `}·{' '}
        <bdi>{description.replace(/^jobs with /, '')}</bdi> · by <bdi>{actor}</bdi>
      </span>
      {error && status === 'running' && (
        <span className="block text-warn">{error}. It will be tried again.</span>
      )}
    </Notice>
  );
}

const none: Wire<BulkAction>[] = [];

/** The bulk actions that are running or have just ended, whoever started them. */
export function BulkProgress() {
  const { data } = useLive<Page<BulkAction>>('/bulk-actions', { status: 'current', limit: 20 });
  // One that ends must not pull the list below it out from under the pointer.
  const { rows } = useStillRows(data?.items ?? none, ({ id }) => id);
  // A program's own calls are no news once they have ended.
  const ended = rows.filter(({ item }) => item.status !== 'running' && item.actor !== 'client').slice(0, 1);
  const shown = rows.filter((row) => ended.includes(row) || (row.item.status === 'running' && !row.gone));
  if (shown.length === 0) return null;
  return (
    <Card label="Bulk actions">
      <ul className="divide-y">
        {shown.map(({ key, item }) => (
          <li key={key}>
            <Progress action={item} />
          </li>
        ))}
      </ul>
    </Card>
  );
}
