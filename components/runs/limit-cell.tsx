import { blank } from '../ui/blank.tsx';
import { formatCompact, formatNumber } from '../ui/format.ts';
import { MeterBar } from '../ui/meter.tsx';
import { heldMeasure, type ListedRun, measureWords, nearestLimit } from './run.ts';

const short = (value: number) => (value < 10_000 ? formatNumber(value) : formatCompact(value));

/** A meter of the limit that a run is nearest to. */
export function NearestMeter({ run }: { run: ListedRun }) {
  const nearest = nearestLimit(run);
  if (!nearest) return blank;
  const { measure, used, limit } = nearest;
  const figures = `${formatNumber(used)} of ${formatNumber(limit)} ${measureWords[measure].label.toLowerCase()}`;
  return (
    <div title={figures} className="flex items-center gap-2.5">
      <MeterBar
        used={used}
        limit={limit}
        soft={run.finishedAt !== null}
        full={heldMeasure(run) !== undefined}
      />
      <span className="min-w-13 shrink-0 whitespace-nowrap @md:min-w-22">
        {short(used)} <span className="text-muted">/ {short(limit)}</span>
      </span>
    </div>
  );
}

/** What that limit counts, and whether it holds the run. */
export function NearestMeasure({ run }: { run: ListedRun }) {
  const nearest = nearestLimit(run);
  if (!nearest) return null;
  const label = measureWords[nearest.measure].label.toLowerCase();
  return heldMeasure(run) ? (
    <span className="text-warn">held: {label}</span>
  ) : (
    <span className="text-muted">{label}</span>
  );
}
