import { endHolder, nameHolder } from '../database/wording.ts';
import { counted, figure, isOrAre, memory, roughly } from '../operations/wording.ts';
import type { Description, Finding, FindingOf, Threshold } from './types.ts';

const filtered = (path: string, query: Record<string, string>) => `${path}?${new URLSearchParams(query)}`;

// URLs resolve `.` and `..` away, so the dashboard takes those two names from the query.
const named = (collection: string, name: string) =>
  /^\.\.?$/.test(name)
    ? filtered(`/${collection}/-`, { name })
    : `/${collection}/${encodeURIComponent(name)}`;

const utc = (iso: string) => `${iso.slice(0, 10)} ${iso.slice(11, 16)} UTC`;
const waits = (jobs: number) => `${counted(jobs, 'job')} ${isOrAre(jobs)} waiting`;
const sentence = (text: string) => (/[.!?]$/.test(text) ? text : `${text}.`);

/** A finding in plain words, with the screen that deals with it. */
export function describeFinding(finding: Finding): Description {
  switch (finding.kind) {
    case 'no_worker':
      return {
        title: `No worker serves the queue "${finding.queue}"`,
        text: `${waits(finding.waiting)}. Start one with \`weir work\`.`,
        path: named('queues', finding.queue),
      };
    case 'no_handler':
      return {
        title: `No worker knows the job "${finding.name}"`,
        text: `${waits(finding.waiting)}. Deploy its definition, or cancel them.`,
        path: filtered('/jobs', { state: 'waiting', name: finding.name }),
      };
    case 'failed_jobs':
      return {
        title: `${counted(finding.count, `"${finding.name}" job`)} failed`,
        text: describeFailures(finding),
        path: filtered('/failures', { name: finding.name }),
      };
    case 'failed_runs': {
      const { count, name, runKind, runId } = finding;
      return {
        title: `${counted(count, 'run')} of the ${runKind} "${name}" failed`,
        text: describeFailures(finding),
        path: count > 1 ? filtered(`/${runKind}s`, { status: 'failed', name }) : named(`${runKind}s`, runId),
      };
    }
    case 'never_fits':
      return {
        title: `The job "${finding.name}" fits in no worker`,
        text: `It declares ${memory(finding.needBytes)} of memory and no worker has room for more than ${memory(finding.roomBytes)}; ${waits(finding.waiting)}. Give its pool more memory, or declare less.`,
        path: filtered('/jobs', { state: 'waiting', name: finding.name }),
      };
    case 'exceeds_budget':
    case 'exceeds_rate': {
      const { scope, name, jobs, costUnits } = finding;
      const [limit, units] =
        finding.kind === 'exceeds_budget'
          ? ['budget', finding.costBudget]
          : ['rate limit', finding.rateUnits];
      return {
        title: `The ${scope} "${name}" has a ${limit} too small for ${counted(jobs, 'job')}`,
        text: `It allows ${counted(units, 'cost unit')}. Raise it to ${figure(costUnits)}, or cancel what costs more.`,
        path: named(`${scope}s`, name),
      };
    }
    case 'over_budget': {
      const { runKind, name, runs, listed, runId, limit, max, needs } = finding;
      return {
        title: `${counted(runs, 'run')} of the ${runKind} "${name}" ${isOrAre(runs)} over budget`,
        text: `Run #${runId} has a ${limit} of ${figure(max)} and needs ${figure(needs)}. Raise the limit, or cancel the run.`,
        path:
          listed > 1
            ? filtered(`/${runKind}s`, { status: 'over_budget', name })
            : named(`${runKind}s`, runId),
      };
    }
    case 'missed_schedule':
      return { ...describeMissed(finding), path: named('schedules', finding.name) };
    case 'stalled_task':
      return { ...describeStalled(finding), path: '/database' };
    case 'old_transaction': {
      const { holder } = finding;
      const age = holder.ageMs === null ? 'a long time' : roughly(holder.ageMs);
      const harm = holder.horizon
        ? 'Until it ends, Postgres cannot remove dead rows and the queue slows down'
        : 'It keeps its locks until it ends';
      return {
        title: `${nameHolder(holder)} has held a transaction open for ${age}`,
        text: `${harm}. Finish it, or run \`${endHolder(holder)}\`.`,
        path: '/database',
      };
    }
    case 'long_wait':
      return {
        title: `A job in the queue "${finding.queue}" has waited ${roughly(finding.oldestWaitMs)}`,
        text: `${waits(finding.waiting)}. ${finding.why}`,
        path: named('queues', finding.queue),
      };
  }
}

function describeFailures({ count, since, error }: FindingOf<'failed_jobs' | 'failed_runs'>): string {
  const when = count > 1 ? `Since ${utc(since)}, the last` : `At ${utc(since)},`;
  return `${when} with: ${sentence(error || 'no message')} Fix the cause, then retry.`;
}

function describeMissed({ name, missed, lateMs, error }: FindingOf<'missed_schedule'>) {
  const schedule = `The schedule "${name}"`;
  if (error) {
    return {
      title: `${schedule} could not fire`,
      text: `${sentence(error)} Fix its input, then run it now.`,
    };
  }
  if (missed === 0) {
    return {
      title: `${schedule} is ${roughly(lateMs)} late`,
      text: 'No worker has fired it. Start one with `weir work`, and it makes one catch-up run.',
    };
  }
  return {
    title: `${schedule} missed ${counted(missed, 'tick')}`,
    text: `It made one catch-up run, ${roughly(lateMs)} after the first. Check whether that is enough.`,
  };
}

function describeStalled({ tasks, overdueMs, error, workers }: FindingOf<'stalled_task'>) {
  const overdue = `${roughly(overdueMs)} overdue`;
  if (workers === 0) {
    return {
      title: `Maintenance is ${overdue}`,
      text: 'No worker is running to do it. Start one with `weir work`.',
    };
  }
  const which = tasks.length === 1 ? `task ${tasks[0]} is` : `tasks ${tasks.join(', ')} are`;
  return {
    title: `The maintenance ${which} ${overdue}`,
    text: error
      ? `The last round failed with: ${sentence(error)} Fix that, and the next round carries on.`
      : 'No round has finished. Look for a lock or a slow query in Postgres.',
  };
}

const spans = [
  ['day', 86_400_000],
  ['hour', 3_600_000],
  ['minute', 60_000],
] as const;

/** A threshold's value, exactly: `5`, `90 seconds`, `2 hours`. */
export function describeThreshold({ unit, value }: Pick<Threshold, 'unit' | 'value'>): string {
  if (unit === 'count') return figure(value);
  const [noun, size] = spans.find(([, size]) => value > 0 && value % size === 0) ?? ['second', 1000];
  return counted(value / size, noun);
}
