const second = 1_000;
const minute = 60 * second;
const hour = 60 * minute;
const day = 24 * hour;

const durationSteps = [
  ...[1, 2, 5, 10, 20, 50, 100, 200, 500],
  ...[1, 2, 5, 10, 20, 30].map((count) => count * second),
  ...[1, 2, 5, 10, 15, 30].map((count) => count * minute),
  ...[1, 2, 3, 6, 12].map((count) => count * hour),
];

function decimalStep(least: number): number {
  const power = 10 ** Math.floor(Math.log10(Math.max(least, 1)));
  return ([1, 2, 5].find((factor) => factor * power >= least) ?? 10) * power;
}

const durationStep = (least: number): number =>
  durationSteps.find((step) => step >= least) ?? decimalStep(least / day) * day;

/** Round values from zero to at least `highest`; for durations, round on a clock. */
export function valueTicks(highest: number, kind: 'number' | 'duration'): number[] {
  let step = (kind === 'duration' ? durationStep : decimalStep)(highest / 4);
  // A fourth step of 20 s would be labelled 1.3 min.
  if (kind === 'duration' && step === 20 * second && highest > minute) step = 30 * second;
  return Array.from({ length: Math.max(1, Math.ceil(highest / step)) + 1 }, (_, index) => index * step);
}

/** A few round local times between `from` and `to`, and whether they are whole days. */
export function timeTicks(from: number, to: number): { ticks: number[]; daily: boolean } {
  const step = durationStep(Math.max(minute, (to - from) / 5));
  const zone = new Date(to).getTimezoneOffset() * minute;
  const ticks: number[] = [];
  for (let at = Math.ceil((from - zone) / step) * step + zone; at <= to; at += step) ticks.push(at);
  return { ticks, daily: step >= day };
}
