import type { Hand } from '../../lib/pools/deal.ts';
import { monotonicMs } from '../../lib/workers/clock.ts';
import type { Appetite, JobMode, MemoryAppetite, Report } from '../../lib/workers/protocol.ts';
import { blendRuntime, Horizon, reportPatienceMs } from '../admission/claim-ahead.ts';
import type { MemoryWatch } from '../admission/memory-watch.ts';
import { standing } from '../admission/standing.ts';
import { abortJob, type HeldJob } from './held-job.ts';
import { Lineup } from './lineup.ts';
import { type AttemptEnvironment, runJob, timeoutError } from './run-job.ts';
import type { Vitals } from './vitals.ts';

/** A suspect that has run this long no longer keeps the next one waiting. */
const suspectApartMs = 2000;

/** Runs the jobs a worker holds, at most one in each slot, and reports each exactly once. */
export class Slots {
  readonly horizon = new Horizon();
  private readonly running: (HeldJob | undefined)[];
  private readonly free: number[];
  private readonly lineup = new Lineup();
  private hand: Hand = { shares: {}, floors: {} };
  /** For each queue with a floor here, the slots it is short of that. Negative above it. */
  private shortOfFloor = new Map<string, number>();
  /** A job that must have the process to itself. */
  private alone: HeldJob | undefined;

  constructor(
    concurrency: number,
    private readonly vitals: Vitals,
    private readonly environment: AttemptEnvironment,
    private readonly memory: MemoryWatch,
    private readonly report: (report: Report, job: HeldJob) => void,
  ) {
    this.running = new Array<HeldJob | undefined>(concurrency).fill(undefined);
    this.free = [...this.running.keys()];
  }

  /** How many jobs have been added and not yet reported. */
  get size(): number {
    return this.running.length - this.free.length + this.lineup.size + (this.alone?.startedAt === 0 ? 1 : 0);
  }

  get runningJobs(): HeldJob[] {
    return this.running.filter((job) => job !== undefined);
  }

  /** Those that are running or waiting for a slot. */
  get jobs(): HeldJob[] {
    return this.runningJobs.concat(this.lineup.jobs);
  }

  /** Those that could come to run at once: one of each chain. */
  get sideBySide(): HeldJob[] {
    return this.runningJobs.concat(this.lineup.heads, this.alone?.startedAt === 0 ? this.alone : []);
  }

  /** The ids of those whose handlers have yet to be called. */
  get unstarted(): number[] {
    return this.sideBySide.filter((job) => job.startedAt === 0 || job.checking).map((job) => job.id);
  }

  /** Since when the other slots have been kept empty for a job that must run alone. */
  get idledSince(): number | undefined {
    return this.running.length > 1 ? this.alone?.claimedAt : undefined;
  }

  /** How long the report of a job that has just left may wait. */
  patienceAfter({ handler, claimedAt, startedAt }: HeldJob): number {
    const linedUpMs = (this.lineup.size * (handler.recentRuntimeMs ?? 0)) / this.running.length;
    return reportPatienceMs(startedAt - claimedAt, linedUpMs);
  }

  add(chains: HeldJob[][]): void {
    const mustBeAlone = ([job]: HeldJob[]) => job !== undefined && job.crashes > 1;
    this.alone ??= chains.find(mustBeAlone)?.[0];
    this.lineup.add(chains.filter((chain) => !mustBeAlone(chain)));
    this.fill();
  }

  /** Takes new shares and floors. Jobs that are running stay. */
  follow(hand: Hand): void {
    this.hand = hand;
    this.shortOfFloor = new Map(Object.entries(hand.floors));
    for (const job of this.runningJobs) this.countTowardsFloor(job, 1);
  }

  /** Starts the job that must run alone, if it is all that is left. Call it when all reports are settled. */
  startAlone(): void {
    if (this.alone?.startedAt === 0 && this.size === 1) this.start(this.alone);
  }

  /** Has the job that should run alone run in company after all, rather than keep the other slots empty. */
  waiveAlone(): void {
    if (this.alone?.startedAt === 0) this.lineup.add([[this.alone]]);
    this.alone = undefined;
    this.fill();
  }

