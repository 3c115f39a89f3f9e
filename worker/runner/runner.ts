import { EventEmitter } from 'node:events';
import type { Sql } from '../../lib/db/connect.ts';
import type { createRecorder } from '../../lib/metrics/recorder.ts';
import type { Hand } from '../../lib/pools/deal.ts';
import { monotonicMs } from '../../lib/workers/clock.ts';
import type { Appetite, Channel, Reply, Report } from '../../lib/workers/protocol.ts';
import type { Admission } from '../admission/admission.ts';
import { Overflow } from '../admission/overflow.ts';
import { Courier } from './courier.ts';
import type { Handler } from './handlers.ts';
import { abortJob, type HeldJob, holdChains } from './held-job.ts';
import type { AttemptEnvironment } from './run-job.ts';
import { Slots } from './slots.ts';
import { leaseTiming, runLoadMs, tickMs } from './timing.ts';
import type { Vitals } from './vitals.ts';

/** Decides when a runner takes jobs, as `weir-queue/testing` does. */
export interface Pacer {
  /** Narrows an appetite, whose lists are in the order of `handlers`. */
  ration(appetite: Appetite, handlers: string[]): Appetite;
  claimed(job: HeldJob): void;
  reported(report: Report, job: HeldJob): void;
}

export interface RunnerOptions extends AttemptEnvironment {
  sql: Sql;
  workerId: number;
  handlers: Map<string, Handler>;
  concurrency: number;
  leaseMs: number;
  vitals: Vitals;
  admission: Admission;
  recorder: ReturnType<typeof createRecorder>;
  pacer?: Pacer;
}

/** A worker that has held no job for this long rests. */
const restAfterMs = 1500;

interface RunnerEvents {
  /** It has stopped resting or, while it rests, may have something new to publish. */
  stirred: [];
  /** A handler ignores its abort, or a suspect needs the process to itself: another had better take over. */
  hindered: [];
  /** The process takes up more memory than it should, as this sentence says. */
  bloated: [string];
  /** The runner is draining, all is settled, and only these handlers, which ignore their aborts, are left. */
  onlyStuck: [HeldJob[]];
  /** It holds nothing, all is settled, and its last exchange found nothing to take. */
  idle: [];
  /** A schedule was changed or asked to run. */
  schedules: [];
  /** It has begun to drain. */
  draining: [];
  /** It holds nothing and will take nothing more. */
  ended: [];
}

/** Works as one registered worker: claims jobs, runs them in its slots and reports them, until it has drained. */
export class Runner extends EventEmitter<RunnerEvents> {
  /** Its supervisor looks for jobs and due schedules on its behalf. */
  covered = false;
  private readonly slots: Slots;
  private readonly couriers: [Courier, Courier];
  private readonly overflow = new Overflow();
  private ticker: NodeJS.Timeout;
  private readonly timing: ReturnType<typeof leaseTiming>;
  private draining = false;
  /** By channel, whether a rate limit waits to hear of starts. */
  private readonly starting = [false, false];
  /** When what is still running is to be interrupted. */
  private interruptAt = Number.POSITIVE_INFINITY;
  private lost = false;
  private busyAt = monotonicMs();
  private aloneOfferedAt = monotonicMs();

  constructor(private readonly options: RunnerOptions) {
    super();
    this.timing = leaseTiming(options.leaseMs);
    this.slots = new Slots(
      options.concurrency,
      options.vitals,
      options,
      options.admission.memory,
      (report, job) => this.report(report, job),
    );
    const courier = (channel: Channel) =>
      new Courier(options.sql, options.workerId, channel, this.slots.horizon, {
        wants: () => ({ draining: this.draining, appetite: this.appetite(channel) }),
        isCovered: () => this.covered && this.slots.size === 0,
        receive: (reply) => this.receive(reply, channel),
      });
    this.couriers = [courier(0), courier(1)];
    this.ticker = setInterval(() => this.tick(), tickMs);
    this.couriers[0].wake();
  }

  /** Passes on a notification. A worker with no room has no use for new work. */
  notify(topic: string): void {
    if (topic === 'schedules' || topic === 'poll') this.emit('schedules');
    else if (topic === 'cancel' ? this.slots.size > 0 : this.slots.size < this.options.concurrency)
      this.couriers[0].wake();
  }

  /** Takes this worker's part of its pool's shares and floors. */
  follow(hand: Hand): void {
    this.slots.follow(hand);
    this.notify('work');
  }

  /** Stops polling while it holds no job, or polls again at once. */
  cover(covered: boolean): void {
    this.covered = covered;
    this.options.admission.footprints.cover(covered);
    if (covered) return;
    this.couriers[0].wake();
    this.emit('schedules');
  }

  /** Takes no more jobs. Those still running after `graceMs` are aborted, and go back in line at no cost. */
  drain(graceMs = Number.POSITIVE_INFINITY): void {
    this.interruptAt = Math.min(this.interruptAt, monotonicMs() + graceMs);
    if (this.draining) return;
    this.draining = true;
    this.rest(false);
    this.emit('draining');
    this.slots.giveBack();
    this.couriers[0].wake();
  }

  /** For a worker that has no replacement: a suspect no longer gets the process to itself. */
  waiveAlone(): void {
    this.slots.waiveAlone();
    this.notify('work');
  }

  /** Lets the process exit while handlers are still pending. */
  unref(): void {
    this.ticker.unref();
  }

  private get settled(): boolean {
    return this.couriers.every((courier) => courier.settled);
  }

