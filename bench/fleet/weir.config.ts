// What the workers of `weir work` run in the rows that need real processes.
import { openSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { defineConfig, defineJob } from '../../dist/lib/index.js';
import { now } from '../harness/timing.ts';
import type { Span } from './spans.ts';

/** The budget of the queue `budgeted`. */
export const budget = 100;

let journal: number | undefined;

/** Sleeps, and writes down when it did. */
export const timed = defineJob('timed', {
  async run({ n, ms, cost }: { n: number; ms: number; cost: number }) {
    const start = now();
    await sleep(ms);
    const span: Span = { n, cost, start, end: now(), pid: process.pid };
    journal ??= openSync(join(process.env.BENCH_JOURNALS as string, String(process.pid)), 'a');
    writeSync(journal, `${JSON.stringify(span)}\n`);
  },
});

/** Does nothing. */
export const empty = defineJob('empty', { async run(_input: { n: number }) {} });

const ample = { costBudget: 100_000, concurrencyLimit: 10_000 };

export default defineConfig({
  jobs: [timed, empty],
  queues: { budgeted: { costBudget: budget }, ample },
  groups: { 'ample:*': ample },
});
