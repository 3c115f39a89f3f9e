import ms from 'ms';
import { counted, figure } from '../../../lib/operations/wording.ts';
import type {
  Branch,
  Excerpt,
  RunCounts,
  RunDefinition,
  RunDetail,
  RunOf,
  RunProgress,
  RunSummary,
  StateChanges,
  Transition,
} from '../../../lib/runs/read/types.ts';
import { type Budget, limitOf, type Measure, type RunKind, type Started } from '../../../lib/runs/types.ts';
import { remark } from '../operate.ts';
import { fields, sections, table } from './table.ts';
import { firstLine, indented, printable, time } from './text.ts';

const statusOf = ({ status, stuck }: RunSummary): string => (stuck ? 'stuck' : status);

const took = (from: Date | null, to: Date | null) => from && to && ms(to.getTime() - from.getTime());
const usage = ({ used, limit }: Budget[Measure]) =>
  limit === null ? figure(used) : `${figure(used)} / ${figure(limit)}`;
const flagOf = (limit: string) => `--${limit.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;

/** One line for each run. */
export function runTable(runs: RunSummary[]): string {
  return table(runs, {
    id: (run) => run.id,
    status: statusOf,
    name: (run) => run.name,
    at: ({ id, hold, step }) => (hold?.runId === id ? hold.step : step),
    cost: (run) => usage(run.budget.costUnits),
    transitions: (run) => usage(run.budget.transitions),
    parent: (run) => run.parentId,
    created: (run) => time(run.createdAt),
    note: (run) =>
      run.hold ? `held by ${run.hold.limit} of run ${run.hold.ownerId}` : firstLine(run.lastError),
  });
}

/** The command that lets a held run go on. */
function remedy({ holdOwnerKind, hold }: RunDetail): string | null {
  return hold && `weir ${holdOwnerKind}s resume ${hold.ownerId} ${flagOf(hold.limit)} ${hold.leastLimit}`;
}

function heading(run: RunDetail): string {
  const measures = (Object.keys(limitOf) as Measure[]).filter(
    (measure) => run.kind === 'workflow' || measure !== 'forEachItems',
  );
  return sections(
    fields({
      Run: run.id,
      Name: run.name,
      Status: statusOf(run),
      [run.kind === 'workflow' ? 'Step' : 'State']: run.step,
      Why: run.hold?.message ?? run.waitingFor,
      'To go on': remedy(run),
      Parent: run.parentId,
      Queue: run.queue,
      Created: time(run.createdAt),
      Deadline: time(run.deadlineAt),
      Finished: time(run.finishedAt),
    }),
    table(measures, {
      budget: (measure) => measure,
      used: (measure) => figure(run.budget[measure].used),
      limit: (measure) =>
        run.budget[measure].limit?.toLocaleString('en') ?? (run.begun ? 'none' : 'not known yet'),
    }),
    run.error && indented('Error', run.error.stack ?? `${run.error.name}: ${run.error.message}`),
  );
}

/** A run with its budget and its state or data. */
export function runDetail(run: RunOf<RunKind>): string {
  const [label, value] = 'data' in run ? ['Data', run.data] : ['State', run.state];
  return sections(heading(run), indented(label, JSON.stringify(value, null, 2)));
}

/** A run with its budget and what each step has cost. */
export function runProgress(run: RunProgress): string {
  const steps = table(run.steps, {
    [run.kind === 'workflow' ? 'step' : 'state']: (total) => total.step,
    passes: (total) => figure(total.passes),
    cost: (total) => figure(total.cost),
    latest: ({ compensation, outcome }) =>
      compensation ? `compensation ${compensation}` : (outcome ?? 'open'),
  });
  return sections(heading(run), run.steps.length > 0 && steps);
}

/** How a run stands after a change. */
export function runStanding(run: RunDetail): string {
  const status = run.ending ? `ending as ${run.ending}` : run.status.replace('_', ' ');
  return printable(
    `Run ${run.id} is ${status}.${run.hold ? ` ${run.hold.message} To go on: ${remedy(run)}` : ''}`,
  );
}

/** The id alone, for scripts. */
export function started({ id, created }: Started): string {
  if (!created) remark('A run with this key was already there.');
  return id;
}

function noteOf({ kind, to, event, timer, reason, error, undoes }: Transition): string | undefined {
  if (kind === 'rejected') return firstLine(`${event}: ${reason}`);
  if (error) return firstLine(error.message);
  if (timer) return 'by its timer';
  if (undoes !== undefined) return `undoes ${undoes}`;
  return to === undefined ? event && `on ${event}` : `to ${to}`;
}

/** One line for each transition. */
export function transitionTable(transitions: Transition[]): string {
  return table(transitions, {
    '#': (each) => String(each.seq),
    at: (each) => each.step,
    kind: (each) => each.kind,
    items: (each) => (each.items > 0 ? figure(each.items) : null),
    outcome: (each) => each.outcome ?? 'open',
    entered: (each) => time(each.enteredAt),
    took: (each) => took(each.enteredAt, each.leftAt),
    cost: (each) => `+${figure(each.cost)}`,
    total: (each) => figure(each.total),
    note: noteOf,
  });
}

/** One line for each job or child run of a transition. */
export function branchTable(branches: Branch[]): string {
  return table(branches, {
    item: (branch) => branch.label ?? String(branch.item),
    work: ({ child, jobId }) => (child ? `run ${child.id}` : jobId && `job ${jobId}`),
    status: (branch) => branch.status,
    cost: (branch) => figure(branch.cost),
    took: (branch) => took(branch.startedAt, branch.finishedAt),
    value: ({ value }) => (value === null ? null : firstLine(JSON.stringify(value))),
    error: (branch) => firstLine(branch.error ?? branch.attempts.at(-1)?.error),
  });
}

function excerpt({ value, type, bytes }: Excerpt): string {
  const json = value === undefined ? '' : JSON.stringify(value);
  return json && json.length <= 80 ? json : `(${type}, ${counted(bytes, 'byte')})`;
}

/** One line for each key that a transition changed. */
export function changeTable({ keys }: StateChanges): string {
  const changed = keys.filter(({ change }) => change !== 'same');
  if (changed.length === 0) return 'Nothing changed.';
  return table(changed, {
    key: (entry) => entry.key,
    change: (entry) => entry.change,
    old: (entry) => ('before' in entry ? excerpt(entry.before) : null),
    new: (entry) => ('after' in entry ? excerpt(entry.after) : null),
  });
}

/** One line for each status. */
export function runCounts({ counts, cap }: RunCounts): string {
  return table(Object.entries(counts), {
    status: ([status]) => status,
    runs: ([, runs]) => `${figure(runs)}${runs === cap ? ' or more' : ''}`,
  });
}

/** One line for each definition. */
export function definitionTable(definitions: RunDefinition[]): string {
  return table(definitions, {
    name: (definition) => definition.name,
    loaded: (definition) => time(definition.loadedAt),
    outline: ({ outline }) =>
      (outline.kind === 'workflow' ? outline.steps : outline.states).map(({ name }) => name).join(', '),
  });
}
