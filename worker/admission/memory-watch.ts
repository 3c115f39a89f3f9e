import { memory } from '../../lib/operations/wording.ts';
import { monotonicMs } from '../../lib/workers/clock.ts';
import type { Handler } from '../runner/handlers.ts';
import type { HeldJob } from '../runner/held-job.ts';
import { tickMs } from '../runner/timing.ts';

/** A reading costs as much as several instant jobs, so one is reused this long, and shorter runs go unmeasured. */
const freshMs = 2;

/** An idle process that stays this far above its size at the start is holding on to garbage, or leaking. */
const bloatBytes = 128 * 2 ** 20;

export interface MemorySample {
  at: number;
  rss: number;
  /** The most the process has ever taken up, which catches a peak between two samples. */
  highWater: number;
}

/** What a supervised process is allowed. */
export interface WatchLimits {
  memoryLimitBytes: number | null;
  idleGraceMs: number;
}

/** Watches the process's memory, and puts its growth down to the handlers that were running. */
export class MemoryWatch {
  private latest = sample(monotonicMs());
  /** Its size before it ran any job. */
  freshBytes = this.latest.rss;
  /** Handlers that are known to take much. Growth while one of them runs says nothing about its company. */
  heavy = new Set<Handler>();
  private readonly heavyRuns = new Set<HeldJob>();
  private heavyEndedAt = 0;
  private starts = 0;
  private idleSince = 0;
  /** The largest readings since each time, for runs that are still going: later entries are smaller. */
  private peaks: MemorySample[] = [];

  /** With no limits the process is the application's, whose own allocations make every figure an estimate. */
  constructor(private readonly limits: WatchLimits | undefined) {}

  /** For where nothing is likely to be measured against it. */
  readRoughly(now: number): MemorySample {
    return now - this.latest.at < tickMs ? this.latest : this.read(now);
  }

  read(now: number): MemorySample {
    if (now - this.latest.at < freshMs) return this.latest;
    this.latest = sample(now);
    if (this.starts === 0) this.freshBytes = this.latest.rss;
    while ((this.peaks.at(-1)?.rss ?? Number.POSITIVE_INFINITY) <= this.latest.rss) this.peaks.pop();
    this.peaks.push(this.latest);
    return this.latest;
  }

  started(job: HeldJob, running: number): void {
    const instant = (job.handler.recentRuntimeMs ?? freshMs) < freshMs / 4;
    job.memoryAtStart = instant ? this.readRoughly(job.startedAt) : this.read(job.startedAt);
    this.starts++;
    job.startNumber = this.starts;
    job.runningAtStart = running;
    if (this.heavy.size > 0 && !job.unprepared && this.heavy.has(job.handler)) this.heavyRuns.add(job);
  }

  /** `running` still counts this job. */
  ended(job: HeldJob, now: number, running: number): void {
    const { unstored } = job.handler;
    unstored.runs++;
    unstored.totalMs += now - job.startedAt;
    this.idleSince = now;
    if (this.heavyRuns.size > 0 && this.heavyRuns.delete(job)) this.heavyEndedAt = now;
    const before = job.memoryAtStart;
    // Growth since an older reading may not be this run's.
    if (!before || now - job.startedAt < freshMs || job.startedAt - before.at >= freshMs) return;

    const { highWater } = this.read(now);
    const peak =
      highWater > before.highWater ? highWater : (this.peaks.find(({ at }) => at >= before.at)?.rss ?? 0);
    const growth = Math.max(0, peak - before.rss);
    const startedSince = this.starts - job.startNumber;
    // It may have had more company than either end of its run shows, which only makes the estimate safer.
    const company = Math.max(running, job.runningAtStart, startedSince > 0 ? 2 : 1);
    if (company === 1 && this.limits) unstored.aloneBytes = Math.max(unstored.aloneBytes ?? 0, growth);
    else if (this.heavyRuns.size === 0 && this.heavyEndedAt < job.startedAt)
      unstored.sharedBytes = Math.max(unstored.sharedBytes ?? 0, growth / company);
  }

  /** Takes a reading, and says in a sentence why the process should be replaced, if it should. */
  tick(now: number, held: number): string | undefined {
    const { rss } = this.read(now);
    if (held === 0) this.peaks.length = 0;
    // A process that has run nothing would only be replaced by another like it.
    if (!this.limits || this.starts === 0) return undefined;
    const { memoryLimitBytes, idleGraceMs } = this.limits;
    if (memoryLimitBytes !== null && rss > memoryLimitBytes) {
      return `It takes up ${memory(rss)}, over its limit of ${memory(memoryLimitBytes)}.`;
    }
    const bloated = held === 0 && now - this.idleSince > idleGraceMs && rss > this.freshBytes + bloatBytes;
    return bloated
      ? `It is idle and still takes up ${memory(rss)}; it began with ${memory(this.freshBytes)}.`
      : undefined;
  }
}

function sample(at: number): MemorySample {
  return { at, rss: process.memoryUsage.rss(), highWater: process.resourceUsage().maxRSS * 1024 };
}
