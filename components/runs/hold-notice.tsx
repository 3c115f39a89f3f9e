import { type ReactNode, useId, useState } from 'react';
import type { ExplainedHold, RunRef } from '@/lib/runs/read/types.ts';
import { api } from '../data/api.ts';
import { useChange } from '../data/use-change.ts';
import { ActionButton } from '../shell/actor.tsx';
import { Card } from '../ui/card.tsx';
import { Input } from '../ui/fields.tsx';
import { countOf, formatNumber } from '../ui/format.ts';
import { readWholeNumber } from '../ui/read-number.ts';
import { measureOf, measureWords, type Run, runPath } from './run.ts';
import { RunLink } from './run-link.tsx';

const Figure = ({ value }: { value: number }) => <b>{formatNumber(value)}</b>;

const places = { step: 'before', result: 'after', retry: 'in', handler: 'in' };

/** The subject and verb of "… needs 15 cost units". */
function workOf({ cause, items, limit, step }: ExplainedHold): string {
  if (cause === 'result') return step === null ? 'its input needs' : 'the state with its result needs';
  if (cause === 'retry') return items > 1 ? `${formatNumber(items)} retries need` : 'a retry needs';
  if (cause === 'handler') return 'what its handler starts needs';
  return items > 1 && limit === 'maxCostUnits' ? `its ${countOf(items, 'item')} need` : 'it needs';
}

function Reason({ hold, stopped, owner }: { hold: ExplainedHold; stopped: ReactNode; owner: ReactNode }) {
  const { cause, step, needed, used, max } = hold;
  const left = Math.max(0, max - used);
  return (
    <>
      {stopped ? <>{stopped} is held </> : 'Held '}
      {step === null ? (
        'at its start'
      ) : (
        <>
          {places[cause]} <bdi className="font-semibold">{step}</bdi>
        </>
      )}
      : {workOf(hold)} <Figure value={needed} /> {measureWords[measureOf(hold.limit)].unit}
      {needed === 1 ? '' : 's'} and{' '}
      {used === 0 ? (
        <>
          the limit is <Figure value={max} />
        </>
      ) : (
        <>
          <Figure value={left} /> of {formatNumber(max)} {left === 1 ? 'is' : 'are'} left
        </>
      )}
      {owner && <> in {owner}</>}.{' '}
      <span className="text-muted">
        {cause === 'result' ? 'The result is kept.' : 'Nothing more has been spent.'}
      </span>
    </>
  );
}

function HoldForm({ run, hold }: { run: Run; hold: ExplainedHold }) {
  const id = useId();
  const [typed, setTyped] = useState<string>();
  const [problem, setProblem] = useState<string>();
  const find = (wanted: string): RunRef => run.related.find((other) => other.id === wanted) ?? run;
  const linkTo = (other: RunRef) => other.id !== run.id && <RunLink run={other} inSentence />;
  const owner = find(hold.ownerId);
  // The least that helps would often hold it again at the next step.
  const text = typed ?? formatNumber(Math.max(hold.leastLimit, Math.ceil(hold.max * 1.5)));
  const raise = useChange({
    run: async (limit: number) =>
      api.post(runPath(owner, '/resume'), { [hold.limit]: limit }).then(() => limit),
    done: (limit) => `The limit of #${owner.id} is now ${formatNumber(limit)}.`,
    onError: (error) => setProblem(error.message),
  });
  const submit = () => {
    const { value, problem } = readWholeNumber('New limit', text);
    if (problem !== undefined) return setProblem(problem);
    if (value < hold.leastLimit)
      return setProblem(`It takes at least ${formatNumber(hold.leastLimit)} to go on.`);
    raise.mutate(value, { onSuccess: () => setTyped(undefined) });
  };
  return (
    <form
      noValidate
      onSubmit={(event) => {
        event.preventDefault();
        submit();
      }}
      className="grid items-center gap-x-6 gap-y-2 px-4 py-3 @3xl:grid-cols-[1fr_auto]"
    >
      <p className="wrap-anywhere min-w-0">
        <Reason hold={hold} stopped={linkTo(find(hold.runId))} owner={linkTo(owner)} />
      </p>
      <div className="flex items-center gap-3">
        <label htmlFor={id} className="shrink-0 text-muted">
          New limit
        </label>
        <span className="min-w-0 flex-1 @md:w-22 @md:flex-none">
          <Input
            id={id}
            compact
            inputMode="numeric"
            autoComplete="off"
            className="tabular-nums"
            value={text}
            onChange={({ target }) => {
              setTyped(target.value);
              setProblem(undefined);
            }}
            aria-invalid={problem !== undefined}
            aria-describedby={problem && `${id}-problem`}
          />
        </span>
        <ActionButton type="submit" variant="primary" busy={raise.isPending}>
          Raise and resume
        </ActionButton>
      </div>
      {problem && (
        <p id={`${id}-problem`} role="alert" className="wrap-anywhere col-span-full text-bad @3xl:text-right">
          {problem}
        </p>
      )}
    </form>
  );
}

/** What a limit holds back, and the field that raises it on the run that owns it. */
export function HoldNotice({ run, hold }: { run: Run; hold: ExplainedHold }) {
  return (
    <Card label="Why it is held" className="border-warn">
      <HoldForm key={`${hold.ownerId} ${hold.limit}`} run={run} hold={hold} />
    </Card>
  );
}
