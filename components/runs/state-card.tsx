import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { clsx } from 'clsx';
import { useState } from 'react';
import type { StateAt, StateChanges } from '@/lib/runs/read/types.ts';
import { api } from '../data/api.ts';
import { Card } from '../ui/card.tsx';
import { Select } from '../ui/fields.tsx';
import { countOf, formatNumber } from '../ui/format.ts';
import { JsonView } from '../ui/json-view.tsx';
import { Pending } from '../ui/states.tsx';
import { changeLines } from './change-lines.ts';
import { kindWords, type Run, runPath } from './run.ts';

interface AtProps {
  run: Run;
  seq: number;
}

/** A state may be megabytes, so it is not polled. The latest transition's is read again when the run has moved. */
function useAt<Result>({ run, seq }: AtProps, view: 'changes' | 'state') {
  const path = runPath(run, `/transitions/${seq}/${view}`);
  return useQuery({
    queryKey: ['transition', path, seq >= run.seq && run.updatedAt],
    queryFn: () => api.get<Result>(path),
    staleTime: Number.POSITIVE_INFINITY,
    refetchInterval: ({ state }) => (state.error ? 2_000 : false),
    placeholderData: keepPreviousData,
    structuralSharing: false,
  });
}

/** Beside a history longer than this, the card stays in view. */
const longHistory = 12;

const signs = { '+': 'text-good', '-': 'text-bad', ' ': '' };

function Changes(props: AtProps) {
  const { data, error } = useAt<StateChanges>(props, 'changes');
  if (!data) return <Pending error={error} />;
  const lines = data.keys.flatMap((entry) =>
    changeLines(entry).map((line, index) => ({
      ...line,
      comma: line.ends && entry !== data.keys.at(-1),
      id: `${index} ${entry.key}`,
    })),
  );
  return (
    <div className="px-4 py-3 font-mono text-xs leading-5.5">
      {'{'}
      {lines.map(({ id, sign, text, shape, comma }) => (
        <div key={id} className={clsx('flex', signs[sign])}>
          <span className="w-[2ch] shrink-0">{sign}</span>
          <span className="wrap-anywhere min-w-0 whitespace-pre-wrap pl-[4ch] -indent-[4ch]">
            {text}
            {shape && <span className={clsx(sign === ' ' && 'text-muted')}>{shape}</span>}
            {comma && ','}
          </span>
        </div>
      ))}
      {data.moreKeys > 0 && (
        <div className="pl-[2ch] text-muted">and {countOf(data.moreKeys, 'more key')}</div>
      )}
      {'}'}
    </div>
  );
}

function Whole(props: AtProps) {
  const { data, error } = useAt<StateAt>(props, 'state');
  if (!data) return <Pending error={error} />;
  return (
    <>
      <JsonView value={data.state} />
      {data.payload != null && (
        <>
          <h3 className="border-y px-4 py-2 font-medium">Payload</h3>
          <JsonView value={data.payload} />
        </>
      )}
    </>
  );
}

/** The state at one transition: what changed, or the whole of it. */
export function StateCard({ run, seq }: AtProps) {
  const [view, setView] = useState('changes');
  const noun = kindWords[run.kind].state;
  const open = run.steps.some((step) => step.seq === seq && step.outcome === null);
  return (
    <Card
      label={noun}
      className={clsx(
        run.lastSeq > longHistory &&
          'xl:sticky xl:top-3.5 xl:max-h-[calc(100dvh-1.75rem)] xl:self-start xl:overflow-y-auto',
      )}
      title={
        seq === 0
          ? `${noun} at the start`
          : `${noun} ${open ? 'in' : 'after'} transition ${formatNumber(seq)}`
      }
      aside={
        <Select
          aria-label="View"
          compact
          className="text-ink"
          value={view}
          onChange={({ target }) => setView(target.value)}
        >
          <option value="changes">Changes</option>
          <option value="whole">Whole</option>
        </Select>
      }
    >
      {view === 'changes' ? <Changes run={run} seq={seq} /> : <Whole run={run} seq={seq} />}
    </Card>
  );
}
