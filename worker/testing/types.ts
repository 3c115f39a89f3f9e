import type { Client, EnqueueArguments, InputOf, JobName, OptionsOf } from '../../lib/client/types.ts';
import type { Config } from '../../lib/config/define.ts';
import type { AnyJob } from '../../lib/jobs/define.ts';
import type { Job } from '../../lib/jobs/types.ts';
import type { Duration } from '../../lib/units.ts';
import type { TestAttempt } from './shift.ts';

/** What `createTestWeir` takes besides the config. */
export interface TestWeirOptions {
  /** Any database on the server to use; its tables are not touched. Default `DATABASE_URL`, else a private Postgres. */
  databaseUrl?: string;
  /** How many jobs run at once. Default 10. */
  concurrency?: number;
}

/** What `drain` takes. */
export interface DrainOptions {
  /** Also lets this much time pass, stopping to work whenever something comes due. */
  through?: Duration;
  /** It rejects rather than make more attempts than this. Default 1,000. */
  maxJobs?: number;
  /** It rejects after this much real time. Default 30 seconds. */
  timeout?: Duration;
}

/** A client on a throw-away database, whose jobs run and whose clock jumps only when the test says so. */
export interface TestWeir<C extends Config = Config> extends Client<C> {
  /** For the application's own clients and tables. */
  databaseUrl: string;
  /** Enqueues a job and makes one attempt at it, and at no other. Gives its result, or throws what it threw. */
  run<Definition extends AnyJob | JobName<C>>(
    job: Definition,
    ...rest: EnqueueArguments<
      InputOf<C, Definition>,
      Omit<OptionsOf<C, Definition>, 'tx' | 'priority' | 'delay' | 'runAt'>
    >
  ): Promise<unknown>;
  /** The waiting and scheduled jobs of one name, or of all, oldest first. */
  enqueued<Definition extends AnyJob | JobName<C>>(
    job: Definition,
  ): Promise<(Job & { input: InputOf<C, Definition> })[]>;
  enqueued(name?: string): Promise<Job[]>;
  /** Runs jobs until none can start, and gives the attempts in the order in which they ended. */
  drain(options?: DrainOptions): Promise<TestAttempt[]>;
  /** Moves the database's clock forward. It runs no job. */
  advance(duration: Duration): Promise<void>;
  /** The time on the database's clock. */
  now(): Promise<Date>;
  /** Stops the worker and deletes the database. */
  close(): Promise<void>;
  [Symbol.asyncDispose](): Promise<void>;
}
