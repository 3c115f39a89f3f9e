import { EventEmitter } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Assignment } from './messages.ts';
import { type Cause, WorkerProcess } from './worker-process.ts';

/** A worker that is finishing its jobs is replaced at once, until there are this many processes for each. */
const mostProcessesPerWorker = 8;

/** A process that dies sooner than this after registering, holding no job, never really started. */
const settledMs = 5000;

interface CrewEvents {
  /** Workers have come or gone. */
  changed: [];
  /** A worker has started, and waits for its first hand. */
  registered: [];
  /** A worker is being replaced, for the reason in this sentence. */
  recycled: [pid: number | undefined, because: string];
  startFailed: [message: string, inARow: number];
}

const hasStarted = (worker: WorkerProcess) => worker.workerId !== undefined;

/** Keeps a number of worker processes going: starts them, replaces them, and lets them go. */
export class Crew extends EventEmitter<CrewEvents> {
  size = 0;
  /** Why the last worker could not start, until one does. */
  startError: string | null = null;
  /** How busy each worker is; the least busy are let go first. */
  jobsOf: (worker: WorkerProcess) => number = () => 0;
  /** The handlers whose jobs a new worker takes before any other. */
  firstFor: string[] = [];
  readonly processes = new Set<WorkerProcess>();
  /** One for each process, until it is dead and its jobs are back in line. */
  private readonly endings = new Set<Promise<void>>();
  private outdated = new Set<WorkerProcess>();
  private failedStarts = 0;
  private backoff: NodeJS.Timeout | undefined;
  private stopped = false;

  constructor(
    private readonly assignment: Omit<Assignment, 'firstFor'>,
    /** Puts a dead worker's jobs back, and says how many there were. */
    private readonly release: (worker: WorkerProcess, cause: Cause) => Promise<number>,
  ) {
    super();
  }

  /** The workers that take jobs or are about to, oldest first. */
  get active(): WorkerProcess[] {
    return [...this.processes].filter((worker) => !worker.leaving);
  }

  /** Those of them that have registered. */
  get started(): WorkerProcess[] {
    return this.active.filter(hasStarted);
  }

  get restarting(): boolean {
    return this.active.some((worker) => this.outdated.has(worker));
  }

  resize(size: number): void {
    this.size = size;
    this.reconcile();
  }

  /** Replaces the workers one by one. Each goes only once its successor has started, so a bad release stops nothing. */
  restart(): void {
    this.outdated = new Set(this.active);
    this.reconcile();
  }

  /** Replaces the least busy worker in the same way. */
  replaceOne(because: string): void {
    const [worker] = this.inOrderOfGoing();
    if (!worker) return;
    this.outdated = new Set([worker]);
    this.emit('recycled', worker.pid, because);
    this.reconcile();
  }

  /** Gives the workers `graceMs` to end, and then kills them. */
  async stop(graceMs: number): Promise<void> {
    this.stopped = true;
    clearTimeout(this.backoff);
    for (const worker of this.processes) worker.dismiss('stop');
    const lastCall = setTimeout(() => {
      for (const worker of this.processes)
        worker.kill({ how: 'was killed at the end of the shutdown grace.', blame: [] });
    }, graceMs);
    await Promise.all(this.endings);
    clearTimeout(lastCall);
  }

  private inOrderOfGoing(): WorkerProcess[] {
    const isOutdated = (worker: WorkerProcess) => Number(this.outdated.has(worker));
    return this.started
      .reverse()
      .sort((a, b) => isOutdated(b) - isOutdated(a) || this.jobsOf(a) - this.jobsOf(b));
  }

  private reconcile(): void {
    if (this.stopped) return;
    const firstToGo = this.inOrderOfGoing();
    for (const worker of firstToGo.slice(0, Math.max(0, firstToGo.length - this.size)))
      worker.dismiss('retire');

    const wanted = this.size + Number(this.restarting);
    for (const worker of this.active.reverse()) {
      if (this.active.length > wanted && !hasStarted(worker)) worker.dismiss('retire');
    }
    // While workers fail to start, one at a time is enough to find out whether they still do.
    const mayStart = () => !this.backoff && (this.startError === null || this.active.every(hasStarted));
    while (
      this.active.length < wanted &&
      this.processes.size < wanted * mostProcessesPerWorker &&
      mayStart()
    ) {
      this.spawn();
    }
    this.emit('changed');
  }

  private spawn(): void {
    let settling: NodeJS.Timeout | undefined;
    let young = true;
    const settle = () => {
      young = false;
      if (this.startError === null) this.failedStarts = 0;
    };
    const worker = new WorkerProcess({ ...this.assignment, firstFor: this.firstFor }, (leavingBecause) => {
      if (leavingBecause) this.emit('recycled', worker.pid, leavingBecause);
      if (!worker.leaving) {
        this.startError = null;
        settling = setTimeout(settle, settledMs);
        this.emit('registered');
      }
      this.reconcile();
    });
    const ending = worker.exited.then(async (cause) => {
      clearTimeout(settling);
      this.processes.delete(worker);
      const released = this.release(worker, cause);
      // On a silent connection the answer takes a whole query timeout, and the pool would be short all that time.
      const heldNothing = async () =>
        (await Promise.race([released, sleep(settledMs, null, { ref: false })])) === 0;
      const failed = !worker.leaving && (!hasStarted(worker) || (young && (await heldNothing())));
      if (failed) this.backOff(`The worker process ${cause.how}`);
      this.reconcile();
      await released;
      this.endings.delete(ending);
    });
    this.processes.add(worker);
    this.endings.add(ending);
  }

  private backOff(message: string): void {
    if (this.stopped || this.backoff) return;
    this.startError = message;
    this.emit('startFailed', message, ++this.failedStarts);
    this.backoff = setTimeout(
      () => {
        this.backoff = undefined;
        this.reconcile();
      },
      Math.min(50 * 2 ** this.failedStarts, 10_000),
    );
  }
}
