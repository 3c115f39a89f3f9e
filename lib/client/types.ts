import type { Config } from '../config/define.ts';
import type { AnyJob, JobDefinition } from '../jobs/define.ts';
import type { Enqueued } from '../jobs/enqueue.ts';
import type { JobSettings } from '../jobs/enqueue-encode.ts';
import type { Key } from '../jobs/keys.ts';
import type { Size } from '../units.ts';
import type { Controls } from './controls.ts';
import type { Transaction } from './transaction.ts';

/** What `createClient` takes. */
export interface ClientOptions {
  /** Default `DATABASE_URL` or, outside production, the database that `weir dev` runs. */
  databaseUrl?: string;
  /** Default 5. */
  maxConnections?: number;
  /** Default 1 MB. */
  maxInputSize?: Size;
}

/** What an enqueue takes besides its input. A hint may be a function of the input. */
export interface EnqueueOptions<Input = unknown> extends JobSettings<Input> {
  /** The job exists only if this transaction commits. */
  tx?: Transaction;
}

/** What `enqueueBatch` takes. The hints, `delay` and `runAt` are the members'. */
export interface BatchOptions<Input = unknown, Name = string>
  extends Omit<EnqueueOptions<Input>, 'idempotencyKey' | 'uniqueKey'> {
  /** What lists call it. Default the job's name. */
  name?: string;
  /** One batch for each job name and key, for as long as that batch is kept. */
  idempotencyKey?: Key;
  /** JSON that the completion jobs get in their summary. */
  context?: unknown;
  /** Enqueued once, with a `BatchSummary`, when every member has completed. */
  onSuccess?: AnyJob | Name;
  /** Enqueued once, when the batch first ends with a failed member. */
  onFailure?: AnyJob | Name;
  /** Enqueued once, when the batch first ends, however it does. */
  onFinish?: AnyJob | Name;
}

/** The names of a config's jobs. */
export type JobName<C extends Config> = C['jobs'][number]['name'];

type Named<Job, Name> = Job extends { name: infer Own } ? (Name extends Own ? Job : never) : never;

/** What an enqueue of this definition or name takes as input. */
export type InputOf<C extends Config, Job> = Job extends string
  ? InputOf<never, Named<C['jobs'][number], Job>>
  : Job extends JobDefinition<infer Input, infer _Output>
    ? Input
    : never;

/** By name there is no schema at hand, so hints see the input as it was given. */
type HintInput<C extends Config, Job> =
  Job extends JobDefinition<infer _Input, infer Output> ? Output : InputOf<C, Job>;

/** The options of an enqueue of this definition or name. */
export type OptionsOf<C extends Config, Job> = EnqueueOptions<HintInput<C, Job>>;

/** The input may be left out if the job takes none. */
export type EnqueueArguments<Input, Options> = undefined extends Input
  ? [input?: Input, options?: Options]
  : [input: Input, options?: Options];

/** Enqueues, inspects and controls jobs. Give it `typeof config` to type enqueues by name. */
export interface Client<C extends Config = Config> extends Controls<C> {
  /** Adds a job, given its definition or its name. Resolves once it is committed, or is in the transaction. */
  enqueue<Job extends AnyJob | JobName<C>>(
    job: Job,
    ...rest: EnqueueArguments<InputOf<C, Job>, OptionsOf<C, Job>>
  ): Promise<Enqueued>;
  /** Adds a job for each input, all or none. The results are in the order of the inputs. */
  enqueueMany<Job extends AnyJob | JobName<C>>(
    job: Job,
    inputs: readonly InputOf<C, Job>[],
    options?: OptionsOf<C, Job>,
  ): Promise<Enqueued[]>;
  /** Adds a job for each input, all or none, as a batch that can be followed, cancelled and retried as one. */
  enqueueBatch<Job extends AnyJob | JobName<C>>(
    job: Job,
    inputs: readonly InputOf<C, Job>[],
    options?: BatchOptions<HintInput<C, Job>, JobName<C>>,
  ): Promise<Enqueued>;
  /** A view of a Drizzle database or postgres.js instance whose transactions are joined by every enqueue inside. */
  wrap<Db extends { transaction: unknown } | { begin: unknown }>(db: Db): Db;
  /** Makes every enqueue inside `callback`, however deep, join `tx`. */
  withTransaction<Result>(tx: Transaction, callback: () => Result): Promise<Awaited<Result>>;
  /** Waits for the calls under way, then closes the connections. */
  close(): Promise<void>;
}
