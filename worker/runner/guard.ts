// The thread that watches over a worker. It keeps going when a handler blocks the event loop.
import { once } from 'node:events';
import { Socket } from 'node:net';
import { createInterface } from 'node:readline';
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { monotonicMs } from '../../lib/workers/clock.ts';
import { type FromGuard, guardFd, type ToGuard } from '../supervisor/messages.ts';
import { judgeBlockage } from './blockage.ts';
import { leaseTiming, tickMs } from './timing.ts';
import { Vitals } from './vitals.ts';

export interface GuardData {
  buffer: SharedArrayBuffer;
  leaseMs: number;
  /** The database, where there is no supervisor: the guard then renews the lease itself, and may not end the process. */
  renewAt: string | null;
}

const { buffer, leaseMs, renewAt } = workerData as GuardData;
const { killMarginMs, restingTickMs } = leaseTiming(leaseMs);
const vitals = new Vitals(buffer);
const runner = parentPort as MessagePort;
let cancelled: number[] = [];

/** A lost lease stays lost, whatever late renewal arrives. */
function noteRenewal(renewal: ToGuard): void {
  if (vitals.validUntil !== 0) vitals.validUntil = renewal.validUntil;
  cancelled = renewal.cancelled;
}

function followSupervisor(): (message: FromGuard) => void {
  const pipe = new Socket({ fd: guardFd }).on('error', () => {});
  const tell = (message: FromGuard) => void pipe.write(`${JSON.stringify(message)}\n`);
  createInterface({ input: pipe })
    .on('error', () => {})
    .on('line', (line) => {
      noteRenewal(JSON.parse(line));
      tell({ type: 'alive' });
    });
  return tell;
}

// It loads while the worker registers, and has nothing to watch until it is told the worker's id.
const renewing = renewAt === null ? undefined : await import('../keep-leases.ts');
const [workerId] = await once(runner, 'message');
renewing?.keepLeases(renewAt as string, leaseMs, () => [{ workerId, noteRenewal }]);
const tellSupervisor = renewing ? undefined : followSupervisor();
let lastHeartbeat = 0;
let stillTicks = 0;
let stillMs = 0;
let pauseMs = tickMs;
let onCpu = 0;
let excusedUntil = 0;
let ticker = setInterval(tick, pauseMs);
runner.postMessage('watching');

function tickEvery(ms: number): void {
  clearInterval(ticker);
  pauseMs = ms;
  ticker = setInterval(tick, ms);
}

function tick(): void {
  const now = monotonicMs();
  if (tellSupervisor && now > vitals.validUntil - killMarginMs) {
    tellSupervisor({ type: 'leaseLost' });
    process.kill(process.pid, 'SIGKILL');
  }

  // Counting ticks, and not time, tells a blocked loop from a host that was frozen or starved as a whole.
  stillTicks = vitals.heartbeat === lastHeartbeat ? stillTicks + 1 : 0;
  stillMs = stillTicks === 0 ? 0 : stillMs + pauseMs;
  lastHeartbeat = vitals.heartbeat;
  if (pauseMs < restingTickMs && vitals.resting) {
    tickEvery(restingTickMs);
    void vitals.woken().then(() => {
      tickEvery(tickMs);
      tick();
    });
  }
  // A job that spins on promises is off the CPU between one and the next, so the last one seen there stands.
  onCpu = stillTicks < 2 ? 0 : vitals.onCpu || onCpu;
  if (stillTicks < 2) return;

  const blockage = judgeBlockage({
    slots: vitals.occupied(),
    onCpu,
    cancelled,
    now,
    blockedMs: stillMs,
    leaseMs,
  });
  // From the loop's last turn until the next look, since the runner may check the deadlines before that.
  for (const run of blockage.excused) {
    vitals.extend(run, now + tickMs - Math.max(excusedUntil, lastHeartbeat, run.startedAt));
  }
  if (blockage.excused.length > 0) excusedUntil = now + tickMs;
  if (blockage.kill) tellSupervisor?.({ type: 'blocked', culprit: blockage.culprit });
}
