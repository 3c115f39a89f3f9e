import { countOf } from '../ui/format.ts';

/** Failures over a range, a bar for each part of it. They come in bursts, which a line would smooth away. */
export function TrendBars({ trend }: { trend: number[] }) {
  const highest = Math.max(1, ...trend);
  const label = `${countOf(
    trend.reduce((sum, count) => sum + count, 0),
    'failure',
  )} in this range`;
  const bars = (height: (count: number) => number) =>
    trend.map((count, index) => `M${index * 4} 20h3v${-height(count)}h-3z`).join('');
  return (
    <svg role="img" viewBox={`0 0 ${trend.length * 4} 20`} preserveAspectRatio="none" className="h-5 w-full">
      <title>{label}</title>
      <path className="fill-line-strong" d={bars(() => 1)} />
      <path className="fill-bad" d={bars((count) => count && Math.max(2, (20 * count) / highest))} />
    </svg>
  );
}
