import { parseAsStringLiteral, useQueryState } from 'nuqs';
import { liveMs } from '@/components/data/use-live.ts';
import { type Metrics, type Range, ranges } from '@/lib/metrics/types.ts';
import { type Live, useLive } from '../data/use-live.ts';
import { Select } from '../ui/fields.tsx';

/** Each range in words. */
export const rangeLabels: Record<Range, string> = {
  '15m': 'Last 15 minutes',
  '1h': 'Last hour',
  '6h': 'Last 6 hours',
  '24h': 'Last 24 hours',
  '7d': 'Last 7 days',
  '30d': 'Last 30 days',
};

const rangeParser = parseAsStringLiteral(ranges).withDefault('15m');

/** Chooses the time range, which lives in the URL. */
export function RangeSelect() {
  const [range, setRange] = useQueryState('range', rangeParser);
  return (
    <Select
      aria-label="Time range"
      compact
      className="field-sizing-content"
      value={range}
      onChange={(event) => setRange(rangeParser.parse(event.target.value))}
    >
      {ranges.map((value) => (
        <option key={value} value={value}>
          {rangeLabels[value]}
        </option>
      ))}
    </Select>
  );
}

/** How often a chart of that range is refreshed. */
export const pollEveryMs = (range: Range): number =>
  range === '15m' ? liveMs : range === '1h' ? 5_000 : 15_000;

/** The chosen range. */
export const useRange = (): Range => useQueryState('range', rangeParser)[0];

/** The chosen range for charts, and the latest minutes for headline figures: long ranges change too slowly to poll fast. */
export function useMetrics(
  subject: { queue?: string; group?: string } = {},
): Record<'history' | 'latest', Live<Metrics>> {
  const range = useRange();
  const latest = useLive<Metrics>('/metrics', { range: '15m', ...subject }, { everyMs: pollEveryMs('15m') });
  const longer = useLive<Metrics>(
    '/metrics',
    { range, ...subject },
    { everyMs: pollEveryMs(range), enabled: range !== '15m', keepPrevious: true },
  );
  return { history: range === '15m' ? latest : longer, latest };
}
