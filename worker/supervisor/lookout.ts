import type { PoolLoad } from '../../lib/pools/load.ts';
import type { Crew } from './crew.ts';

/** Lets a pool's one look stand in for the polls of its idle workers, for as long as it finds nothing. */
export class Lookout {
  private readonly lapse: NodeJS.Timeout;
  private footprintSum: number | null = null;

  /** If no look has ended for `trustMs`, the workers poll again, so a look that fails or hangs delays no job. */
  constructor(
    private readonly crew: Crew,
    trustMs: number,
  ) {
    this.lapse = setTimeout(() => this.tell(false), trustMs).unref();
  }

  /** Takes in a look that has just ended. `idle` if nothing is running and nothing could start. */
  note(load: PoolLoad, idle: boolean): void {
    // Only a claim can tell for sure that a waiting job is blocked.
    const waiting = load.queues.some((queue) => queue.waiting > 0);
    this.tell(idle && !waiting && !load.stirring && load.footprintSum === this.footprintSum);
    this.footprintSum = load.footprintSum;
    this.lapse.refresh();
  }

  private tell(covered: boolean): void {
    for (const worker of this.crew.processes) {
      if (worker.workerId === undefined || worker.covered === covered) continue;
      worker.covered = covered;
      worker.send({ type: 'cover', covered });
    }
  }
}
