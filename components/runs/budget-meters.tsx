import { formatTime, none } from '../ui/format.ts';
import { MeterStat, Stat, StatStrip } from '../ui/stat-strip.tsx';
import { heldMeasure, measuresOf, measureWords, type Run } from './run.ts';

/** What a run has used of each limit. A machine has four, and its timer takes the fifth place. */
export function BudgetMeters({ run }: { run: Run }) {
  return (
    <StatStrip>
      {measuresOf(run.kind).map((measure) => (
        <MeterStat
          key={measure}
          label={measureWords[measure].label}
          {...run.budget[measure]}
          soft={run.finishedAt !== null}
          full={heldMeasure(run) === measure}
          unlimited={run.begun ? undefined : 'Limit not known yet'}
        />
      ))}
      {run.kind === 'machine' && <Timer run={run} />}
    </StatStrip>
  );
}

function Timer({ run: { outline, step, wakeAt, finishedAt } }: { run: Run }) {
  const after = outline?.kind === 'machine' && outline.states.find(({ name }) => name === step)?.after;
  const set = after && wakeAt && !finishedAt;
  return (
    <Stat
      label="Timer"
      value={
        set ? formatTime(wakeAt, Date.parse(wakeAt) - Date.now() < 3_600_000 ? 'second' : 'minute') : none
      }
    >
      <span className="truncate">
        {set ? (
          <>
            Then <bdi>{after.to}</bdi>
          </>
        ) : (
          'None is set'
        )}
      </span>
    </Stat>
  );
}
