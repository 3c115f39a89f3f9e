import { appendFileSync, existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { defineConfig, defineJob, PermanentError } from 'weir-queue';
import { runDefinitions } from './run-definitions.ts';

/** Runs in the workers' own folder, where the specs read what the handlers saw. */
function note(event: 'start' | 'end', id: string, label: string) {
  appendFileSync(
    'events.jsonl',
    `${JSON.stringify({ event, id, label, pid: process.pid, at: Date.now() })}\n`,
  );
}

if (existsSync('release.broken')) throw new Error('This release is <b>broken</b>');

const work = defineJob('work', {
  async run({ label = '', ms = 0 }: { label?: string; ms?: number }, { jobId, signal }) {
    note('start', jobId, label);
    await sleep(ms, undefined, { signal }).finally(() => note('end', jobId, label));
    return { slept: ms };
  },
});

const held = defineJob('held', {
  async run({ label }: { label: string }, { jobId, signal }) {
    note('start', jobId, label);
    while (!existsSync(`${label}.fixed`)) await sleep(20, undefined, { signal });
    note('end', jobId, label);
  },
});

const renderFilm = defineJob('render-film', { memory: '2GB', run() {} });

const flaky = (name: string) =>
  defineJob(name, {
    async run({ label }: { label: string }, { jobId }) {
      note('start', jobId, label);
      if (!existsSync(`${label}.fixed`)) throw new PermanentError('503 <b>Service</b> Unavailable');
    },
  });

const sendText = defineJob('send-text', {
  run: ({ to }: { to: string }, { once }) =>
    once(`text:${to}`, () => Promise.reject(new Error('socket hang up')), { atMostOnce: true }),
});

const importFile = defineJob('import-file', {
  backoff: ['100ms'],
  async run({ label, file }: { label: string; file: string }, { jobId, signal, log, progress }) {
    note('start', jobId, label);
    log(`Opening <b>${file}</b>`);
    const fixed = () => existsSync(`${label}.fixed`);
    if (file.startsWith('missing') && !fixed()) throw new Error(`Cannot open ${file}`);
    progress(0.4);
    while (!fixed()) await sleep(20, undefined, { signal });
    return { file };
  },
});

export default defineConfig({
  jobs: [work, held, renderFilm, importFile, sendText, flaky('sync-invoice'), flaky('sync-stock')],
  ...runDefinitions,
  queues: { providers: { costBudget: 12 }, edited: { costBudget: 20 }, contested: { costBudget: 20 } },
  groups: { 'tenant:*': { costBudget: 6 } },
  pools: { main: { queues: ['*'], minWorkers: 2, maxWorkers: 2, concurrency: 8, memoryLimit: '1GB' } },
  // On leap days, so that they do not fire by themselves during a test.
  schedules: {
    'nightly-report': {
      cron: '30 2 29 2 *',
      timezone: 'Europe/Berlin',
      job: work,
      input: { label: 'nightly-report' },
    },
    'broken-export': {
      cron: '0 6 29 2 *',
      job: work,
      input: () => {
        throw new Error('EXPORT_BUCKET is <b>not</b> set');
      },
    },
  },
  alerts: JSON.parse(process.env.WEIR_TEST_ALERTS ?? '{}'),
  // What else runs on the machine must not decide a test.
  systemMemory: false,
  shutdownGrace: '1s',
});
