import type { StepTotal } from '@/lib/runs/read/types.ts';
import type { StepKind, StepOutline } from '@/lib/runs/types.ts';
import type { NodeWords } from '../runs/diagram.tsx';
import { heldStep, passName, type Run } from '../runs/run.ts';
import { countOf, formatDuration, formatNumber, isolate } from '../ui/format.ts';

/** What sort of step a box is, where its name does not say. */
export const stepSorts: Partial<Record<StepKind, string>> = {
  forEach: 'for each',
  parallel: 'parallel',
  goto: 'goto',
  waitForSignal: 'signal',
  sleep: 'sleep',
};

function progressOf(run: Run, { kind }: StepOutline): string {
  if (kind === 'waitForSignal') return 'Waiting for it';
  if (kind === 'sleep') return 'Sleeping';
  if (kind === 'step') return 'Running';
  return `${formatNumber(run.done)} of ${countOf(run.needed, kind === 'startWorkflows' ? 'run' : 'job')}`;
}

function statusOf(run: Run, step: StepOutline, total: StepTotal | undefined): Omit<NodeWords, 'footnote'> {
  const open = total?.outcome === null;
  const pass = (total?.passes ?? 0) + (open ? 0 : 1);
  const again = pass > 1 ? `, ${passName(pass)}` : '';
  if (heldStep(run) === step.name) return { tone: 'warn', status: `Held${again}` };
  if (run.missing === step.name) return { tone: 'warn', status: 'Not deployed' };
  if (!total) return { tone: 'muted', status: 'Not reached' };
  if (open && run.hold) return { tone: 'warn', status: 'A child is held' };
  if (open && run.paused) return { tone: 'muted', status: `Paused${again}` };
  if (open) return { tone: 'accent', status: progressOf(run, step) + again };
  if (total.outcome === 'failed') return { tone: 'bad', status: 'Failed' };
  if (total.outcome === 'timed_out') return { tone: 'warn', status: 'Timed out' };
  if (total.outcome === 'cancelled') return { tone: 'muted', status: 'Cancelled' };
  if (total.compensation === 'running') return { tone: 'accent', status: 'Compensating' };
  if (total.compensation === 'failed') return { tone: 'bad', status: 'Not compensated' };
  if (total.compensation === 'completed') return { tone: 'muted', status: 'Compensated' };
  const times = total.completions > 1 ? ` ×${formatNumber(total.completions)}` : '';
  return { tone: 'good', status: `${step.kind === 'goto' ? 'Taken' : 'Completed'}${times}` };
}

function footnoteOf(
  { kind, work, workflow, durationMs, to }: StepOutline,
  total: StepTotal | undefined,
): string {
  if (kind === 'goto') return `to ${isolate(to ?? '')}`;
  if (kind === 'sleep') return durationMs === undefined ? 'for a while' : `for ${formatDuration(durationMs)}`;
  if (kind === 'waitForSignal')
    return durationMs === undefined ? 'no timeout' : `up to ${formatDuration(durationMs)}`;
  const planned = work?.costUnits;
  const cost = total
    ? countOf(total.cost, 'cost unit')
    : planned != null && `${countOf(planned, 'cost unit')} ${kind === 'forEach' ? 'each' : 'planned'}`;
  const place = work?.group ?? workflow;
  return [cost, place && isolate(place)].filter(Boolean).join(' · ') || 'cost not known yet';
}

/** What a step's box says. */
export function stepWords(run: Run, step: StepOutline, total: StepTotal | undefined): NodeWords {
  return { ...statusOf(run, step, total), footnote: footnoteOf(step, total) };
}
