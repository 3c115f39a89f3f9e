import type { Hints } from '../../lib/jobs/hints.ts';
import type { Snapshot } from '../../lib/runs/snapshot.ts';
import { monotonicMs } from '../../lib/workers/clock.ts';
import type { Channel, Claimed } from '../../lib/workers/protocol.ts';
import type { MemorySample } from '../admission/memory-watch.ts';
import type { Handler } from './handlers.ts';

/** Why a handler was told to stop. */
export type AbortCause = 'timeout' | 'cancelled' | 'interrupted';

/** A job from its claim until it is reported. */
export interface HeldJob {
  id: number;
  /** The lease it is in, and must be reported to. */
  channel: Channel;
  queue: string;
  group: string;
  handler: Handler;
  input: unknown;
  attempt: number;
  crashes: number;
  /** The enqueue options of a job that is to be prepared and not run. */
  unprepared: Hints | undefined;
  /** The run that it is part of, or that pays for it. */
  runId: string | undefined;
  /** That run as it was at the claim. */
  run: Snapshot | undefined;
  traceparent: string | undefined;
  hasUniqueKey: boolean;
  /** Names its work when a retry may have to make the job anew. */
  identity: string | undefined;
  /** Times on the monotonic clock. */
  readyAt: number;
  claimedAt: number;
  startedAt: number;
  /** Its handler has not been called: its input is being checked, its unique key freed or its run read. */
  checking: boolean;
  /** The process's memory as it started. */
  memoryAtStart: MemorySample | undefined;
  /** How many runs the process had begun, and how many were going, with this one. */
  startNumber: number;
  runningAtStart: number;
  aborted: { cause: AbortCause; at: number; reason: Error } | undefined;
  /** Made only if the handler asks for its signal: it costs more than the rest of a short job. */
  controller: AbortController | undefined;
  /** Waits for its calls of `ctx.once`, if the handler has asked for that. */
  endOnce: (() => Promise<void>) | undefined;
}

/** Turns a claim into chains of jobs. */
export function holdChains(claimed: Claimed, channel: Channel, handlers: Map<string, Handler>): HeldJob[][] {
  const now = monotonicMs();
  const runs =
    claimed.runs && new Map<string | undefined, Snapshot>(claimed.runs.map((run) => [run.id, run]));
  let index = -1;
  return claimed.chains.map(([queue, name, group, ids]) => {
    const handler = handlers.get(name) as Handler;
    return ids.map((id): HeldJob => {
      index++;
      return {
        id,
        channel,
        queue,
        group,
        handler,
        input: claimed.inputs[index],
        attempt: (claimed.spentAttempts?.[id] ?? 0) + 1,
        crashes: claimed.crashes?.[id] ?? 0,
        unprepared: claimed.unprepared?.[id],
        runId: claimed.runIds?.[id],
        run: runs?.get(claimed.runIds?.[id]),
        traceparent: claimed.traceparents?.[id],
        identity: undefined,
        hasUniqueKey: claimed.uniqueKeys?.[id] === true,
        readyAt: now - (claimed.waitedMs[index] as number),
        claimedAt: now,
        startedAt: 0,
        checking: false,
        memoryAtStart: undefined,
        startNumber: 0,
        runningAtStart: 0,
        aborted: undefined,
        controller: undefined,
        endOnce: undefined,
      };
    });
  });
}

/** Tells a running job's handler to stop. The first cause stands. */
export function abortJob(job: HeldJob, cause: AbortCause, reason: Error): void {
  job.aborted ??= { cause, at: monotonicMs(), reason };
  job.controller?.abort(reason);
}

/** The signal that `abortJob` fires. */
export function signalOf(job: HeldJob): AbortSignal {
  job.controller ??= new AbortController();
  if (job.aborted) job.controller.abort(job.aborted.reason);
  return job.controller.signal;
}
