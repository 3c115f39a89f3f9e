import { describeRate, describeWindow } from '../limits/rate.ts';
import type { Scope } from '../limits/types.ts';
import { counted, figure, roughly } from '../operations/wording.ts';
import type { Explanation, JobState, WaitReason } from './types.ts';
import type { GateFacts, WaitFacts } from './wait-facts.ts';
import { deferred, poolFull, unserved } from './wait-workers.ts';

/** A gate as the claim sees it, with the job's own limit worked in. */
interface Gate extends GateFacts {
  blocker: { scope: Scope; name: string } | null;
  /** How a sentence starts that is about it. */
  subject: string;
  /** The concurrency limit in force is the job's own. */
  ownLimit: boolean;
}

const settled: Partial<Record<JobState, string>> = {
  running: 'It is running now.',
  completed: 'It has completed.',
  failed: 'It has failed. Retry it to give it fresh attempts.',
  cancelled: 'It was cancelled. Retry it to run it after all.',
};

/** Why a job has not started. Of several reasons, it gives the one that will not pass by itself. */
export function explainWait(job: WaitFacts): Explanation {
  const outcome = settled[job.state];
  if (outcome) return because('not_waiting', outcome);
  if (job.dueInMs > 0) return parked(job) ?? scheduled(job);
  const queue = queueGate(job);
  const group = groupGate(job);
  return (
    paused(queue) ??
    paused(group) ??
    tooCostly(job, group) ??
    tooCostly(job, queue) ??
    unserved(job) ??
    deferred(job) ??
    throttled(job, queue.rateRoomInMs > group.rateRoomInMs ? queue : group) ??
    full(job, group) ??
    full(job, queue) ??
    reserved(job, group) ??
    reserved(job, queue) ??
    poolFull(job) ??
    inLine(job)
  );
}

function because(reason: WaitReason, message: string, gate?: Gate): Explanation {
  return { reason, message, blocker: gate?.blocker ?? null };
}

function queueGate({ queue, queueGate }: WaitFacts): Gate {
  return {
    ...queueGate,
    blocker: { scope: 'queue', name: queue },
    subject: `Queue "${queue}"`,
    ownLimit: false,
  };
}

function groupGate({ name, group, groupGate, concurrencyLimit }: WaitFacts): Gate {
  const ownLimit =
    !groupGate.limitOverridden && (concurrencyLimit ?? Infinity) < (groupGate.concurrencyLimit ?? Infinity);
  return {
    ...groupGate,
    concurrencyLimit: ownLimit ? concurrencyLimit : groupGate.concurrencyLimit,
    ownLimit,
    blocker: group === null ? null : { scope: 'group', name: group },
    subject: group === null ? `Handler "${name}"` : `Group "${group}"`,
  };
}

function scheduled({ dueInMs, spentAttempts, maxAttempts }: WaitFacts): Explanation {
  const what = spentAttempts > 0 ? `Attempt ${spentAttempts + 1} of ${figure(maxAttempts)}` : 'It';
  return because(
    'scheduled',
    `${what} is scheduled to start in ${roughly(dueInMs)}. Retry it to run it now.`,
  );
}

function parked({ parkedBy }: WaitFacts): Explanation | undefined {
  if (!parkedBy) return;
  const { id, kind, name, status } = parkedBy;
  const subject = `Its ${kind} run, "${name}" #${id},`;
  const explanation =
    status === 'over_budget'
      ? because(
          'run_over_budget',
          `${subject} is held at one of its limits. Raise that limit, or cancel the run.`,
        )
      : because('run_paused', `${subject} is paused. Resume the run to let its jobs start.`);
  return { ...explanation, run: { id, kind } };
}

function paused(gate: Gate): Explanation | undefined {
  const { pause, blocker } = gate;
  if (!pause || !blocker) return;
  const byPattern = pause.name !== blocker.name;
  const details = [
    byPattern && ` by the pattern "${pause.name}"`,
    pause.endsInMs !== null && ` for another ${roughly(pause.endsInMs)}`,
    pause.note && ` (${pause.note})`,
  ];
  const fix = `Resume ${byPattern ? 'the pattern' : 'it'} to let its jobs start.`;
  return because(
    `${blocker.scope}_paused`,
    `${gate.subject} is paused${details.filter(Boolean).join('')}. ${fix}`,
    gate,
  );
}

