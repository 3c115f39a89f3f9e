import { z } from 'zod';
import { WeirError } from '../errors.ts';
import { type AnyJob, defineJob, type JobContext, type JobOptions } from '../jobs/define.ts';
import { type Hints, hintNames, type ResolvedHints, resolveHints } from '../jobs/hints.ts';
import { PermanentError } from '../jobs/signals.ts';
import type { RecordedError } from '../jobs/types.ts';
import type { State } from './state.ts';
import type { PlannedWork } from './types.ts';

/** What a step's handler is told, besides what any job's is. */
export interface StepContext extends JobContext {
  runId: string;
}

type JobSettings = Pick<JobOptions<unknown, unknown>, 'backoff' | 'timeout' | 'memory' | 'queue'>;

/** The job options of a step or an entry action. A hint may be a function of `Subject`. */
export type WorkOptions<Subject extends unknown[]> = JobSettings & {
  [Name in Exclude<keyof Hints, 'queue'>]?: HintValue<Name> | ((...subject: Subject) => HintValue<Name>);
};

type HintValue<Name extends keyof Hints> = Exclude<Hints[Name], (input: never) => unknown>;

/** The code of a step or an entry action. Each function takes the item, if there is one, and the state first. */
export interface WorkCode {
  run(...parameters: unknown[]): unknown;
  compensate?(...parameters: unknown[]): unknown;
  failed?(...parameters: unknown[]): unknown;
}

/** A step, a branch of one or an entry action, as a kind of job. */
export interface Work extends WorkCode {
  job: AnyJob;
  /** Whether its functions take an item before the state. */
  perItem: boolean;
  /** Whether it is the only branch of its transition, so that its job can also make the next move. */
  solo: boolean;
  /** Its hints, if no function works any of them out. */
  fixedHints: ResolvedHints | undefined;
}

/** The input of a branch's job. */
export interface BranchInput {
  run: string;
  seq: number;
  item: number;
  value: unknown;
}

/** What `failed` is called with after its subject. */
export type FailureParameters = [error: RecordedError, ctx: StepContext];

const jobSettingNames = [...hintNames, 'backoff', 'timeout', 'memory'] as const;

/** Lets the job options through; `defineJob` checks them. */
export const workFields = Object.fromEntries(jobSettingNames.map((name) => [name, z.unknown().optional()]));

/** The job options among these options that are set. */
export function workOptionsOf(options: object): Record<string, unknown> {
  const isSet = ([name, value]: [string, unknown]) => name in workFields && value !== undefined;
  return Object.fromEntries(Object.entries(options).filter(isSet));
}

/** The handler of a job that only its run may enqueue. */
export function refuseStray(): never {
  throw new PermanentError('This job is part of a workflow or a machine. Start a run of that instead.');
}

/** Makes the kind of job that runs this code. A default that is a function is given the state alone. */
export function defineWork(
  name: string,
  options: WorkCode,
  defaults: Record<string, unknown>,
  traits: Pick<Work, 'perItem' | 'solo'>,
): Work {
  if (name.endsWith(':compensate')) {
    throw new WeirError(
      'invalid',
      `"${name}" ends in ":compensate", which is kept for compensations. Rename it.`,
    );
  }
  const own = workOptionsOf(options);
  const settings = { ...defaults, ...own };
  let varies = false;
  for (const hint of hintNames) {
    const derive = settings[hint];
    if (typeof derive !== 'function' || hint === 'queue') continue;
    varies = true;
    settings[hint] = (subject: unknown[]) => (hint in own ? derive(...subject) : derive(subject.at(-1)));
  }
  const job = defineJob(name, { ...settings, run: refuseStray }) as AnyJob;
  const { run, compensate, failed } = options;
  return { job, run, compensate, failed, ...traits, fixedHints: varies ? undefined : resolveHints(job, []) };
}

/** What a work's functions are called with first. */
export function subjectOf(work: Work, state: State, item: unknown): unknown[] {
  return work.perItem ? [item, state] : [state];
}

/** The hints of one of a work's jobs. Those that its run was started with come first. */
export function hintsOf(work: Work, state: () => State, item: unknown, ofRun: Hints | null): ResolvedHints {
  if (work.fixedHints && !ofRun) return work.fixedHints;
  return resolveHints(work.job, subjectOf(work, state(), item), ofRun ?? {});
}

/** What can be said of a work's weight before it runs. */
export function planOf({ job: { hints } }: Work): PlannedWork {
  return {
    costUnits: typeof hints.costUnits === 'function' ? null : (hints.costUnits ?? 1),
    group: typeof hints.concurrencyGroup === 'string' ? hints.concurrencyGroup : null,
  };
}
