import ms from 'ms';
import type { Client, EnqueueOptions } from '../../lib/client/index.ts';
import { optionsObject, show, validate, wholeNumber } from '../../lib/config/validate.ts';
import type { Sql } from '../../lib/db/connect.ts';
import { WeirError } from '../../lib/errors.ts';
import { type AnyJob, isJobDefinition } from '../../lib/jobs/define.ts';
import type { Job } from '../../lib/jobs/types.ts';
import { type Duration, duration, parseDuration, timerDuration } from '../../lib/units.ts';
import type { Clock } from './clock.ts';
import { Shift, type TestAttempt } from './shift.ts';
import type { TestWorker } from './test-worker.ts';
import type { DrainOptions } from './types.ts';

/** What a driver works with. */
export interface Rig {
  client: Client;
  sql: Sql;
  clock: Clock;
  worker: TestWorker;
  jobs: AnyJob[];
  /** By job id, what its handler threw last. */
  thrown: Map<string, unknown>;
}

const defaultTimeoutMs = 30_000;

const drainSchema = optionsObject({
  through: duration.default(0),
  maxJobs: wholeNumber(1, 1_000_000_000).default(1000),
  timeout: timerDuration.default(defaultTimeoutMs),
});

/** The test's side of the worker and the clock; see `TestWeir`. Calls that overlap take turns. */
export class Driver {
  private turn: Promise<unknown> = Promise.resolve();
  /** Rises, so that each `run` goes ahead even of an earlier one's retry. */
  private priority = 999_000_000;
  private readonly closing = new AbortController();

  constructor(private readonly rig: Rig) {}

  run(job: AnyJob | string, input: unknown, options?: EnqueueOptions): Promise<unknown> {
    const { client, jobs, thrown } = this.rig;
    return this.inTurn(async () => {
      const name = nameOf(job);
      const definition = jobs.find((known) => known.name === name);
      if (!definition) throw new WeirError('invalid', `The config has no job "${name}". Add it to \`jobs\`.`);
      const { id, created } = await client.enqueue(definition, input, {
        ...options,
        priority: ++this.priority,
      });
      if (!created)
        throw new WeirError('conflict', `"${name}" was not run, because job ${id} has the same key.`);

      const shift = new Shift(1, name);
      await this.work(shift, AbortSignal.timeout(defaultTimeoutMs), defaultTimeoutMs);
      const [attempt] = shift.attempts;
      if (attempt?.id !== id) {
        const { message } = await client.jobs.explain(id);
        throw new WeirError('conflict', `"${name}" did not start. ${message}`);
      }
      if (attempt.outcome === 'completed') return (await client.jobs.get(id))?.result;
      if (thrown.has(id)) throw thrown.get(id);
      throw Object.assign(new Error(`The job was ${attempt.outcome}.`), attempt.error);
    });
  }

  async enqueued(job?: AnyJob | string): Promise<Job[]> {
    const name = job === undefined ? null : nameOf(job);
    const rows = await this.rig.sql<{ id: string }[]>`
      select id from weir.jobs
      where (${name}::text is null or name = ${name})
        and id in (select job_id from weir.ready union all select job_id from weir.delayed)
      order by id`;
    const jobs: Job[] = [];
    for (const { id } of rows) {
      const found = await this.rig.client.jobs.get(id);
      if (found) jobs.push(found);
    }
    return jobs;
  }

  drain(options: DrainOptions = {}): Promise<TestAttempt[]> {
    const { clock } = this.rig;
    return this.inTurn(async () => {
      const { through, maxJobs, timeout } = validate(drainSchema, options, 'drain');
      const timedOut = AbortSignal.timeout(timeout);
      // One attempt over the bound is what shows that the work had not ended.
      const shift = new Shift(maxJobs + 1);
      // Only jumps count, so that `through: '1d'` ends a day's sleep that began during the work.
      for (let leftMs = through; ;) {
        await this.work(shift, timedOut, timeout);
        if (shift.attempts.length > maxJobs) throw tooMany(shift.attempts, maxJobs);
        if (leftMs === 0) return shift.attempts;
        const jumpMs = Math.min((await clock.untilNextEvent()) ?? leftMs, leftMs);
        await clock.advance(jumpMs);
        leftMs -= jumpMs;
      }
    });
  }

  advance(by: Duration): Promise<void> {
    return this.inTurn(async () => {
      await this.rig.clock.advance(parseDuration(by, 'The time to advance by'));
      await this.work(new Shift(0), AbortSignal.timeout(defaultTimeoutMs), defaultTimeoutMs);
    });
  }

  /** Rejects the calls that are under way, and waits for them. */
  async close(): Promise<void> {
    this.closing.abort(new WeirError('invalid', 'This client is closed. Make another with createTestWeir.'));
    await this.turn;
  }

  private inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.turn.then(() => {
      this.closing.signal.throwIfAborted();
      return work();
    });
    this.turn = result.catch(() => {});
    // A promise of its own, so that a rejection which the test never awaits is still reported.
    return result.then();
  }

  private async work(shift: Shift, timedOut: AbortSignal, timeoutMs: number): Promise<void> {
    try {
      await this.rig.worker.work(shift, AbortSignal.any([timedOut, this.closing.signal]));
    } catch (error) {
      this.closing.signal.throwIfAborted();
      if (!timedOut.aborted) throw error;
      const running = [...shift.held].map(({ id, handler }) => `"${handler.job.name}" (job ${id})`);
      throw new WeirError(
        'unavailable',
        `The jobs had not ended after ${ms(timeoutMs, { long: true })}. Still running: ${running.join(', ') || 'none'}. ` +
          'If they need longer, use drain({ timeout }).',
      );
    }
  }
}

function nameOf(job: unknown): string {
  if (typeof job === 'string') return job;
  if (isJobDefinition(job)) return job.name;
  throw new WeirError('invalid', `The job must be a name or come from defineJob; got ${show(job)}.`);
}

function tooMany(attempts: TestAttempt[], maxJobs: number): WeirError {
  const counts = new Map<string, number>();
  for (const { name } of attempts) counts.set(name, (counts.get(name) ?? 0) + 1);
  const [[name, count] = []] = [...counts].sort(([, a], [, b]) => b - a);
  return new WeirError(
    'invalid',
    `drain stopped after more than ${maxJobs} attempts, ${count} of them at "${name}". ` +
      'If no job is enqueueing itself without end, raise the bound with drain({ maxJobs }).',
  );
}
