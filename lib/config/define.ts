import { z } from 'zod';
import { type AlertConfig, type AlertOptions, checkAlerts } from '../alerts/config.ts';
import { WeirError } from '../errors.ts';
import { type AnyJob, isJobDefinition } from '../jobs/define.ts';
import { nameSchema } from '../jobs/hints.ts';
import { defaultMaxBytes, largestPayload } from '../jobs/json.ts';
import { type LimitOptions, limitFields } from '../limits/config.ts';
import type { Limits } from '../limits/types.ts';
import type { AnyMachine } from '../machines/types.ts';
import type { PoolTuning } from '../pools/settings.ts';
import { type Strategy, strategies } from '../pools/shares.ts';
import { checkCatalogue } from '../runs/catalogue.ts';
import { isDefinition } from '../runs/definition.ts';
import { checkSchedules, type Schedule, type ScheduleOptions, schedulesField } from '../schedules/config.ts';
import { type Duration, duration, type Size, size, timerDuration } from '../units.ts';
import type { AnyWorkflow } from '../workflows/types.ts';
import { byName } from './by-name.ts';
import { oneOf } from './fields.ts';
import { optionsObject, validate, wholeNumber } from './validate.ts';

/** Worker processes that serve the same queues. */
export interface PoolOptions {
  /** Names or patterns such as `mail:*`. Default every queue. */
  queues?: string[];
  /** Worker processes on each host. Default from 1 to one for each core. */
  minWorkers?: number;
  maxWorkers?: number;
  /** Jobs that each process runs at once. Default 10. */
  concurrency?: number;
  /** How slots are shared among the queues. Default `'log'`. */
  strategy?: Strategy;
  /** How long a worker that is not needed is kept. Default 15 seconds. */
  idleGrace?: Duration;
  /** Jobs that would take a process past this wait, and a process that passes it is replaced. Default none. */
  memoryLimit?: Size;
}

/** A checked pool. Bounds and strategy that are missing are settled by `resolveTuning`. */
export interface PoolConfig extends Partial<PoolTuning> {
  queues: string[];
  concurrency: number;
  idleGraceMs: number;
  memoryLimitBytes: number | null;
}

/** A queue's limits, and its floor: the slots that each pool keeps for it on each host. Default 1. */
export type QueueOptions = LimitOptions & { minSlots?: number };

/** What `defineConfig` takes. */
export interface ConfigOptions<
  Job extends AnyJob = AnyJob,
  Workflow extends AnyWorkflow = AnyWorkflow,
  Machine extends AnyMachine = AnyMachine,
> {
  jobs?: readonly Job[];
  workflows?: readonly Workflow[];
  machines?: readonly Machine[];
  /** Limits by queue name or pattern. */
  queues?: Record<string, QueueOptions>;
  /** Limits by group name or pattern; each group that matches `tenant:*` gets its own budget. */
  groups?: Record<string, LimitOptions>;
  /** Default one pool, `default`, over every queue. */
  pools?: Record<string, PoolOptions>;
  /** Jobs and workflows that start on a cron, by name. */
  schedules?: Record<string, NoInfer<ScheduleOptions<Job, Workflow>>>;
  /** Where alerts are sent, and when they open. They are on, and in the dashboard, without this. */
  alerts?: AlertOptions;
  /** How long finished jobs are kept. Default 7 days if completed, 30 if failed; the audit log, 365. */
  retention?: { completed?: Duration; failed?: Duration; audit?: Duration };
  /** How long a silent worker keeps its jobs. Default 15 seconds, and at least 1. */
  lease?: Duration;
  /** How long running jobs get to finish at shutdown. Default 25 seconds. */
  shutdownGrace?: Duration;
  /** Whether the container's or host's free memory may defer jobs and stop pools growing. Default true. */
  systemMemory?: boolean;
  /** Default 1 MB. */
  maxInputSize?: Size;
  /** Default 1 MB. */
  maxResultSize?: Size;
}

/** A checked config, with every default filled in. */
export interface Config<
  Job extends AnyJob = AnyJob,
  Workflow extends AnyWorkflow = AnyWorkflow,
  Machine extends AnyMachine = AnyMachine,
> {
  jobs: Job[];
  workflows: Workflow[];
  machines: Machine[];
  queues: Record<string, Partial<Limits> & { minSlots?: number }>;
  groups: Record<string, Partial<Limits>>;
  pools: Record<string, PoolConfig>;
  schedules: Record<string, Schedule>;
  alerts: AlertConfig;
  retention: { completedMs: number; failedMs: number; auditMs: number };
  leaseMs: number;
  shutdownGraceMs: number;
  systemMemory: boolean;
  maxInputBytes: number;
  maxResultBytes: number;
}

