import type { Logic } from '../runs/decide.ts';
import type { Draft } from '../runs/draft.ts';
import type { StepOutline } from '../runs/types.ts';
import { enterStep } from './enter.ts';
import { leaveStep } from './leave.ts';
import type { Step } from './steps.ts';
import type { AnyWorkflow } from './types.ts';

const waitingKinds = new Set(['startWorkflows', 'waitForSignal', 'sleep']);

/** How runs go that began with the step list `steps`, given today's code. */
export function workflowLogic(
  workflow: AnyWorkflow,
  outlineId: string,
  steps: StepOutline[],
  workflows: readonly AnyWorkflow[],
): Logic {
  const current = new Map(workflow.steps.map((step) => [step.outline.name, step]));
  const indexOf = (name: string) => steps.findIndex((step) => step.name === name);

  /** The step's code, unless a deploy has removed it or made it something else. */
  function codeOf({ name, kind, branches = [] }: StepOutline): Step | undefined {
    const step = current.get(name);
    return step?.outline.kind === kind && branches.every((label) => step.works.has(label)) ? step : undefined;
  }

  async function jump(draft: Draft, { name, to }: StepOutline, step: Step): Promise<void> {
    if (step.derive && !(await step.derive(draft.state()))) {
      draft.position.index++;
    } else if (draft.spend({ step: name, cause: 'step', transitions: 1 })) {
      draft.enter('goto', name, { to });
      draft.leave('completed');
      draft.position.index = indexOf(to as string);
    }
  }

  async function proceed(draft: Draft): Promise<void> {
    const { position, row } = draft;
    while (!draft.halted) {
      const outline = steps[position.index];
      if (!outline) return draft.end('completed');
      const step = codeOf(outline);

      if (position.inside) {
        const outcome = await leaveStep(draft, outline, step);
        if (!outcome) {
          if (!draft.halted && waitingKinds.has(outline.kind)) row.phase = 'waiting';
          return;
        }
        position.index = outcome === 'timed_out' ? indexOf(outline.to as string) : position.index + 1;
      } else if (draft.full) {
        return;
      } else if (!step) {
        return draft.lack(outline.name);
      } else {
        const child = workflows.find(({ name }) => name === outline.workflow);
        await draft.blaming(outline.name, () =>
          outline.kind === 'goto' ? jump(draft, outline, step) : enterStep(draft, { outline, step, child }),
        );
      }
    }
  }

  return {
    definition: workflow,
    outlineId,
    proceed,
    workOf: (name, label) => current.get(name)?.works.get(label),
    rewindTo(draft, name) {
      draft.position.index = indexOf(name);
    },
  };
}
