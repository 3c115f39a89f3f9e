import type { Appetite, Channel } from '../../lib/workers/protocol.ts';

/** A claim of this many jobs keeps the database busy for several milliseconds. */
export const heavyBatch = 500;
const coolOffMs = 1000;

/** Two leases share the work, so their claims are lighter, and a workflow's next steps appear only as they settle. */
const staysOpenMs = 300;

/**
 * Decides when a worker also claims through its second lease. With only one, the worker and the database take
 * turns to wait for each other; that matters only when jobs are so quick that each claim is huge.
 */
export class Overflow {
  private open = false;
  private openUntil = 0;
  private closedUntil = 0;
  private secondAsked = false;

  /** Takes in what a claim brought, and says which lease should now claim, if either. */
  note(channel: Channel, jobs: number, more: boolean, now: number): Channel | undefined {
    // It found only what the first lease already has the room for, and asking again at once would be waste.
    if (channel === 1 && this.secondAsked && jobs === 0 && !more) this.closedUntil = now + coolOffMs;
    if (jobs >= heavyBatch) this.openUntil = now + staysOpenMs;
    this.open = now < this.openUntil && now >= this.closedUntil;
    if (channel === 0) return this.open && jobs > 0 ? 1 : undefined;
    // What the second has settled may have freed a limit, and the first would otherwise wait for its next poll.
    return jobs === 0 ? 0 : undefined;
  }

  /** The part of a worker's appetite that one lease asks for. Free slots, floors, memory and suspects go to the first. */
  share(appetite: Appetite, channel: Channel): Appetite {
    const kept = Object.values(appetite.floors).reduce((sum, floor) => sum + floor, 0);
    const capacity = this.open ? Math.max(0, appetite.capacity - kept) / 2 : 0;
    if (channel === 0) return { ...appetite, capacity: appetite.capacity - capacity };
    this.secondAsked = capacity > 0;
    const memory = {
      needs: appetite.needs.map((need) => (need === 0 ? 0 : null)),
      hostRoom: null,
      promised: 0,
    };
    return { ...appetite, ...memory, modes: ['run'], slots: 0, floors: {}, capacity };
  }
}