function tooCostly({ cost }: WaitFacts, gate: Gate): Explanation | undefined {
  const exceeds = (limit: string, amount: string) =>
    because(
      'exceeds_budget',
      `${gate.subject} has a ${limit} of ${amount}, and this job alone costs ${figure(cost)}. ` +
        `Raise the ${limit} to at least ${figure(cost)}, or cancel the job.`,
      gate,
    );
  const { costBudget, rateLimit } = gate;
  if (costBudget !== null && cost > costBudget) return exceeds('budget', counted(costBudget, 'cost unit'));
  if (rateLimit && cost > rateLimit.units) {
    return exceeds(
      'rate limit',
      `${counted(rateLimit.units, 'cost unit')} per ${describeWindow(rateLimit.per)}`,
    );
  }
}

function throttled({ cost }: WaitFacts, gate: Gate): Explanation | undefined {
  const { rateLimit, rateInUse, rateRoomInMs, subject } = gate;
  if (!rateLimit || cost === 0 || rateInUse + cost <= rateLimit.units) return;
  const message =
    `${subject} has used ${figure(rateInUse)} of its ${counted(rateLimit.units, 'cost unit')} per ` +
    `${describeWindow(rateLimit.per)}, and this job needs ${figure(cost)}. There is room for that in ` +
    `${roughly(rateRoomInMs)}, unless jobs ahead of it take it. More workers would not help; raise the rate limit to go faster.`;
  return { ...because('rate_limit', message, gate), roomInMs: rateRoomInMs };
}

function full({ cost }: WaitFacts, gate: Gate): Explanation | undefined {
  const { blocker, costBudget, costInUse, concurrencyLimit, running, subject } = gate;
  if (blocker && costBudget !== null && costInUse + cost > costBudget) {
    const message =
      `${subject} is using ${figure(costInUse)} of its ${counted(costBudget, 'cost unit')}, and this job needs ` +
      `${figure(cost)}. More workers would not help; raise the budget to run more at once.`;
    return because(`${blocker.scope}_budget`, message, gate);
  }
  if (concurrencyLimit === null || running < concurrencyLimit) return;
  const limit = `${gate.ownLimit ? "this job's own" : 'its'} concurrency limit is ${figure(concurrencyLimit)}`;
  const fix = !gate.ownLimit
    ? 'raise the limit'
    : blocker
      ? "override the group's limit"
      : 'enqueue with a higher limit';
  const message = `${subject} has ${counted(running, 'job')} running, and ${limit}. More workers would not help; ${fix} to run more at once.`;
  return because('concurrency_limit', message, gate);
}

function reserved({ cost }: WaitFacts, gate: Gate): Explanation | undefined {
  const { reservedCost, costBudget, costInUse, rateLimit, rateInUse, concurrencyLimit, running } = gate;
  if (reservedCost === null) return;
  const lacks = (used: number, units: number) => cost > 0 && used + reservedCost + cost > units;
  const room = [
    costBudget !== null &&
      lacks(costInUse, costBudget) &&
      `${figure(reservedCost)} of its ${counted(costBudget, 'cost unit')}`,
    rateLimit &&
      lacks(rateInUse, rateLimit.units) &&
      `${figure(reservedCost)} of its ${describeRate(rateLimit)}`,
    concurrencyLimit !== null && running + 1 >= concurrencyLimit && 'its last free slot',
  ].find(Boolean);
  if (!room) return;
  const message = `${gate.subject} is keeping ${room} for a job that has waited longer. This one can start after it.`;
  return because('reserved', message, gate);
}

function inLine({ mode }: WaitFacts): Explanation {
  const next = {
    run: 'It starts when its turn comes.',
    prepare: 'A worker is about to check its input and work out its hints.',
    apart: 'It was in a process that died, so it waits for a worker that holds no other such job.',
    alone: 'It was in more than one process that died, so it waits for a process of its own.',
  };
  return because('next_in_line', `No limit holds it back. ${next[mode]}`);
}
