import { type ChildProcess, fork } from 'node:child_process';
import { createRequire } from 'node:module';
import { createInterface } from 'node:readline';
import type { Duplex } from 'node:stream';
import ms from 'ms';
import type { RecordedError } from '../../lib/jobs/types.ts';
import { renewalIntervalMs } from '../../lib/workers/leases.ts';
import {
  type Assignment,
  type FromGuard,
  type FromWorker,
  guardFd,
  heapFlag,
  type LateRun,
  type ToGuard,
  type ToWorker,
} from './messages.ts';

/** Why a worker process ended. */
export interface Cause {
  /** What happened, as the end of a sentence about the process. */
  how: string;
  /** The runs that are to blame, or `unknown` to make suspects of all its jobs. */
  blame: LateRun[] | 'unknown';
  stack?: string;
}

const leasesToStart = 8;

const leaseLost: Cause = { how: 'lost its lease and ended itself.', blame: [] };

/** The supervisor's handle on one worker process. */
export class WorkerProcess {
  /** Known once the process has registered. */
  workerId: number | undefined;
  /** It takes no more jobs. */
  leaving = false;
  /** Its pool looks for work on its behalf; see `Lookout`. */
  covered = false;
  /** Resolves once the process is really gone. */
  readonly exited: Promise<Cause>;
  private readonly child: ChildProcess;
  private readonly guard: Duplex;
  private cause: Cause | undefined;
  private uncaught: RecordedError | undefined;
  private unansweredRenewals = 0;

  constructor(
    private readonly assignment: Assignment,
    private readonly onChange: (leavingBecause?: string) => void,
  ) {
    this.child = fork(createRequire(import.meta.url).resolve('#child'), {
      stdio: ['ignore', 'inherit', 'inherit', 'ipc', 'pipe'],
      execArgv: [...process.execArgv, heapFlag],
    });
    this.guard = this.child.stdio[guardFd] as Duplex;
    const lines = createInterface({ input: this.guard.on('error', () => {}) });
    lines.on('error', () => {}).on('line', (line) => this.hear(JSON.parse(line)));

    this.exited = new Promise((resolve) => {
      this.child.on('error', ({ message }) => {
        if (this.child.pid === undefined) resolve({ how: `could not start: ${message}`, blame: [] });
      });
      this.child.once('exit', (code, signal) => {
        // Its last words may still be in the pipe, which a process that it started can keep open.
        const conclude = () => {
          clearTimeout(timer);
          this.guard.destroy();
          resolve(this.cause ?? this.describeDeath(code, signal));
        };
        const timer = setTimeout(conclude, this.guard.closed ? 0 : 100);
        this.guard.once('close', conclude);
      });
    });
    this.child.on('message', (message: FromWorker | null) => message && this.hear(message));
    this.send({ type: 'start', assignment });
    // A config can hang as it is imported, and the pool would count the process as a worker for ever.
    const startMs = leasesToStart * assignment.leaseMs;
    setTimeout(
      () => {
        if (this.workerId === undefined)
          this.kill({ how: `did not start within ${ms(startMs, { long: true })}.`, blame: [] });
      },
      Math.min(startMs, 2 ** 31 - 1),
    ).unref();
  }

  get pid(): number | undefined {
    return this.child.pid;
  }

  send(message: ToWorker): void {
    if (this.child.connected) this.child.send(message, () => {});
  }

  /** Tells the guard thread how long the lease is good for. A process whose guard stops answering is killed. */
  noteRenewal(renewal: ToGuard): void {
    const { leaseMs } = this.assignment;
    if (renewal.validUntil === 0) this.cause ??= leaseLost;
    if (this.unansweredRenewals++ > leaseMs / renewalIntervalMs(leaseMs)) {
      this.kill({ how: 'stopped answering and was killed.', blame: 'unknown' });
    } else {
      this.guard.write(`${JSON.stringify(renewal)}\n`);
    }
  }

  /** Has it finish its jobs and end. */
  dismiss(type: 'retire' | 'stop'): void {
    this.leaving = true;
    this.send({ type });
  }

  kill(cause: Cause): void {
    this.cause ??= cause;
    this.child.kill('SIGKILL');
  }

  private hear(message: FromWorker | FromGuard): void {
    switch (message.type) {
      case 'registered':
        this.workerId = message.workerId;
        this.onChange();
        break;
      case 'draining':
        this.leaving = true;
        this.onChange(message.because);
        break;
      case 'failed':
        this.cause ??= { how: `could not start: ${message.message}`, blame: [] };
        break;
      case 'alive':
        this.unansweredRenewals = 0;
        break;
      case 'leaseLost':
        this.cause ??= leaseLost;
        break;
      case 'uncaught':
        this.uncaught = message.error;
        break;
      case 'stuck':
        this.kill({ how: 'was killed because a handler ignored its abort.', blame: message.late });
        break;
      case 'blocked':
        this.kill({
          how: 'was killed because its event loop stayed blocked.',
          blame: message.culprit ? [message.culprit] : 'unknown',
        });
        break;
    }
  }

  private describeDeath(code: number | null, signal: NodeJS.Signals | null): Cause {
    if (this.leaving && code === 0) return { how: 'exited as it was stopping.', blame: [] };
    const how = this.uncaught
      ? `died of an uncaught error: ${this.uncaught.message}`
      : signal
        ? `was killed by ${signal}.`
        : `exited with code ${code}.`;
    return { how, blame: 'unknown', stack: this.uncaught?.stack };
  }
}
