import type { Sql } from '../../lib/db/connect.ts';
import { machineLogic } from '../../lib/machines/logic.ts';
import type { AnyMachine } from '../../lib/machines/types.ts';
import { onlyRow } from '../../lib/operations/snapshot.ts';
import type { Logic } from '../../lib/runs/decide.ts';
import { outlineIdOf } from '../../lib/runs/definition.ts';
import type { StepOutline } from '../../lib/runs/types.ts';
import { workflowLogic } from '../../lib/workflows/logic.ts';
import type { AnyWorkflow } from '../../lib/workflows/types.ts';

/** The logic for a run that keeps this outline, or that has none yet. */
export type LogicFor = (outlineId: string | null) => Logic | Promise<Logic>;

/** Gives each run of a definition its logic. A workflow's run keeps the step list that it began with. */
export function logicsOf(
  sql: Sql,
  definition: AnyWorkflow | AnyMachine,
  workflows: readonly AnyWorkflow[],
): LogicFor {
  const presentId = outlineIdOf(definition);
  if (definition.kind === 'machine') {
    const logic = machineLogic(definition, presentId);
    return () => logic;
  }
  const steps = definition.steps.map(({ outline }) => outline);
  const known = new Map([[presentId, workflowLogic(definition, presentId, steps, workflows)]]);

  async function load(workflow: AnyWorkflow, id: string): Promise<Logic> {
    const earlier = await sql<{ steps: StepOutline[] | null }[]>`
      select outline -> 'steps' as steps from weir.outlines where id = ${id}`;
    const logic = workflowLogic(workflow, id, onlyRow(earlier).steps ?? [], workflows);
    known.set(id, logic);
    return logic;
  }
  return (outlineId) => known.get(outlineId ?? presentId) ?? load(definition, outlineId as string);
}
