import type { StandardSchemaV1 } from '@standard-schema/spec';
import { z } from 'zod';
import { standardSchema } from '../config/conform.ts';
import { callback } from '../config/fields.ts';
import { optionsObject, validate, wholeNumber } from '../config/validate.ts';
import { nameSchema } from '../jobs/hints.ts';
import { isDefinition } from '../runs/definition.ts';
import type { State } from '../runs/state.ts';
import type { StepKind, StepOutline } from '../runs/types.ts';
import { defineWork, planOf, type Work, workFields } from '../runs/work.ts';
import { duration } from '../units.ts';

/** A checked step: its outline, and its code. */
export interface Step {
  outline: StepOutline;
  /** By label; the one work of a `step` or a `forEach` has none. */
  works: ReadonlyMap<string | null, Work>;
  /** Gives the items or the inputs, says whether to jump, or gives how long to sleep. */
  derive?(state: State): unknown;
  schema?: StandardSchemaV1;
}

/** Where a step is, for its jobs' names and for errors, and the workflow's job options. */
export interface Place {
  jobName: string;
  title: string;
  defaults: Record<string, unknown>;
}

type Built = Omit<Step, 'outline' | 'works'> &
  Partial<Pick<Step, 'works'>> & { outline: Partial<StepOutline> };

const workSchema = optionsObject({
  run: callback,
  compensate: callback.optional(),
  failed: callback.optional(),
  ...workFields,
});

const waitRule = (words: string[]) =>
  `must be ${words.map((word) => `'${word}'`).join(', ')} or a number of at least 1`;
const waitFor = <const Word extends string>(...words: [Word, ...Word[]]) =>
  z.union([z.enum(words), wholeNumber(1, 1_000_000)], waitRule(words)).optional();

const collecting = { into: nameSchema.optional(), append: z.boolean('must be true or false').optional() };
const appendsSomewhere = [
  ({ into, append }: { into?: string; append?: boolean }) => !append || into !== undefined,
  { path: ['append'] as string[], error: 'needs `into`' },
] as const;

const forEachSchema = optionsObject({
  items: callback,
  ...collecting,
  wait: waitFor('all', 'any'),
  ...workSchema.shape,
}).refine(...appendsSomewhere);

const childrenSchema = optionsObject({
  workflow: z.custom<string | { name: string }>(
    (value) => typeof value === 'string' || isDefinition('workflow', value),
    'must come from defineWorkflow, or be the name of a workflow',
  ),
  inputs: callback,
  ...collecting,
  wait: waitFor('all', 'any', 'none'),
})
  .refine(...appendsSomewhere)
  .refine(({ into, wait }) => wait !== 'none' || into === undefined, {
    path: ['into'],
    error: "cannot be combined with wait: 'none', which has no results",
  });

const parallelSchema = z
  .record(nameSchema, workSchema, 'must be an object with a key for each branch')
  .refine((branches) => Object.keys(branches).length > 0, 'must have a branch');

const gotoSchema = optionsObject({ to: nameSchema, when: callback.optional() });

const signalSchema = optionsObject({
  schema: standardSchema.optional(),
  into: nameSchema.optional(),
  timeout: duration.optional(),
  onTimeout: nameSchema.optional(),
}).refine(({ timeout, onTimeout }) => onTimeout === undefined || timeout !== undefined, {
  path: ['onTimeout'],
  error: 'needs a timeout',
});

const lone = (work: Work): Built => ({
  works: new Map([[null, work]]),
  outline: { work: planOf(work), compensates: work.compensate !== undefined },
});

const builders: Record<StepKind, (options: unknown, place: Place) => Built> = {
  step: (options, { jobName, title, defaults }) =>
    lone(defineWork(jobName, validate(workSchema, options, title), defaults, { perItem: false, solo: true })),

  forEach(given, { jobName, title, defaults }) {
    const { items, into, append, wait = 'all', ...options } = validate(forEachSchema, given, title);
    const { works, outline } = lone(defineWork(jobName, options, defaults, { perItem: true, solo: false }));
    return { works, derive: items, outline: { ...outline, into, append, wait } };
  },

  parallel(given, { jobName, title, defaults }) {
    const works = new Map<string, Work>();
    for (const [label, options] of Object.entries(validate(parallelSchema, given, title))) {
      works.set(label, defineWork(`${jobName}/${label}`, options, defaults, { perItem: false, solo: false }));
    }
    const plans = [...works.values()].map(planOf);
    const groups = new Set(plans.map(({ group }) => group));
    const costUnits = plans.reduce((sum, plan) => sum + (plan.costUnits ?? Number.NaN), 0);
    const work = {
      costUnits: Number.isNaN(costUnits) ? null : costUnits,
      group: groups.size === 1 ? ([...groups][0] ?? null) : null,
    };
    const compensates = [...works.values()].some(({ compensate }) => compensate);
    return { works, outline: { branches: [...works.keys()], work, compensates } };
  },

  startWorkflows(given, { title }) {
    const { workflow, inputs, into, append, wait = 'all' } = validate(childrenSchema, given, title);
    return {
      derive: inputs,
      outline: { workflow: typeof workflow === 'string' ? workflow : workflow.name, into, append, wait },
    };
  },

  goto(given, { title }) {
    const { to, when } = validate(gotoSchema, given, title);
    return { derive: when, outline: { to } };
  },

  waitForSignal(given, { title }) {
    const { schema, into, timeout, onTimeout } = validate(signalSchema, given ?? {}, title);
    return { schema, outline: { into, durationMs: timeout, to: onTimeout } };
  },

  sleep: (length, { title }) =>
    typeof length === 'function'
      ? { derive: length as Step['derive'], outline: {} }
      : { outline: { durationMs: validate(duration, length, `${title}: the duration`) } },
};

/** The kinds of step, which are also the builder's methods. */
export const stepKinds = Object.keys(builders) as StepKind[];

/** Checks one step's options. */
export function defineStep(kind: StepKind, name: string, options: unknown, place: Place): Step {
  const { outline, works = new Map(), ...rest } = builders[kind](options, place);
  return { ...rest, works, outline: { name, kind, ...outline } };
}
