import { forkTask, stopperOf } from '../harness/launch.ts';
import { now } from '../harness/timing.ts';
import type { Stage, Timing } from './case.ts';

/** What an item of an operation cost in one stage. */
export interface Cost {
  microseconds: number;
  /** The operation was cut off, so it costs more than this. */
  atLeast?: boolean;
}

/** What a case measured. */
export interface CaseResult {
  name: string;
  /** The two sizes, in words. */
  sizes: string;
  operations: Record<string, Partial<Record<Stage['name'], Cost>>>;
  capped?: boolean;
  error?: string;
}

/** Runs the stages of a case in a new process, which is ended at the cap. */
export async function runCase(name: string, stages: Stage[], capSeconds: number) {
  const child = forkTask(new URL('trial.ts', import.meta.url), { name, stages });
  const stop = stopperOf(child);
  const operations: CaseResult['operations'] = {};
  const record = ({ stage, operation, items }: Timing, ms: number, atLeast?: boolean) => {
    operations[operation] = {
      ...operations[operation],
      [stage]: { microseconds: (ms * 1000) / items, atLeast },
    };
  };

  let open: { timing: Timing; since: number } | undefined;
  const { promise, resolve } = Promise.withResolvers<Pick<CaseResult, 'capped' | 'error'>>();
  const overdue = setTimeout(() => resolve({ capped: true }), capSeconds * 1000);
  child.on('exit', () => resolve({ error: 'its process ended' }));
  child.on('message', (message: Timing | { ended: string | null }) => {
    if ('ended' in message) return resolve({ error: message.ended ?? undefined });
    open = message.ms === undefined ? { timing: message, since: now() } : undefined;
    if (message.ms !== undefined) record(message, message.ms);
  });

  const ending = await promise;
  clearTimeout(overdue);
  child.removeAllListeners('message');
  if (ending.capped && open) record(open.timing, now() - open.since, true);
  await stop();
  return { operations, ...ending };
}
