/** A worker claims only what it expects to start within this time. */
export const aheadMs = 50;

/** A job that is still waiting for a slot after this long was misjudged, and is given back. */
export const giveBackMs = 2 * aheadMs;

/** A handler's recent runtime, after one more run. */
export function blendRuntime(recentMs: number | undefined, runMs: number): number {
  return recentMs === undefined ? runMs : recentMs + (runMs - recentMs) / 16;
}

/** The time that a claim allows for its reply. It is bounded, so that after a stall nothing needs giving back. */
export function blendReplyTime(recentMs: number, replyMs: number): number {
  return recentMs + (Math.min(replyMs, 0.75 * (giveBackMs - aheadMs)) - recentMs) / 4;
}

/** How much of a slot a job takes up in the time claimed ahead for: all of it, unless it is known to be quick. */
export function slotWeight(runtimeMs: number | undefined): number {
  return runtimeMs === undefined ? 1 : Math.min(1, Math.max(0.001, runtimeMs / aheadMs));
}

/**
 * How long a job's report may wait for company. An exchange for every job would keep the database busier than the
 * jobs keep the workers. Only a job that was claimed ahead may wait, since nobody was asking for its room, and only
 * while the slots have several times as much work lined up.
 */
export function reportPatienceMs(waitedForSlotMs: number, linedUpMs: number): number {
  return waitedForSlotMs < 1 ? 0 : Math.min(linedUpMs, aheadMs) / 3;
}
