import type { Queue, Worker } from 'bullmq';
import { range } from '../harness/timing.ts';
import { type Payload, slots } from '../harness/workloads.ts';
import type { Handler, Producer } from './index.ts';

/** The name of the queue and of its jobs. */
export const name = 'bench';

/** Adds jobs to a queue on either backend. */
export async function producerOf(queue: Pick<Queue, 'add' | 'addBulk' | 'close' | 'waitUntilReady'>) {
  await queue.waitUntilReady();
  return {
    add: (payload) => queue.add(name, payload),
    addMany: (payloads) => queue.addBulk(payloads.map((data) => ({ name, data }))),
    stop: () => queue.close(),
  } satisfies Producer;
}

type Processor = (job: { data: Payload; id?: string }) => Promise<void>;

/** Starts this many `Worker`s, which share the slots. */
export function startWorkers(
  workers: number,
  handler: Handler,
  create: (processor: Processor, concurrency: number) => Pick<Worker, 'waitUntilReady'>,
) {
  const processor: Processor = (job) => handler(job.data, job.id as string);
  return Promise.all(
    range(workers).map(() => create(processor, Math.floor(slots / workers)).waitUntilReady()),
  );
}
