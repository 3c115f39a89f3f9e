import ms from 'ms';
import type { Client } from '../../lib/client/index.ts';
import { retryDelayMs } from '../../lib/jobs/backoff.ts';
import type { AnyJob } from '../../lib/jobs/define.ts';
import { hintsToPrepare } from '../../lib/jobs/edited-hints.ts';
import { parseInput, resolveHints } from '../../lib/jobs/hints.ts';
import { encodeJson } from '../../lib/jobs/json.ts';
import { recordError } from '../../lib/jobs/record-error.ts';
import { PermanentError, Snooze } from '../../lib/jobs/signals.ts';
import { traceAttempt } from '../../lib/telemetry/spans.ts';
import { monotonicMs } from '../../lib/workers/clock.ts';
import type { Report, Settlement } from '../../lib/workers/protocol.ts';
import { Obsolete, type Performed, type RunDesk } from '../runs/desk.ts';
import { contextOf } from './context.ts';
import { type Effects, withEffects } from './effects.ts';
import type { HeldJob } from './held-job.ts';

/** What every attempt needs from its worker. */
export interface AttemptEnvironment {
  weir: Client;
  runs: RunDesk;
  effects: Effects;
  maxResultBytes: number;
}

type Ending = Omit<Settlement, 'id' | 'startedAt' | 'endedAt'>;

/** Runs or prepares one job, and says how it went once its handler has really ended. It never rejects. */
export function runJob(held: HeldJob, environment: AttemptEnvironment): Promise<Report> {
  if (held.unprepared) return attempt(held, environment);
  return traceAttempt(held, () => withEffects(held, environment.effects, () => attempt(held, environment)));
}

async function attempt(held: HeldJob, environment: AttemptEnvironment): Promise<Report> {
  const { maxResultBytes } = environment;
  const { job } = held.handler;
  let input: unknown;
  try {
    input = parseInput(job, held.input);
    if (input instanceof Promise) {
      held.checking = true;
      input = await input;
      held.checking = false;
      const aborted = abortedEnding(held);
      if (aborted) return ended(held, aborted);
    }
    if (held.unprepared)
      return {
        id: held.id,
        outcome: 'prepared',
        hints: resolveHints(job, input, hintsToPrepare(job, held.unprepared)),
      };
  } catch (thrown) {
    const { name, message } = recordError(thrown);
    return ended(held, { outcome: 'failed', error: { name, message }, permanent: true, badInput: true });
  }

  const ctx = contextOf(held, environment);
  let value: unknown;
  let report: Performed['report'];
  try {
    if (held.runId === undefined) value = await job.run(input, ctx);
    else ({ value, report } = await environment.runs.perform(held, held.runId, input, ctx));
  } catch (thrown) {
    return ended(held, abortedEnding(held) ?? thrownEnding(held, thrown));
  }
  // A handler that returns after an abort may only have stopped early, so its job is not taken as done.
  const aborted = abortedEnding(held);
  if (aborted) return ended(held, aborted);

  try {
    const result =
      value === undefined ? 'null' : encodeJson(value, { what: 'result', maxBytes: maxResultBytes });
    const move = report && (await report(result));
    return {
      id: held.id,
      outcome: 'completed',
      startedAt: held.startedAt,
      endedAt: monotonicMs(),
      result,
      move,
    };
  } catch (thrown) {
    const message = `The handler finished and is not run again, but its result cannot be stored. ${recordError(thrown).message}`;
    return ended(held, { outcome: 'failed', error: { name: 'InvalidResult', message }, permanent: true });
  }
}

/** What a job's signal is aborted with when its time is up. */
export function timeoutError(job: Pick<AnyJob, 'timeoutMs'>): Error {
  return new DOMException(
    `The job ran past its timeout of ${ms(job.timeoutMs, { long: true })}.`,
    'TimeoutError',
  );
}

/** The end of an attempt that ran out of time. */
export function timeoutEnding(job: Pick<AnyJob, 'timeoutMs' | 'backoffMs'>, attempt: number): Ending {
  const { name, message } = timeoutError(job);
  return { outcome: 'timeout', error: { name, message }, delayMs: retryDelayMs(attempt, job.backoffMs) };
}

function ended(held: HeldJob, ending: Ending): Settlement {
  return { id: held.id, startedAt: held.startedAt, endedAt: monotonicMs(), ...ending };
}

function abortedEnding({ aborted, handler, attempt }: HeldJob): Ending | undefined {
  if (!aborted) return undefined;
  return aborted.cause === 'timeout' ? timeoutEnding(handler.job, attempt) : { outcome: aborted.cause };
}

function thrownEnding({ handler, attempt }: HeldJob, thrown: unknown): Ending {
  let permanent = false;
  try {
    if (thrown instanceof Snooze) return { outcome: 'snoozed', delayMs: thrown.delayMs };
    if (thrown instanceof Obsolete) return { outcome: 'cancelled' };
    permanent = thrown instanceof PermanentError;
  } catch {
    // Even `instanceof` throws on a revoked proxy; that is an ordinary failure.
  }
  const delayMs = retryDelayMs(attempt, handler.job.backoffMs);
  return { outcome: 'failed', error: recordError(thrown), permanent, delayMs };
}