/** A limit on inputs or results. A value must fit, with others, in one statement and one string. */
export const payloadSize = size
  .refine((bytes) => bytes >= 1 && bytes <= largestPayload, 'must be from 1 byte to 64MB')
  .default(defaultMaxBytes);

/** The rules for a pool's options, wherever they are given. */
export const poolFields = {
  queues: z
    .array(nameSchema, 'must be an array of queue names')
    .min(1, "must name at least one queue, or '*' for all")
    .prefault(['*']),
  minWorkers: wholeNumber(1, 1000).optional(),
  maxWorkers: wholeNumber(1, 1000).optional(),
  concurrency: wholeNumber(1, 10_000).default(10),
  strategy: oneOf(strategies).optional(),
  idleGrace: timerDuration.prefault('15s'),
  memoryLimit: size
    .refine((bytes) => bytes >= 2 ** 20, 'must be at least 1MB; a bare number is bytes')
    .optional(),
};

const pool = optionsObject(poolFields)
  .refine(({ minWorkers = 1, maxWorkers = minWorkers }) => maxWorkers >= minWorkers, {
    path: ['maxWorkers'],
    error: 'must be at least minWorkers',
  })
  .transform(
    ({ idleGrace, memoryLimit, ...rest }): PoolConfig => ({
      ...rest,
      idleGraceMs: idleGrace,
      memoryLimitBytes: memoryLimit ?? null,
    }),
  );

const configSchema = optionsObject({
  jobs: z.array(z.custom(isJobDefinition, 'must come from defineJob'), 'must be an array of jobs').optional(),
  workflows: z
    .array(
      z.custom((value) => isDefinition('workflow', value), 'must come from defineWorkflow'),
      'must be an array of workflows',
    )
    .optional(),
  machines: z
    .array(
      z.custom((value) => isDefinition('machine', value), 'must come from defineMachine'),
      'must be an array of machines',
    )
    .optional(),
  queues: byName(optionsObject({ ...limitFields, minSlots: wholeNumber(0, 10_000).optional() })).prefault({}),
  groups: byName(optionsObject(limitFields)).prefault({}),
  pools: byName(pool)
    .refine((pools) => Object.keys(pools).length > 0, 'must hold a pool, or be left out for the default one')
    .prefault({ default: {} }),
  schedules: schedulesField,
  // Checked apart, so that no error repeats a secret.
  alerts: z.unknown().optional(),
  retention: optionsObject({
    completed: duration.prefault('7d'),
    failed: duration.prefault('30d'),
    audit: duration.prefault('365d'),
  }).prefault({}),
  lease: timerDuration.refine((ms) => ms >= 1000, "must be at least '1s'").prefault('15s'),
  shutdownGrace: timerDuration.prefault('25s'),
  systemMemory: z.boolean('must be true or false').default(true),
  maxInputSize: payloadSize,
  maxResultSize: payloadSize,
});

/** Checks an application's jobs, limits and pools. Export the result from `weir.config.ts`. */
export function defineConfig<
  Job extends AnyJob = never,
  Workflow extends AnyWorkflow = never,
  Machine extends AnyMachine = never,
>(options: ConfigOptions<Job, Workflow, Machine>): Config<Job, Workflow, Machine> {
  const config = validate(configSchema, options, 'The config');
  const { jobs = [], workflows = [], machines = [] } = options;
  refuseDuplicates(jobs);
  checkCatalogue({ jobs, workflows, machines });
  checkSchedules(config.schedules, { job: jobs, workflow: workflows });
  return {
    jobs: [...jobs],
    workflows: [...workflows],
    machines: [...machines],
    queues: config.queues,
    groups: config.groups,
    pools: config.pools,
    schedules: config.schedules,
    alerts: checkAlerts(config.alerts),
    retention: {
      completedMs: config.retention.completed,
      failedMs: config.retention.failed,
      auditMs: config.retention.audit,
    },
    leaseMs: config.lease,
    shutdownGraceMs: config.shutdownGrace,
    systemMemory: config.systemMemory,
    maxInputBytes: config.maxInputSize,
    maxResultBytes: config.maxResultSize,
  };
}

function refuseDuplicates(jobs: readonly AnyJob[]): void {
  const positions = new Map<string, number>();
  for (const [position, { name }] of jobs.entries()) {
    if (positions.has(name)) {
      throw new WeirError(
        'invalid',
        `The config: jobs[${positions.get(name)}] and jobs[${position}] are both named "${name}". ` +
          'Rename or remove one.',
      );
    }
    positions.set(name, position);
  }
}
