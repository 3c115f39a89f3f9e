import type { RunProgress, RunRef, RunSummary } from '@/lib/runs/read/types.ts';
import { type LimitName, limitOf, type Measure, type RunKind, type RunStatus } from '@/lib/runs/types.ts';
import type { Wire } from '../data/api.ts';
import { machinePath, workflowPath } from '../data/paths.ts';
import type { Tone } from '../ui/status.tsx';

/** A run as its screen has it. */
export type Run = Wire<RunProgress>;

/** A run as lists have it. */
export type ListedRun = Wire<RunSummary>;

/** The words for each kind of run. */
export const kindWords = {
  workflow: { title: 'Workflows', noun: 'run', step: 'Step', state: 'State' },
  machine: { title: 'Machines', noun: 'machine', step: 'State', state: 'Data' },
} as const satisfies Record<RunKind, object>;

/** A run's path, the same for its screen and under the API. */
export const runPath = ({ kind, id }: Pick<RunRef, 'kind' | 'id'>, suffix = ''): string =>
  (kind === 'workflow' ? workflowPath : machinePath)(id, suffix);

/** Each status's word and colour. */
export const statusLooks: Record<RunStatus, { label: string; tone: Tone }> = {
  running: { label: 'Running', tone: 'accent' },
  waiting: { label: 'Waiting', tone: 'muted' },
  paused: { label: 'Paused', tone: 'muted' },
  over_budget: { label: 'Over budget', tone: 'warn' },
  completed: { label: 'Completed', tone: 'good' },
  failed: { label: 'Failed', tone: 'bad' },
  cancelled: { label: 'Cancelled', tone: 'muted' },
};

/** A run's word and colour: its status's, unless that would hide that it is going nowhere or being undone. */
export function lookOf({ status, stuck, ending }: ListedRun): { label: string; tone: Tone } {
  if (stuck) return { label: 'Stuck', tone: 'warn' };
  if (ending && status === 'running')
    return { label: ending === 'failed' ? 'Failing' : 'Cancelling', tone: 'warn' };
  return statusLooks[status];
}

/** What each limit counts, in the order that screens show them. */
export const measureWords: Record<Measure, { label: string; unit: string }> = {
  costUnits: { label: 'Cost units', unit: 'cost unit' },
  transitions: { label: 'Transitions', unit: 'transition' },
  forEachItems: { label: 'For-each items', unit: 'item' },
  stateBytes: { label: 'State bytes', unit: 'byte' },
  startedWorkflows: { label: 'Started workflows', unit: 'started workflow' },
};

const measures = Object.keys(measureWords) as Measure[];

/** A machine has no fan-outs. */
export const measuresOf = (kind: RunKind): Measure[] =>
  measures.filter((measure) => kind === 'workflow' || measure !== 'forEachItems');

/** What a limit counts. */
export const measureOf = (limit: LimitName): Measure =>
  measures.find((measure) => limitOf[measure] === limit) ?? 'costUnits';

/** The measure whose limit holds the run, if that limit is its own. */
export const heldMeasure = ({ id, hold }: ListedRun): Measure | undefined =>
  hold?.ownerId === id ? measureOf(hold.limit) : undefined;

/** The step that a run's own hold is at. One that it was held before has not been entered. */
export const heldStep = ({ id, hold }: ListedRun): string | null => (hold?.runId === id ? hold.step : null);

/** The limit that holds a run, or else the one that it has used most of. Undefined if none is known. */
export function nearestLimit(run: ListedRun): { measure: Measure; used: number; limit: number } | undefined {
  const limited = measures.flatMap((measure) => {
    const { used, limit } = run.budget[measure];
    return limit === null ? [] : [{ measure, used, limit, share: used / (limit || 1) }];
  });
  const held = limited.find(({ measure }) => measure === heldMeasure(run));
  return held ?? limited.toSorted((a, b) => b.share - a.share)[0];
}

const ordinalWords = ['first', 'second', 'third', 'fourth', 'fifth'];

/** `second pass`, `pass 12`. */
export const passName = (pass: number): string =>
  pass <= ordinalWords.length ? `${ordinalWords[pass - 1]} pass` : `pass ${pass.toLocaleString('en-US')}`;

/** `once`, `twice`, `3 times`. */
export const timesOf = (times: number): string =>
  ['once', 'twice'][times - 1] ?? `${times.toLocaleString('en-US')} times`;

/** A step's error, for where its name already stands beside it. */
export const withoutStep = (message: string, step: string | null): string =>
  message.replace(`"${step}" failed: `, '');
