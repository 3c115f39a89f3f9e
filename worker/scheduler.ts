import { type Firer, startFiring, untilDue } from '../lib/schedules/fire.ts';
import { log } from './log.ts';
import type { Stoppable } from './repeat.ts';
import { coveredPollMs } from './runner/timing.ts';

/** If a notification is lost, a deploy or a run by hand is still noticed within this time. */
const longestRestMs = 5000;

const retryMs = 1000;
const settleMs = 200;

/** Fires a worker's schedules in the background. */
export interface Scheduler extends Stoppable {
  /** Has it look now. */
  wake(): void;
}

/** Sleeps until each tick, by the database's clock. Every worker does, and the first to wake fires it. */
export function startScheduler(firer: Firer, isCovered = () => false): Scheduler {
  const firing = new Set<Promise<void>>();
  let stopped = Object.keys(firer.schedules).length === 0;
  let woken = false;
  let endRest = () => {};

  function wake(): void {
    woken = true;
    endRest();
  }

  function rest(forMs: number): Promise<void> {
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, Math.ceil(forMs)).unref();
      endRest = () => {
        clearTimeout(timer);
        resolve();
      };
    });
  }

  const failed = (error: unknown) => log.warn({ error }, 'Could not fire a schedule; its tick is still owed');

  /** Firings are not waited for, so that one slow input function delays no other schedule. */
  async function look(): Promise<number> {
    const dueInMs = (await untilDue(firer)) ?? coveredPollMs;
    if (dueInMs > 0 || stopped) return Math.min(dueInMs, isCovered() ? coveredPollMs : longestRestMs);
    for (const started of await startFiring(firer)) {
      const ended: Promise<void> = started.then(wake, failed).finally(() => firing.delete(ended));
      firing.add(ended);
    }
    // Another worker may have been first, and its next tick is not known until it is done.
    return settleMs;
  }

  const ended = (async () => {
    while (!stopped) {
      woken = false;
      const restMs = await look().catch((error: unknown) => {
        log.debug({ error }, 'Cannot read the schedules; trying again');
        return retryMs;
      });
      if (!woken) await rest(restMs);
    }
    await Promise.all(firing);
  })();

  return {
    wake,
    stop() {
      stopped = true;
      wake();
      return ended;
    },
  };
}
