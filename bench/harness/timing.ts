import { setTimeout as sleep } from 'node:timers/promises';

/** Milliseconds on a clock that every process of the machine shares. */
export const now = () => Number(process.hrtime.bigint()) / 1e6;

/** The numbers from 0, or from `first`. */
export const range = (length: number, first = 0) => Array.from({ length }, (_, index) => first + index);

/** The value that this fraction of the values lie below; NaN if there are none. */
export function quantile(values: number[], fraction: number): number {
  const sorted = values.toSorted((a, b) => a - b);
  const place = (sorted.length - 1) * fraction;
  const below = Number(sorted[Math.floor(place)]);
  return below + (Number(sorted[Math.ceil(place)]) - below) * (place % 1);
}

/** Calls `call` with each number below `count`, from this many callers that each wait for their last call. */
export async function fromCallers(callers: number, count: number, call: (n: number) => Promise<unknown>) {
  let next = 0;
  await Promise.all(
    range(callers).map(async () => {
      while (next < count) await call(next++);
    }),
  );
}

/** Waits until a condition holds. */
export async function until(holds: () => Promise<boolean> | boolean, everyMs = 5): Promise<void> {
  while (!(await holds())) await sleep(everyMs);
}

/**
 * Times `work`, and then the wait until `count` reaches `total`. At the cap it gives what has been counted by then.
 * A count sees the database as it was when the count began, so the time that it takes is not the system's.
 */
export async function timeUntilCounted(
  work: () => Promise<unknown>,
  count: () => Promise<number>,
  total: number,
  capSeconds: number,
) {
  const startedAt = now();
  const measure = async () => ({ seconds: (now() - startedAt) / 1000, counted: await count() });
  const finish = async () => {
    await work();
    for (; ; await sleep(1)) {
      const measured = await measure();
      if (measured.counted >= total) return measured;
    }
  };
  const finished = await Promise.race([finish(), sleep(capSeconds * 1000)]);
  return { ...(finished ?? (await measure())), capped: !finished };
}
