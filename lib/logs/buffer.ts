import type { Sql } from '../db/connect.ts';
import { monotonicMs } from '../workers/clock.ts';
import { describeLine } from './line.ts';
import { type JobLog, type LogLevel, logLimit } from './types.ts';

const flushEveryMs = 250;

/** A job's end waits no longer than this for its last lines. */
const patienceMs = 2000;

interface Line {
  at: number;
  /** A `StoredLine` without its age. */
  json: string;
  weight: number;
}

/** What a job has said that is not stored yet. */
interface Update {
  progress?: number;
  /** Dropped lines included. */
  logged: number;
  weight: number;
  lines: Line[];
}

/** Collects the logs and progress of one worker's jobs, and stores them all with one statement at a time. */
export class OutputBuffer {
  private updates = new Map<number, Update>();
  private storing = new Map<number, Update>();
  private timer: NodeJS.Timeout | undefined;
  private last: Promise<void> = Promise.resolve();
  private next: Promise<void> | undefined;

  constructor(
    private readonly sql: Sql,
    private readonly workerId: number,
    private readonly onFailure: (error: unknown) => void,
  ) {}

  /** The `ctx.log` of one attempt. */
  logOf(jobId: number, attempt: number): JobLog {
    const writer =
      (level: LogLevel) =>
      (...parts: unknown[]) => {
        const json = JSON.stringify({ attempt, level, ...describeLine(parts) });
        const weight = Math.max(json.length, logLimit.weight / logLimit.lines);
        const update = this.updateSoon(jobId);
        update.logged++;
        update.lines.push({ at: monotonicMs(), json, weight });
        update.weight += weight;
        while (update.weight > logLimit.weight) update.weight -= (update.lines.shift() as Line).weight;
      };
    const info = writer('info');
    return Object.assign(info, {
      debug: writer('debug'),
      info,
      warn: writer('warn'),
      error: writer('error'),
    });
  }

  /** Notes how far a job is. `done / total` with nothing to do is not a number, and must not fail it. */
  setProgress(jobId: number, fraction: number): void {
    if (typeof fraction !== 'number' || Number.isNaN(fraction)) return;
    this.updateSoon(jobId).progress = Math.min(1, Math.max(0, fraction));
  }

  /** Whether a job has said something that is not stored yet. */
  isBehindWith(jobId: number): boolean {
    return this.updates.has(jobId) || this.storing.has(jobId);
  }

  /** Resolves when what has been said so far is stored, or that has failed or is taking too long. */
  settled(): Promise<void> {
    return new Promise((resolve) => {
      const patience = setTimeout(resolve, patienceMs);
      void this.flush().then(() => {
        clearTimeout(patience);
        resolve();
      });
    });
  }

  private updateSoon(jobId: number): Update {
    this.timer ??= setTimeout(() => void this.flush(), flushEveryMs).unref();
    return this.updateOf(jobId);
  }

  private updateOf(jobId: number): Update {
    return this.updates.getOrInsertComputed(jobId, () => ({ logged: 0, weight: 0, lines: [] }));
  }

  private flush(): Promise<void> {
    // Waiting a turn of the event loop lets the jobs that end together share the statement.
    this.next ??= this.last
      .then(() => new Promise<void>((resolve) => setImmediate(resolve)))
      .then(() => this.store());
    this.last = this.next;
    return this.next;
  }

  private async store(): Promise<void> {
    const { updates } = this;
    this.updates = new Map();
    this.next = undefined;
    clearTimeout(this.timer);
    this.timer = undefined;
    if (updates.size === 0) return;

    const now = monotonicMs();
    const rows = [...updates].map(([jobId, { lines, ...counts }]) => {
      const stored = lines.map(({ at, json }) => `{"agoMs":${Math.round(now - at)},${json.slice(1)}`);
      return `{"lines":[${stored.join()}],${JSON.stringify({ jobId, ...counts }).slice(1)}`;
    });
    this.storing = updates;
    try {
      await this.sql`
        select weir.write_output(${this.workerId}, ${`[${rows.join()}]`}::text::json, ${logLimit.weight})`;
    } catch (error) {
      this.onFailure(error);
      // The lines are given up, so that an outage cannot fill the memory, but the log will say how many.
      for (const [jobId, { logged, progress }] of updates) {
        const update = this.updateOf(jobId);
        update.logged += logged;
        update.progress ??= progress;
      }
    }
    this.storing = new Map();
  }
}
