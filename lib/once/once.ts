import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { Pending } from '../client/pending.ts';
import type { GivenTransaction, Writer } from '../client/writer.ts';
import { optionsObject, show, validate } from '../config/validate.ts';
import { databaseFailure } from '../db/failures.ts';
import type { BulkWrite } from '../db/statement.ts';
import { WeirError } from '../errors.ts';
import { encodeJson } from '../jobs/json.ts';
import { keySchema } from '../jobs/keys.ts';
import { recordError } from '../jobs/record-error.ts';
import { PermanentError, Snooze } from '../jobs/signals.ts';
import { type Ending, type OnceCall, onceWrites, readTaking, type Taking } from './statements.ts';
import type { Once } from './types.ts';

/** The attempt that a `ctx.once` belongs to. */
export interface OnceAttempt extends Pick<OnceCall, 'name' | 'workerId' | 'jobId'> {
  writer: Writer;
  signal: AbortSignal;
  maxResultBytes: number;
}

const argumentsSchema = z.object({
  key: keySchema,
  fn: z.custom((fn) => typeof fn === 'function', 'must be a function, such as () => send(message)'),
  options: optionsObject({
    tx: z.custom<GivenTransaction>().optional(),
    atMostOnce: z.boolean('must be true or false').default(false),
  })
    .refine(({ tx, atMostOnce }) => !(atMostOnce && tx), {
      path: ['atMostOnce'],
      error: 'cannot be combined with tx, whose rollback would erase the record that fn began',
    })
    .prefault({}),
});

const longestPauseMs = 1000;

/** Makes the `ctx.once` of one attempt. `end` refuses further calls, and waits for those under way. */
export function createOnce(attempt: OnceAttempt): { once: Once; end(): Promise<void> } {
  // The database takes a key that this job holds for one that an earlier attempt left,
  // so its own calls take turns here.
  const latest = new Map<string, Promise<unknown>>();
  const aborted = new Promise((resolve) => attempt.signal.addEventListener('abort', resolve));
  const calls = new Pending();
  let ended = false;

  const once = async (given: unknown, fn: () => unknown, givenOptions: unknown) => {
    const { key, options } = validate(argumentsSchema, { key: given, fn, options: givenOptions }, 'ctx.once');
    if (ended) throw notRunning(attempt.jobId, key);
    attempt.signal.throwIfAborted();
    const start = () => runOnce(attempt, key, fn, options);
    const earlier = latest.get(key);
    const mine = earlier ? Promise.race([earlier, aborted]).then(start, start) : start();
    latest.set(key, mine);
    calls.add();
    try {
      return await mine;
    } finally {
      calls.done();
      if (latest.get(key) === mine) latest.delete(key);
    }
  };
  return {
    once: once as Once,
    end() {
      ended = true;
      return calls.emptied();
    },
  };
}

async function runOnce(
  { writer, signal, maxResultBytes, ...attempt }: OnceAttempt,
  key: string,
  fn: () => unknown,
  { tx, atMostOnce }: { tx?: GivenTransaction; atMostOnce: boolean },
): Promise<unknown> {
  const call: OnceCall = { ...attempt, key, atMostOnce, token: randomUUID() };
  // Inside a wrapped transaction, `fn` may be writing to it, and a record that outlived its rollback would lose that.
  const joins = !atMostOnce && writer.joins(tx);
  const write = async (bulk: BulkWrite<string>, ending?: Ending) => {
    const calls = [JSON.stringify({ ...call, ...ending })];
    const [answer] = await (joins
      ? writer.writeAll(tx, bulk, () => calls)
      : throughOutages(() => writer.writeApart(bulk, calls), signal));
    return answer as string;
  };

  signal.throwIfAborted();
  const take = async () => readTaking(await write(joins ? onceWrites.takeInTransaction : onceWrites.take));
  let taking: Taking = await take();
  for (let pauseMs = 10; taking.verdict === 'busy'; pauseMs = Math.min(2 * pauseMs, longestPauseMs)) {
    await sleep(pauseMs, undefined, { signal });
    taking = await take();
  }
  if (taking.verdict === 'done') return readResult(taking.result);
  if (taking.verdict === 'unknown')
    throw outcomeUnknown(call, `began in job ${taking.jobId} and did not finish`);
  if (taking.verdict === 'lost') throw notRunning(attempt.jobId, key);

  if (signal.aborted) {
    await write(onceWrites.end, { outcome: 'undone' });
    throw signal.reason;
  }

  let value: unknown;
  try {
    value = await fn();
  } catch (thrown) {
    // A request that fails may still have arrived. Only a snooze says that nothing was done.
    const inDoubt = atMostOnce && !(thrown instanceof Snooze);
    // If this fails, as it does in an aborted transaction, the key ends the same way when the job leaves the worker.
    await write(onceWrites.end, { outcome: inDoubt ? 'unknown' : 'undone' }).catch(() => {});
    throw inDoubt
      ? outcomeUnknown(call, `threw (${recordError(thrown).message.slice(0, 500)})`, thrown)
      : thrown;
  }

  let result: string | undefined;
  try {
    if (value !== undefined) result = encodeJson(value, { what: 'result', maxBytes: maxResultBytes });
  } catch (cause) {
    throw new PermanentError(
      `The function of ctx.once(${show(key)}) finished, but what it returned cannot be stored: ${recordError(cause).message}`,
    );
  } finally {
    await write(onceWrites.end, { outcome: 'done', result });
  }
  // The first attempt gets what a later one would.
  return readResult(result);
}

function readResult(json: string | undefined): unknown {
  return json === undefined ? undefined : JSON.parse(json);
}

/** Repeats a write, which its token makes safe, for as long as the job runs. */
async function throughOutages<Result>(write: () => Promise<Result>, signal: AbortSignal): Promise<Result> {
  for (;;) {
    try {
      return await write();
    } catch (error) {
      const passing =
        (databaseFailure(error) ?? 'not_migrated') !== 'not_migrated' || Object(error).code === '40001';
      if (!passing || signal.aborted) throw error;
      await sleep(250);
    }
  }
}

function notRunning(jobId: number, key: string): WeirError {
  const message = `ctx.once(${show(key)}) was not run, because job ${jobId} is no longer running here.`;
  return new WeirError('conflict', message);
}

function outcomeUnknown({ key, jobId }: OnceCall, what: string, cause?: unknown): Error {
  const error = new PermanentError(
    `Outcome unknown: the at-most-once call ${show(key)} ${what}, so it is not repeated. Find out whether it took ` +
      `effect, say so on the job's screen or with \`weir jobs resolve ${jobId}\`, and retry the job.`,
    { cause },
  );
  error.name = 'OutcomeUnknown';
  return error;
}
