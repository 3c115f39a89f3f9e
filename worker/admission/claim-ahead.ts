/** A worker usually claims only what it expects to start within this time. */
export const aheadMs = 50;
const mostAheadMs = 200;

/**
 * How far ahead a worker claims. Most of a claim's cost is the same whatever its size, so while claims queue for the
 * admission lock, each takes enough to last until the next is answered.
 */
export class Horizon {
  /** What would cover a recent wait for the lock, the claim that follows it, and some to spare. */
  private neededMs = 0;

  get ms(): number {
    return Math.max(aheadMs, this.neededMs);
  }

  /** A job that is still waiting for a slot after this long was misjudged, and is given back. */
  get giveBackMs(): number {
    return 2 * this.ms;
  }

  /** Takes in how long an exchange waited for the lock. One long wait is not yet a queue, and changes nothing. */
  noteLockWait(waitMs: number): void {
    this.neededMs += (Math.min(1.5 * waitMs, mostAheadMs) - this.neededMs) / 4;
  }

  /** The time that a claim allows for its reply. It is bounded, so that after a stall nothing needs giving back. */
  blendReplyTime(recentMs: number, replyMs: number): number {
    return recentMs + (Math.min(replyMs, 0.75 * this.ms) - recentMs) / 4;
  }

  /** How much of a slot a job takes up in this time: all of it, unless it is known to be quick. */
  weigh(runtimeMs: number | undefined): number {
    return runtimeMs === undefined ? 1 : Math.min(1, Math.max(0.001, runtimeMs / this.ms));
  }
}

/** A handler's recent runtime, after one more run. */
export function blendRuntime(recentMs: number | undefined, runMs: number): number {
  return recentMs === undefined ? runMs : recentMs + (runMs - recentMs) / 16;
}

/**
 * How long a job's report may wait for company. An exchange for every job would keep the database busier than the
 * jobs keep the workers. Only a job that was claimed ahead may wait, since nobody was asking for its room, and only
 * while the slots have several times as much work lined up.
 */
export function reportPatienceMs(waitedForSlotMs: number, linedUpMs: number): number {
  return waitedForSlotMs < 1 ? 0 : Math.min(linedUpMs, aheadMs) / 3;
}