  /** What more there will be room for once a reply has come, which is expected to take `replyMs`. */
  appetite(takeAloneJob: boolean, replyMs: number): Omit<Appetite, 'weights' | keyof MemoryAppetite> {
    if (this.alone) return { modes: [], slots: 0, capacity: 0, leads: {}, floors: {} };
    const now = monotonicMs();
    let hasSuspect = false;
    const used = new Map<string, number>();
    for (const job of this.jobs) {
      const ranMs = job.startedAt === 0 ? 0 : now - job.startedAt;
      const expectedMs = job.unprepared ? 0 : (job.handler.recentRuntimeMs ?? Number.POSITIVE_INFINITY);
      const weight = this.horizon.weigh(Math.max(expectedMs, ranMs));
      // A slot that runs quick jobs gets through some of what is lined up meanwhile.
      const doneByThen = job.startedAt > 0 && weight < 1 ? replyMs / this.horizon.ms : 0;
      used.set(job.queue, (used.get(job.queue) ?? 0) + weight - doneByThen);
      hasSuspect ||= job.crashes > 0 && ranMs < suspectApartMs;
    }
    let capacity = this.running.length;
    for (const [queue, weight] of used) {
      if (weight > 0) capacity -= weight;
      else used.delete(queue);
    }
    const modes: JobMode[] = ['run', 'prepare'];
    if (!hasSuspect) modes.push('apart');
    if (this.size === 0 || takeAloneJob) modes.push('alone');
    return {
      modes,
      slots: Math.max(0, this.free.length - this.lineup.chains),
      capacity: Math.max(0, capacity),
      ...standing(this.hand, used),
    };
  }

  /** Aborts jobs that are out of time, and gives back those that have waited too long for a slot. */
  tick(now: number): void {
    if (this.size === 0) return;
    for (const { slot, deadline } of this.vitals.occupied()) {
      const job = this.running[slot];
      if (job && !job.aborted && now >= deadline) abortJob(job, 'timeout', timeoutError(job.handler.job));
    }
    this.giveBack((job) => job !== this.alone && now - job.claimedAt > this.horizon.giveBackMs);
  }

  cancel(ids: number[]): void {
    const cancelled = new Set(ids);
    this.giveBack((job) => cancelled.has(job.id));
    for (const job of this.runningJobs) {
      if (cancelled.has(job.id))
        abortJob(job, 'cancelled', new DOMException('The job was cancelled.', 'AbortError'));
    }
  }

  /** Reports jobs that have not started as released. */
  giveBack(which: (job: HeldJob) => boolean = () => true): void {
    const released = this.lineup.remove(which);
    if (this.alone?.startedAt === 0 && which(this.alone)) {
      released.push(this.alone);
      this.alone = undefined;
    }
    for (const job of released) this.report({ id: job.id, outcome: 'released' }, job);
  }

  private fill(): void {
    // A handler can block for any time as it starts, and the lease may be gone when it returns.
    while (this.free.length > 0 && this.lineup.chains > 0 && monotonicMs() < this.vitals.validUntil) {
      const job = this.lineup.take(this.free.at(-1) as number, this.mayStart);
      if (!job) return;
      this.start(job);
    }
  }

  /** The claim keeps floors free by the expected runtimes; this holds when those turn out wrong. */
  private readonly mayStart = (job: HeldJob): boolean => {
    if (this.shortOfFloor.size === 0 || job.unprepared || (this.shortOfFloor.get(job.queue) ?? 0) > 0)
      return true;
    let kept = 0;
    for (const short of this.shortOfFloor.values()) kept += Math.max(0, short);
    return this.free.length > kept;
  };

  private countTowardsFloor({ queue }: HeldJob, jobs: number): void {
    const short = this.shortOfFloor.get(queue);
    if (short !== undefined) this.shortOfFloor.set(queue, short - jobs);
  }

  private start(job: HeldJob): void {
    const slot = this.free.pop() as number;
    job.startedAt = monotonicMs();
    this.running[slot] = job;
    this.countTowardsFloor(job, 1);
    this.memory.started(job, this.running.length - this.free.length);
    this.vitals.occupy(slot, job.id, job.attempt, job.startedAt, job.startedAt + job.handler.job.timeoutMs);
    this.vitals.onCpu = job.id;
    const run = runJob(job, this.environment);
    this.vitals.onCpu = 0;
    void run.then((report) => this.finish(slot, job, report));
  }

  private finish(slot: number, job: HeldJob, report: Report): void {
    const now = report.endedAt ?? monotonicMs();
    this.vitals.vacate(slot);
    this.running[slot] = undefined;
    this.countTowardsFloor(job, -1);
    if (!job.unprepared) this.memory.ended(job, now, this.running.length - this.free.length);
    this.free.push(slot);
    if (job === this.alone) this.alone = undefined;
    if (!job.unprepared)
      job.handler.recentRuntimeMs = blendRuntime(job.handler.recentRuntimeMs, now - job.startedAt);
    this.report(report, job);

    // Jobs that never yield to the event loop follow one another with no tick between, so the check is made here
    // too. It also keeps a process that has just thawed from starting what is no longer its own.
    const next = this.lineup.take(slot, this.mayStart);
    if (!next) return;
    if (now - next.claimedAt <= this.horizon.giveBackMs) {
      this.start(next);
    } else {
      this.report({ id: next.id, outcome: 'released' }, next);
      this.giveBack((waiting) => waiting !== this.alone);
    }
  }
}
