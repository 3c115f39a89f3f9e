import type { CauseDetail, CauseSummary } from '../../../lib/failures/types.ts';
import { figure } from '../../../lib/operations/wording.ts';
import { errorText } from './jobs.ts';
import { fields, sections, table } from './table.ts';
import { firstLine, indented, time } from './text.ts';

/** A trend in ten characters. */
function bars(trend: number[]): string {
  const size = trend.length / 10;
  const sums = Array.from({ length: 10 }, (_, index) =>
    trend.slice(index * size, (index + 1) * size).reduce((sum, count) => sum + count, 0),
  );
  const highest = Math.max(1, ...sums);
  return sums.map((sum) => '·▁▂▃▄▅▆▇█'[Math.ceil((8 * sum) / highest)]).join('');
}

/** One line for each cause. */
export function causeTable(causes: CauseSummary[]): string {
  return table(causes, {
    cause: (cause) => cause.id,
    jobs: (cause) => figure(cause.jobs),
    name: (cause) => cause.name,
    trend: (cause) => bars(cause.trend),
    'first seen': (cause) => time(cause.firstSeenAt),
    'last seen': (cause) => time(cause.lastSeenAt),
    error: (cause) => firstLine(cause.message),
  });
}

/** A cause with its latest error. */
export function causeDetail(cause: CauseDetail): string {
  const { latest } = cause;
  return sections(
    fields({
      Cause: cause.id,
      Name: cause.name,
      Queue: cause.queue,
      'Failed jobs': figure(cause.jobs),
      'First seen': time(cause.firstSeenAt),
      'First release': cause.firstRelease,
      'Last seen': time(cause.lastSeenAt),
      'Last release': cause.lastRelease,
      'Latest job': latest?.jobId,
    }),
    indented('Latest error', latest?.error ? errorText(latest.error) : cause.message),
  );
}
