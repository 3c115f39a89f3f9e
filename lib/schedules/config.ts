import { createHash } from 'node:crypto';
import { z } from 'zod';
import { optionsObject } from '../config/validate.ts';
import { WeirError } from '../errors.ts';
import { type AnyJob, isJobDefinition, type JobDefinition } from '../jobs/define.ts';
import { nameSchema, parseInput } from '../jobs/hints.ts';
import { isWorkflowDefinition } from '../workflows/define.ts';
import type { AnyWorkflow, InputOf } from '../workflows/types.ts';
import { cronFault } from './cron.ts';
import type { ScheduleOutline } from './types.ts';

/** What a schedule's input function is told. */
export interface TickContext {
  /** The tick that the run stands for, however late it is fired; for a run that was asked for, when it was. */
  scheduledFor: Date;
}

type ValueOrFunction<Input> = Input | ((tick: TickContext) => Input | Promise<Input>);

/** `unknown` would swallow the function in the union, and with it the type of its argument. */
type InputOption<Input> = ValueOrFunction<
  unknown extends Input ? object | string | number | boolean | null | undefined : Input
>;

type JobTarget<Job> =
  Job extends JobDefinition<infer Input, infer _Output>
    ? { job: Job; workflow?: never; input?: InputOption<Input> }
    : never;

type WorkflowTarget<Workflow> = Workflow extends AnyWorkflow
  ? { workflow: Workflow; job?: never; input?: InputOption<InputOf<Workflow>> }
  : never;

/** A job or a workflow that is started on a cron. */
export type ScheduleOptions<Job extends AnyJob = AnyJob, Workflow extends AnyWorkflow = AnyWorkflow> = {
  /** Five fields, or six with seconds first. */
  cron: string;
  /** An IANA name such as `'Europe/Berlin'`. Default `'UTC'`. */
  timezone?: string;
  /** What a tick does while an earlier run is unfinished. Default `'skip'`. */
  overlap?: ScheduleOutline['overlap'];
} & (JobTarget<Job> | WorkflowTarget<Workflow>);

type Definition = AnyJob | AnyWorkflow;

/** A checked schedule. */
export interface Schedule extends ScheduleOutline {
  definition: Definition;
  input: unknown;
}

function isTimeZone(timeZone: string): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat('en', { timeZone }));
  } catch {
    return false;
  }
}

const zoneRule = "must be the IANA name of a time zone, such as 'Europe/Berlin'";

const schedule = optionsObject({
  cron: z
    .string("must be a cron such as '30 2 * * *'")
    .transform((cron) => cron.trim().replace(/\s+/g, ' '))
    .superRefine((cron, context) => {
      const fault = cronFault(cron);
      if (fault) context.addIssue(fault);
    }),
  // Intl reads some abbreviations as the wrong place: BST is Bangladesh, and EST never has summer time.
  timezone: z
    .string(zoneRule)
    .trim()
    .refine((zone) => /^(UTC|GMT)$|\//i.test(zone) && isTimeZone(zone), zoneRule)
    .default('UTC'),
  job: z.custom<AnyJob>(isJobDefinition, 'must come from defineJob').optional(),
  workflow: z.custom<AnyWorkflow>(isWorkflowDefinition, 'must come from defineWorkflow').optional(),
  overlap: z.enum(['skip', 'allow'], "must be 'skip' or 'allow'").default('skip'),
  input: z.unknown().optional(),
})
  .refine(({ job, workflow }) => !job !== !workflow, 'must have either a job or a workflow')
  .transform(({ job, workflow, input, ...rest }): Schedule => {
    const definition = (job ?? workflow) as Definition;
    return { ...rest, kind: job ? 'job' : 'workflow', target: definition.name, definition, input };
  });

/** The rule for a config's `schedules`. */
export const schedulesField = z
  .record(nameSchema, schedule, 'must be an object with a key for each name')
  .prefault({});

/** Refuses a schedule that no worker could run, or whose fixed input its job would refuse at every tick. */
export function checkSchedules(
  schedules: Record<string, Schedule>,
  listed: Record<ScheduleOutline['kind'], readonly Definition[]>,
): void {
  for (const [name, { kind, target, definition, input }] of Object.entries(schedules)) {
    const refusal = (why: string) => new WeirError('invalid', `The config: schedule "${name}" ${why}`);
    if (!listed[kind].some((each) => each.name === target)) {
      throw refusal(`starts the ${kind} "${target}", which is not in ${kind}s. Add it there.`);
    }
    if (kind !== 'job' || typeof input === 'function') continue;
    try {
      // A schema that answers later is heard at the tick.
      Promise.resolve(parseInput(definition as AnyJob, JSON.parse(JSON.stringify(input ?? null)))).catch(
        () => {},
      );
    } catch (error) {
      throw refusal(`has an input that cannot be used. ${(error as Error).message}`);
    }
  }
}

/** What a release stores of its schedules. A changed input makes a new release, whose workers then do the firing. */
export function outlineSchedules(
  schedules: Record<string, Schedule>,
): Record<string, ScheduleOutline & { inputHash: string }> {
  return Object.fromEntries(
    Object.entries(schedules).map(([name, { definition: _, input, ...outline }]) => {
      const source = typeof input === 'function' ? String(input) : JSON.stringify(input ?? null);
      return [
        name,
        { ...outline, inputHash: createHash('sha256').update(source).digest('hex').slice(0, 12) },
      ];
    }),
  );
}
