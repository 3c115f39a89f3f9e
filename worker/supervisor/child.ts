// The entry of a worker process.
import { writeSync } from 'node:fs';
import { setFlagsFromString } from 'node:v8';
import { recordError } from '../../lib/jobs/record-error.ts';
import type { Hand } from '../../lib/pools/deal.ts';
import { flushSpans } from '../../lib/telemetry/spans.ts';
import { loadConfig } from '../load-config.ts';
import type { Runner } from '../runner/runner.ts';
import { openSession } from '../runner/session.ts';
import { leaseTiming } from '../runner/timing.ts';
import {
  type Assignment,
  type FromGuard,
  type FromWorker,
  guardFd,
  heapFlag,
  type ToWorker,
} from './messages.ts';

// The guard's heap has nothing to give back, and V8 would still collect it over and over.
setFlagsFromString('--no-memory-reducer-for-small-heaps');
// A handler may pass these on to a thread, which refuses V8's flags.
process.execArgv = process.execArgv.filter((flag) => flag !== heapFlag);

// The callback swallows the error of a supervisor that is gone; 'disconnect' deals with that.
const tell = (message: FromWorker) => void process.send?.(message, () => {});

// Until there is a session, there is nothing to finish.
let stop: (why: 'retire' | 'stop' | 'orphaned') => void = () => process.exit(0);
let runner: Runner | undefined;
let hand: Hand | undefined;
let covered = false;
let noteDealt = () => {};

/** A supervisor that cannot read the pool's load deals no hand, and that must not stop the work. */
const handWaitMs = 3000;

const firstHand = () =>
  new Promise<void>((resolve) => {
    noteDealt = resolve;
    setTimeout(resolve, handWaitMs);
  });

async function work({ configPath, leaseMs, ...assignment }: Assignment): Promise<void> {
  const config = { ...(await loadConfig(configPath)), leaseMs };
  const session = await openSession(config, {
    ...assignment,
    handOver: ({ workerId }) => {
      tell({ type: 'registered', workerId });
      return firstHand();
    },
  });
  runner = session.runner;
  if (hand) runner.follow(hand);
  if (covered) runner.cover(true);

  const drain = (graceMs?: number, because?: string) => {
    session.runner.drain(graceMs);
    tell({ type: 'draining', because });
  };
  // Nobody renews an orphan's lease, so it has only part of what is left of it.
  const graces = {
    retire: undefined,
    stop: config.shutdownGraceMs,
    orphaned: leaseTiming(leaseMs).abortGraceMs,
  };
  stop = (why) => drain(graces[why]);
  runner.once('hindered', () => drain(undefined, 'A job is holding it up.'));
  runner.once('bloated', (because) => drain(undefined, because));
  runner.once('onlyStuck', (jobs) => {
    const late = jobs.filter((job) => job.aborted?.cause !== 'interrupted');
    tell({ type: 'stuck', late: late.map(({ id, attempt, startedAt }) => ({ id, attempt, startedAt })) });
  });
  await session.closed;
  await flushSpans();
}

// A signal to the whole process group reaches workers too, and means the same as one to the supervisor.
for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, () => stop('stop'));
process.on('disconnect', () => stop('orphaned'));
// The supervisor may have died while the imports above were loading.
if (!process.connected) stop('orphaned');
process.on('uncaughtExceptionMonitor', (error) => {
  const message: FromGuard = { type: 'uncaught', error: recordError(error) };
  if (process.connected) writeSync(guardFd, `${JSON.stringify(message)}\n`);
});
process.on('message', (message: ToWorker) => {
  if (message.type === 'notify') {
    runner?.notify(message.topic);
  } else if (message.type === 'hand') {
    hand = message.hand;
    runner?.follow(hand);
    noteDealt();
  } else if (message.type === 'cover') {
    covered = message.covered;
    runner?.cover(covered);
  } else if (message.type === 'start') {
    // The application's own timers and connections would keep the process alive.
    work(message.assignment).then(
      () => process.exit(0),
      (error: unknown) => {
        const failed: FromWorker = { type: 'failed', message: recordError(error).message };
        process.send?.(failed, () => process.exit(1));
      },
    );
  } else {
    stop(message.type);
  }
});
