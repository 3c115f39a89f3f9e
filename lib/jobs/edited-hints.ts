import type { AnyJob } from './define.ts';
import { type Hints, hintNames } from './hints.ts';

/**
 * The options that a job is prepared with. One whose input was edited keeps the hints it had `before`, which its
 * enqueue call may have set, except those that its definition derives from the input.
 */
export function hintsToPrepare(job: AnyJob, { before, ...options }: Hints & { before?: Hints }): Hints {
  if (!before) return options;
  const kept = hintNames.filter((hint) => typeof job.hints[hint] !== 'function');
  return Object.fromEntries(kept.map((hint) => [hint, before[hint]]));
}
