import type { Sql } from '../../lib/db/connect.ts';
import { type Footprint, readFootprints, storeFootprints } from '../../lib/pools/footprints.ts';
import { monotonicMs } from '../../lib/workers/clock.ts';
import type { Handler } from '../runner/handlers.ts';

const rereadMs = 10_000;

const larger = (a: number | null | undefined, b: number | null) =>
  b === null ? (a ?? null) : Math.max(a ?? 0, b);

/** What a worker knows of its handlers' recent runs, here and on every other worker. */
export class FootprintBook {
  private stored = new Map<string, Footprint>();
  private readAt = Number.NEGATIVE_INFINITY;
  private covered = false;
  private mayBeStale = true;

  constructor(private readonly handlers: Handler[]) {}

  /** The stored footprint, with what this worker has measured since. */
  of({ job, unstored }: Handler): Footprint {
    const stored = this.stored.get(job.name);
    return {
      meanMs: stored?.meanMs ?? null,
      aloneBytes: larger(stored?.aloneBytes, unstored.aloneBytes),
      sharedBytes: larger(stored?.sharedBytes, unstored.sharedBytes),
    };
  }

  /** A worker is covered only while the footprints stay as they are, so one more reading is enough. */
  cover(covered: boolean): void {
    this.covered = covered;
    this.mayBeStale = true;
  }

  /** Stores what this worker has measured, and now and then reads what all have. */
  async sync(sql: Sql): Promise<void> {
    const ran = this.handlers.filter(({ unstored }) => unstored.runs > 0);
    const measured = ran.map(({ job, unstored }) => ({ name: job.name, ...unstored }));
    for (const handler of ran) {
      this.stored.set(handler.job.name, this.of(handler));
      handler.unstored = { runs: 0, totalMs: 0, aloneBytes: null, sharedBytes: null };
    }
    if (measured.length > 0) await storeFootprints(sql, measured);
    if (!this.mayBeStale || monotonicMs() - this.readAt < rereadMs) return;
    const { covered } = this;
    this.stored = await readFootprints(sql);
    this.mayBeStale = !(covered && this.covered);
    this.readAt = monotonicMs();
  }
}
