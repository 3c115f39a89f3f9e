import { clsx } from 'clsx';
import { useState } from 'react';
import type { Job } from '@/lib/jobs/types.ts';
import type { Wire } from '../data/api.ts';
import { Card } from '../ui/card.tsx';
import { countOf, formatTime } from '../ui/format.ts';
import { JsonView } from '../ui/json-view.tsx';

type Line = Wire<Job>['logs'][number];

const shownAtFirst = 50;
const inlineCharacters = 120;
const levelText = { debug: 'text-muted', info: 'text-muted', warn: 'text-warn', error: 'text-bad' };

/** The run nearest in time: a line's own number for its attempt starts again when the job is retried by hand. */
function runOf({ at }: Line, attempts: Wire<Job>['attempts']): number {
  const index = attempts.findIndex(({ finishedAt }, place) => {
    const next = attempts[place + 1];
    return (
      !next || 2 * Date.parse(at) < Date.parse(finishedAt ?? next.startedAt) + Date.parse(next.startedAt)
    );
  });
  return Math.max(0, index);
}

function LogRow({ line: { at, level, message, data } }: { line: Line }) {
  const json = JSON.stringify(data) ?? '';
  return (
    <div className="grid grid-cols-[auto_1fr] gap-x-3 px-4 font-mono text-xs leading-6 hover:bg-hover @md:grid-cols-[auto_2.5rem_minmax(0,1fr)]">
      <time dateTime={at} title={at} className="text-muted">
        {formatTime(at, 'second')}
      </time>
      <span className={levelText[level]}>{level}</span>
      <div className="wrap-anywhere min-w-0 whitespace-pre-wrap @max-md:col-span-2 @max-md:-mt-1">
        <bdi className={clsx(level === 'debug' && 'text-muted')}>{message}</bdi>{' '}
        {json.length <= inlineCharacters ? (
          <bdi className="text-muted">{json}</bdi>
        ) : (
          <FoldedData data={data} json={json} />
        )}
      </div>
    </div>
  );
}

function FoldedData({ data, json }: { data: unknown; json: string }) {
  const [open, setOpen] = useState(false);
  return (
    <details onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary className="truncate rounded-sm text-muted">{json.slice(0, inlineCharacters)}…</summary>
      {open && <JsonView value={data} />}
    </details>
  );
}

/** What the handler logged, under the run that logged it. */
export function JobLogs({ job: { logs, droppedLogs, attempts } }: { job: Wire<Job> }) {
  const [whole, setWhole] = useState(false);
  if (logs.length === 0) return null;
  const from = whole ? 0 : Math.max(0, logs.length - shownAtFirst);
  const lines = logs
    .slice(from)
    .map((line, index) => ({ line, key: droppedLogs + from + index, run: runOf(line, attempts) }));
  return (
    <Card title="Logs" aside={droppedLogs > 0 && `${countOf(droppedLogs, 'earlier line')} not kept`}>
      {from > 0 && (
        <button
          type="button"
          onClick={() => setWhole(true)}
          className="h-8 border-b text-muted hover:bg-hover hover:text-ink"
        >
          Show {countOf(from, 'earlier line')}
        </button>
      )}
      <div className="divide-y">
        {[...new Set(lines.map(({ run }) => run))].map((run) => (
          <div key={run} className="py-2">
            <h3 className="truncate px-4 pb-1 font-medium">
              Attempt {run + 1} <span className="font-normal text-muted">{attempts[run]?.worker}</span>
            </h3>
            {lines.map(({ line, key, run: own }) => own === run && <LogRow key={key} line={line} />)}
          </div>
        ))}
      </div>
    </Card>
  );
}
