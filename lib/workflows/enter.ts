import { show } from '../config/validate.ts';
import { WeirError } from '../errors.ts';
import { encodeJson } from '../jobs/json.ts';
import { figure } from '../operations/wording.ts';
import type { Draft } from '../runs/draft.ts';
import { requireObject } from '../runs/state.ts';
import { mostStateBytes } from '../runs/terms.ts';
import type { StepOutline } from '../runs/types.ts';
import { hintsOf, type Work } from '../runs/work.ts';
import { parseDuration } from '../units.ts';
import type { Step } from './steps.ts';
import type { AnyWorkflow } from './types.ts';

/** A step as the run's outline has it, with today's code for it. */
export interface Entering {
  outline: StepOutline;
  step: Step;
  /** For `startWorkflows`. */
  child: AnyWorkflow | undefined;
}

/** Enters any step but a `goto`, with all the work it creates, unless a limit is in the way. */
export async function enterStep(draft: Draft, entering: Entering): Promise<void> {
  const { outline, step } = entering;
  const { kind, name, branches = [] } = outline;
  const work = (label: string | null) => step.works.get(label) as Work;

  if (kind === 'step') return enterJobs(draft, outline, [{ work: work(null) }]);
  if (kind === 'parallel')
    return enterJobs(
      draft,
      outline,
      branches.map((label) => ({ work: work(label), label })),
    );
  if (kind === 'startWorkflows') return enterChildren(draft, entering);
  if (kind === 'forEach') {
    const items = await listOf(draft, step, 'items');
    const tooMany = { step: name, cause: 'step', items: items.length, forEachItems: items.length } as const;
    // Before anything is worked out for each item, since a runaway list may be very long.
    if (draft.shortfall(tooMany)) draft.spend(tooMany);
    else
      enterJobs(
        draft,
        outline,
        stored(items).map((value) => ({ work: work(null), value })),
      );
    return;
  }

  const waitMs = step.derive
    ? parseDuration((await step.derive(draft.state())) as number, `The duration of "${name}"`)
    : outline.durationMs;
  if (!draft.spend({ step: name, cause: 'step', transitions: 1 })) return;
  draft.enter(kind, name);
  draft.wakeIn(waitMs);
  if (kind === 'waitForSignal') draft.position.listening = true;
}

function enterJobs(
  draft: Draft,
  outline: StepOutline,
  parts: { work: Work; label?: string; value?: unknown }[],
): void {
  const { kind, name } = outline;
  const items = parts.length;
  const needed = neededOf(outline, items);
  const jobs = parts.map((part) => ({
    ...part,
    hints: hintsOf(part.work, draft.state, part.value, draft.run.hints),
  }));
  const costUnits = jobs.reduce((sum, { hints }) => sum + hints.cost, 0);
  const forEachItems = kind === 'forEach' ? items : 0;
  if (!draft.spend({ step: name, cause: 'step', items, transitions: 1, forEachItems, costUnits })) return;

  draft.enter(kind, name);
  for (const [item, { work, hints, label, value }] of jobs.entries()) {
    draft.addJob(work.job.name, hints, {
      item,
      label,
      value,
      cost: hints.cost,
      undoable: Boolean(work.compensate),
    });
  }
  draft.await(items, needed);
  if (kind !== 'forEach' || outline.into !== undefined) draft.position.collects = true;
}

async function enterChildren(draft: Draft, { outline, step, child }: Entering): Promise<void> {
  const { name, workflow, wait, into } = outline;
  const inputs = await listOf(draft, step, 'inputs');
  const items = inputs.length;
  const needed = neededOf(outline, items);
  const spending = { step: name, cause: 'step', items, transitions: 1, startedWorkflows: items } as const;
  const states = draft.shortfall(spending)
    ? []
    : stored(inputs).map((input) => requireObject(input, `input from "${name}"`));
  if (!draft.spend(spending)) return;

  draft.enter('startWorkflows', name);
  const { id: parentId, hints, traceparent } = draft.run;
  for (const [item, state] of states.entries()) {
    draft.add('children', {
      ...child?.terms,
      kind: 'workflow',
      name: workflow as string,
      queue: hints?.queue?.toString() ?? child?.queue,
      state,
      hints: hints ?? undefined,
      traceparent: traceparent ?? undefined,
      parentId,
      parentSeq: draft.row.seq,
      parentItem: wait === 'none' ? undefined : item,
    });
  }
  draft.await(items, needed);
  if (into !== undefined) draft.position.collects = true;
}

async function listOf(draft: Draft, { derive, outline }: Step, option: string): Promise<unknown[]> {
  const list = await derive?.(draft.state());
  if (Array.isArray(list)) return list;
  throw new WeirError('invalid', `The ${option} of "${outline.name}" must be an array; got ${show(list)}.`);
}

/** Values as their jobs or runs will read them back. */
function stored(values: unknown[]): unknown[] {
  return JSON.parse(encodeJson(values, { what: 'input', maxBytes: mostStateBytes }));
}

function neededOf({ name, wait = 'all' }: StepOutline, items: number): number {
  if (typeof wait !== 'number') return { all: items, any: Math.min(items, 1), none: 0 }[wait];
  if (wait <= items) return wait;
  throw new WeirError(
    'invalid',
    `"${name}" waits for ${figure(wait)} results, but can have only ${figure(items)}.`,
  );
}
