/** How often the runner and its guard look at the clock, unless the worker is resting. */
export const tickMs = 100;

/** How often a worker polls all the same while its supervisor looks on its behalf. */
export const coveredPollMs = 60_000;

/** A step's run has usually been read, and its handler called, this long after its claim. */
export const runLoadMs = 15;

/** The times that follow from the lease's length. */
export function leaseTiming(leaseMs: number) {
  return {
    /** How often they do while it rests, holding no job. It is within every margin below. */
    restingTickMs: Math.max(tickMs, Math.min(leaseMs / 12, 2000)),
    /** This long before the lease runs out, handlers are aborted. */
    abortMarginMs: leaseMs / 5,
    /** This long before, the process ends itself, so that it is gone when others may take its jobs. */
    killMarginMs: Math.max(leaseMs / 10, 1.5 * tickMs),
    /** A handler that is still running this long after its abort is taken to be ignoring it. */
    abortGraceMs: leaseMs / 3,
    /** An empty worker takes jobs that must run alone. A busy one offers this often, so that they cannot starve. */
    aloneOfferMs: (leaseMs * 2) / 3,
    /** Such a job may keep a worker's other slots empty this long before another process takes over. */
    aloneWaitMs: leaseMs / 3,
  };
}
