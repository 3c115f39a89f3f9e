import type { StandardSchemaV1 } from '@standard-schema/spec';
import { standardSchema } from '../config/conform.ts';
import { optionsObject, validate } from '../config/validate.ts';
import { WeirError } from '../errors.ts';
import { nameSchema } from '../jobs/hints.ts';
import { baseOf, isDefinition, type RunDefinition, titleOf } from '../runs/definition.ts';
import type { Stored } from '../runs/stored.ts';
import { termFields } from '../runs/terms.ts';
import type { StepKind } from '../runs/types.ts';
import { workFields, workOptionsOf } from '../runs/work.ts';
import { defineStep, type Step, stepKinds } from './steps.ts';
import type { AnyWorkflow, Workflow, WorkflowOptions } from './types.ts';

type Base = Omit<RunDefinition, 'kind' | 'outline' | 'works'>;
type Empty = Record<never, never>;

const optionsSchema = optionsObject({
  input: standardSchema.optional(),
  state: standardSchema.optional(),
  ...termFields,
  ...workFields,
});

/** Begins a workflow whose state has one type throughout, which `goto` may need. */
export function defineWorkflow<
  const Name extends string,
  State,
  StateInput,
  Input = StateInput,
  Output = unknown,
>(
  name: Name,
  options: WorkflowOptions<Input, Output, Stored<State>> & { state: StandardSchemaV1<StateInput, State> },
): Workflow<Name, Input, Stored<State>, Empty, true>;
/** Begins a workflow, whose state starts as its input and grows with each step's result. */
export function defineWorkflow<const Name extends string, Output = Empty, Input = Output | undefined>(
  name: Name,
  options?: WorkflowOptions<Input, Output, Stored<Output>>,
): Workflow<Name, Input, Stored<Output>, Empty, false>;
export function defineWorkflow(name: string, options: object = {}): AnyWorkflow {
  validate(nameSchema, name, "A workflow's name");
  const checked = validate(optionsSchema, options, titleOf({ kind: 'workflow', name }));
  const base = { ...baseOf(name, checked), inputSchema: checked.input, stateSchema: checked.state };
  return withSteps(base, workOptionsOf(checked), []);
}

function withSteps(base: Base, defaults: Record<string, unknown>, steps: Step[]): AnyWorkflow {
  const title = titleOf({ kind: 'workflow', name: base.name });
  const adder = (kind: StepKind) => (name: string, options: unknown) => {
    validate(nameSchema, name, `${title}: the name of step ${steps.length + 1}`);
    const twin = steps.findIndex(({ outline }) => outline.name === name);
    if (twin >= 0) {
      const problem = `steps ${twin + 1} and ${steps.length + 1} are both named "${name}"`;
      throw new WeirError('invalid', `${title}: ${problem}. Rename one.`);
    }
    const place = { jobName: `${base.name}/${name}`, title: `${title}, step "${name}"`, defaults };
    return withSteps(base, defaults, [...steps, defineStep(kind, name, options, place)]);
  };
  return Object.freeze({
    ...base,
    ...Object.fromEntries(stepKinds.map((kind) => [kind, adder(kind)])),
    kind: 'workflow',
    steps,
    outline: { kind: 'workflow', steps: steps.map(({ outline }) => outline) },
    works: steps.flatMap(({ works }) => [...works.values()]),
  } satisfies AnyWorkflow);
}

/** Whether a value came from `defineWorkflow`. */
export function isWorkflowDefinition(value: unknown): value is AnyWorkflow {
  return isDefinition('workflow', value);
}

/** Refuses a workflow that cannot work. Only a whole one can be judged, as a step may name a later one. */
export function checkWorkflow(workflow: AnyWorkflow, knownWorkflows: ReadonlySet<string>): void {
  const steps = workflow.steps.map(({ outline }) => outline);
  const refuse = (place: string, problem: string) => {
    throw new WeirError('invalid', `${titleOf(workflow)}${place}: ${problem}`);
  };
  if (steps.length === 0) {
    refuse(
      '',
      'it has no steps. Each call such as .step() returns a new workflow, so list the last of them.',
    );
  }
  for (const { name, kind, to, workflow: child } of steps) {
    const place = `, step "${name}"`;
    if (to !== undefined && !steps.some((step) => step.name === to)) {
      const names = steps.map((step) => `"${step.name}"`).join(', ');
      refuse(
        place,
        `${kind === 'goto' ? 'to' : 'onTimeout'} names "${to}", which is not a step. Its steps are ${names}.`,
      );
    }
    if (kind === 'goto' && to === name) refuse(place, 'it goes to itself, which can never end.');
    if (child !== undefined && !knownWorkflows.has(child)) {
      refuse(place, `it starts "${child}", which is not among the config's workflows. Add it there.`);
    }
  }
}
