import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fromCallers, range } from '../../harness/timing.ts';
import { runCommand } from '../../systems/weir-command.ts';
import type { Case } from '../case.ts';
import { inputs } from '../rig.ts';
import { fill, fillFailed, startDashboard } from '../steps.ts';

// Of the page, in the function that the browser runs.
declare const document: { body?: { innerText: string } };

/** Single enqueues, in each way that an application makes them. */
const calls: Case = {
  size: [30, 'calls'],
  async run({ weir, job, sql, repeat, time, expectRows }, size) {
    await repeat('enqueue one at a time', size, (n) => weir.enqueue(job, { n }));
    await repeat('enqueue in a transaction', size, (n) =>
      sql.begin((tx) => weir.enqueue(job, { n }, { tx })),
    );
    await repeat('enqueue from SQL', size, (n) => sql`select weir.enqueue('wide', ${sql.json({ n })})`);
    const many = size * 100;
    await time('enqueue from 100 callers', many, () =>
      fromCallers(100, many, (n) => weir.enqueue(job, { n })),
    );
    await expectRows('weir.jobs', 3 * size + many);
  },
};

/** The ways in, other than the client with a definition. */
export const interfaceCases: Record<string, Case> = {
  calls,
  'by-name': {
    size: [10_000, 'jobs'],
    async run(rig, size) {
      await rig.time('enqueue', size, () => rig.weir.enqueueMany('wide', inputs(size)));
      await rig.drain(size);
    },
  },
  sql: {
    size: [1000, 'jobs'],
    async run({ sql, time, drain }, size) {
      const enqueue = sql`select weir.enqueue('wide', jsonb_build_object('n', n)) from generate_series(1, ${size}::int) n`;
      await time('enqueue', size, () => enqueue);
      await drain(size);
    },
  },
  http: {
    size: [3000, 'jobs'],
    cold: true,
    async run(rig, size) {
      const { call } = await startDashboard(rig);
      const enqueue = (n: number) => call('/jobs', { name: 'wide', input: { n } });
      await fillFailed(rig, size);
      await fromCallers(10, 100, enqueue);
      await rig.time('retry by filter', size, () => call('/jobs/retry', { state: 'failed' }));

      const few = Math.ceil(size / 50);
      await rig.time('enqueue from 10 callers', few, () => fromCallers(10, few, enqueue));
      await rig.time('enqueue', size, () => call('/jobs/many', { name: 'wide', inputs: inputs(size) }));
      await rig.time('enqueue a batch', size, () => call('/batches', { job: 'wide', inputs: inputs(size) }));
      await rig.time('start a run', few, () =>
        fromCallers(10, few, () => call('/workflows', { name: 'w', input: {} })),
      );
      await rig.expectRows(`weir.jobs where name = 'wide'`, 100 + few + 3 * size);
      await rig.expectRows('weir.finished', 0);
      for (const path of ['/overview', '/jobs?state=waiting'])
        await rig.repeat(`GET ${path}`, 10, () => call(path));
    },
  },
  cli: {
    size: [3000, 'jobs'],
    cold: true,
    async run(rig, size) {
      const weir = (...args: string[]) => runCommand(rig.url, ...args);
      const folder = mkdtempSync(join(tmpdir(), 'weir-wide-'));
      process.once('exit', () => rmSync(folder, { recursive: true, force: true }));
      const file = join(folder, 'inputs.jsonl');
      writeFileSync(
        file,
        range(size)
          .map((n) => `{"n":${n}}\n`)
          .join(''),
      );
      await fillFailed(rig, size);

      await rig.time('jobs retry', size, () => weir('jobs', 'retry', '--state', 'failed'));
      await rig.time('jobs enqueue --file', size, () =>
        weir('jobs', 'enqueue', 'wide', '--file', file, '--no-config'),
      );
      await rig.expectRows('weir.ready', 2 * size);
      for (const line of ['--version', 'jobs enqueue wide {}', 'jobs list', 'status']) {
        await rig.repeat(`weir ${line}`, 2, () => weir(...line.split(' ')));
      }
    },
  },
  page: {
    size: [10_000, 'waiting jobs'],
    cold: true,
    async run(rig, size) {
      const { chromium } = await import('@playwright/test');
      const { findChromium } = await import('../../../scripts/browser.js');
      await fill(rig, size, { queue: 'imports' });
      const { origin } = await startDashboard(rig);
      const browser = await chromium.launch({ executablePath: findChromium() });
      rig.defer(() => browser.close());

      for (const operation of ['first load, new server', 'first load, warm server']) {
        const link = await runCommand(rig.url, 'users', 'link', '--url', origin);
        const page = await browser.newPage();
        await rig.time(operation, 1, async () => {
          await page.goto(link, { waitUntil: 'commit' });
          // biome-ignore lint/performance/useDomNodeTextContent: the text must be shown, not merely sent in a script.
          await page.waitForFunction(() => document.body?.innerText.includes('imports'));
        });
        await page.close();
      }
    },
  },
};
