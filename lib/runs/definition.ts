import { createHash } from 'node:crypto';
import type { StandardSchemaV1 } from '@standard-schema/spec';
import { validate } from '../config/validate.ts';
import { type AnyJob, defineJob } from '../jobs/define.ts';
import { nameSchema } from '../jobs/hints.ts';
import type { RecordedError } from '../jobs/types.ts';
import { defaultTerms, type Terms, termsOf } from './terms.ts';
import type { Outline, RunKind } from './types.ts';
import { type BranchInput, refuseStray, subjectOf, type Work, workOptionsOf } from './work.ts';

/** What the definitions of workflows and machines share. */
export interface RunDefinition<Name extends string = string> {
  readonly kind: RunKind;
  readonly name: Name;
  /** Where the jobs that move its runs on wait. */
  readonly queue: string;
  readonly terms: Terms;
  /** Checks what a run is started with. */
  readonly inputSchema?: StandardSchemaV1;
  /** Checks the state after every change. */
  readonly stateSchema?: StandardSchemaV1;
  readonly outline: Outline;
  readonly works: readonly Work[];
}

/** What the checked options of any definition come to. */
export function baseOf(
  name: string,
  options: Parameters<typeof termsOf>[0],
): Pick<RunDefinition, 'name' | 'queue' | 'terms'> {
  const queue = validate(nameSchema, workOptionsOf(options).queue ?? 'default', `The queue of "${name}"`);
  return { name, queue, terms: termsOf(options, defaultTerms) };
}

/** How errors name a definition, such as `Workflow "research"`. */
export function titleOf({ kind, name }: Pick<RunDefinition, 'kind' | 'name'>): string {
  return `${kind === 'workflow' ? 'Workflow' : 'Machine'} "${name}"`;
}

/** Whether a value came from `defineWorkflow` or `defineMachine`, in this copy of the package or another. */
export function isDefinition(kind: RunKind, value: unknown): value is RunDefinition {
  return typeof value === 'object' && value !== null && 'works' in value && Object(value).kind === kind;
}

/** The id of a definition's outline. */
export function outlineIdOf({ name, outline }: RunDefinition): string {
  return createHash('sha256')
    .update(JSON.stringify([name, outline]))
    .digest('hex')
    .slice(0, 16);
}

/** The name of the job that moves a definition's runs on. */
export const advanceName = (name: string): string => `${name}:advance`;

/** The name of the job that undoes a work's. */
export const compensationName = (workName: string): string => `${workName}:compensate`;

/** Every kind of job that a definition's runs create. */
export function jobsOf(definition: RunDefinition): AnyJob[] {
  const { name, queue, works } = definition;
  const advance = defineJob(advanceName(name), {
    queue,
    // As in weir.wake_runs. These are for a run that was started by name, whose first job a worker prepares.
    costUnits: 0,
    priority: 1_000_000_000,
    timeout: '5m',
    backoff: '1s',
    run: refuseStray,
  });
  return [advance as AnyJob, ...works.flatMap((work) => jobsOfWork(definition, work))];
}

function jobsOfWork(definition: RunDefinition, work: Work): AnyJob[] {
  const { job } = work;
  const failed: AnyJob['failed'] = async (input, error: RecordedError, ctx) => {
    const { run, value } = input as BranchInput;
    const state =
      definition.kind === 'workflow'
        ? (await ctx.weir.workflows.get(run))?.state
        : (await ctx.weir.machines.get(run))?.data;
    await work.failed?.(...subjectOf(work, state ?? {}, value), error, Object.assign(ctx, { runId: run }));
  };
  const jobs = [work.failed ? { ...job, failed } : job];
  if (!work.compensate) return jobs;
  const name = validate(
    nameSchema,
    compensationName(job.name),
    `${titleOf(definition)}: a compensation's name`,
  );
  return [...jobs, { ...job, name }];
}