  private appetite(channel: Channel): Appetite {
    const now = monotonicMs();
    const offerAlone = channel === 0 && now - this.aloneOfferedAt > this.timing.aloneOfferMs;
    const room = this.slots.appetite(offerAlone, this.couriers[channel].replyMs);
    if (offerAlone && room.capacity > 0) this.aloneOfferedAt = now;
    const weights = [...this.options.handlers.values()].map((handler) =>
      this.slots.horizon.weigh(handler.recentRuntimeMs),
    );
    const memory = this.options.admission.appetite(() => this.slots.sideBySide, this.slots.size === 0, now);
    const appetite = this.overflow.share({ ...room, ...memory, weights }, channel);
    if (this.starting[channel]) appetite.unstarted = this.slots.unstarted;
    return this.options.pacer?.ration(appetite, [...this.options.handlers.keys()]) ?? appetite;
  }

  private receive(reply: Reply, channel: Channel): void {
    if (reply.status === 'lost') {
      this.options.vitals.validUntil = 0;
      this.lost = true;
      this.closeCouriers();
    }
    // A reply can be old by the time it is read, if the host was frozen meanwhile.
    const now = monotonicMs();
    this.checkLease(now);

    const claimed = reply.status === 'lost' ? null : reply.jobs;
    const chains = claimed ? holdChains(claimed, channel, this.options.handlers) : [];
    if (claimed) {
      this.busyAt = now;
      this.rest(false);
    } else if (this.options.vitals.resting) this.emit('stirred');
    if (this.options.pacer) for (const job of chains.flat()) this.options.pacer.claimed(job);
    if (this.draining) for (const job of chains.flat()) this.report({ id: job.id, outcome: 'released' }, job);
    else this.slots.add(chains);
    this.starting[channel] = reply.status === 'applied' ? reply.starting : reply.status === 'replayed';
    // Their rate limits' windows run from the next exchange, so the sooner it is made the less of the rate is lost.
    if (claimed && this.starting[channel]) {
      this.tellOfStarts(channel);
      setTimeout(() => this.tellOfStarts(channel), runLoadMs).unref();
    }

    if (reply.status === 'applied') {
      const admitsMore = channel === 0 && this.options.admission.hear(reply.promisedByOthers);
      if (reply.cancelled.length > 0) this.slots.cancel(reply.cancelled);
      if (reply.more || admitsMore) this.notify('work');
      const next = this.overflow.note(channel, claimed?.inputs.length ?? 0, reply.more, now);
      if (next !== undefined) this.couriers[next].wake();
      if (!claimed && !reply.more && !reply.unsynced && this.slots.size === 0 && this.settled)
        this.emit('idle');
    }
    if (this.settled) this.slots.startAlone();
    this.checkEnd(now);
  }

  private tellOfStarts(channel: Channel): void {
    if (this.starting[channel]) this.couriers[channel].wake();
  }

  private closeCouriers(): void {
    for (const courier of this.couriers) courier.close();
  }

  private report(report: Report, job: HeldJob): void {
    this.couriers[job.channel].send(report, this.slots.patienceAfter(job));
    this.options.pacer?.reported(report, job);
    if (this.lost || report.outcome === 'released' || report.outcome === 'prepared') return;
    const [waitMs, runMs] = [job.startedAt - job.readyAt, (report.endedAt ?? job.startedAt) - job.startedAt];
    this.options.recorder.record(job.queue, job.handler.job.name, job.group, report.outcome, waitMs, runMs);
  }

  private tick(): void {
    const now = monotonicMs();
    this.options.vitals.heartbeat = now;
    this.checkLease(now);
    this.slots.tick(now);
    for (const channel of [0, 1] as const) this.tellOfStarts(channel);
    if (now >= this.interruptAt) {
      const reason = new DOMException('The worker is stopping; the job will run again.', 'AbortError');
      for (const job of this.slots.runningJobs) abortJob(job, 'interrupted', reason);
    }
    const idledMs = now - (this.slots.idledSince ?? now);
    const hindered = idledMs > this.timing.aloneWaitMs || this.stuckJobs(now).length > 0;
    if (hindered && !this.draining) this.emit('hindered');
    const bloat = this.options.admission.memory.tick(now, this.slots.size);
    if (bloat && !this.draining) this.emit('bloated', bloat);
    if (this.slots.size > 0 || this.draining) this.busyAt = now;
    else if (now - this.busyAt > restAfterMs) this.rest(true);
    if (this.options.vitals.resting) this.emit('stirred');
    this.checkEnd(now);
  }

  /** Slows the ticks of the runner and its guard, or quickens them again. No job may start while it rests. */
  private rest(resting: boolean): void {
    const { vitals } = this.options;
    if (vitals.resting === resting) return;
    vitals.heartbeat = monotonicMs();
    vitals.resting = resting;
    clearInterval(this.ticker);
    this.ticker = setInterval(() => this.tick(), resting ? this.timing.restingTickMs : tickMs);
    if (!resting) this.emit('stirred');
  }

  private checkLease(now: number): void {
    if (now > this.options.vitals.validUntil - this.timing.abortMarginMs) this.drain(0);
  }

  private stuckJobs(now: number): HeldJob[] {
    return this.slots.runningJobs.filter(
      ({ aborted }) => aborted && now - aborted.at > this.timing.abortGraceMs,
    );
  }

  private checkEnd(now: number): void {
    if (!this.draining) return;
    // Once the lease has run out, others may have taken the jobs, so there is no point in waiting to report.
    const expired = now > this.options.vitals.validUntil;
    if (!expired && !this.settled) return;
    if (this.slots.size > 0) {
      const stuck = this.stuckJobs(now);
      if (stuck.length === this.slots.size) this.emit('onlyStuck', stuck);
      return;
    }
    clearInterval(this.ticker);
    this.closeCouriers();
    this.emit('ended');
  }
}
