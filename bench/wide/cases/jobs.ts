import { randomBytes } from 'node:crypto';
import { type ConfigOptions, type EnqueueOptions, PermanentError } from '../../../dist/lib/index.js';
import { range } from '../../harness/timing.ts';
import type { Payload } from '../../harness/workloads.ts';
import type { Case } from '../case.ts';
import { inputs, type Rig } from '../rig.ts';
import { fill, timeFill } from '../steps.ts';

/** The jobs that are due among the delayed ones. */
const backlog = 10_000;

const jobsWith = (
  options: EnqueueOptions<Payload>,
  config?: Partial<ConfigOptions>,
  usual = 20_000,
): Case => ({
  size: [usual, 'jobs'],
  async run(rig, size) {
    await timeFill(rig, size, options);
    await rig.drain(size, config);
  },
});

const spreadOver = (
  size: Case['size'],
  jobsEach: number,
  optionsFor: (count: number) => EnqueueOptions<Payload>,
): Case => ({
  size,
  async run(rig, count) {
    await timeFill(rig, count * jobsEach, optionsFor(count));
    await rig.drain(count * jobsEach);
  },
});

const groupsOf = (jobsEach: number, usual: number): Case =>
  spreadOver([usual, `groups of ${jobsEach}`], jobsEach, (count) => ({
    concurrencyGroup: ({ n }) => `tenant:${n % count}`,
    concurrencyLimit: 2,
  }));

const handlersOf = (jobsEach: number, usual: number): Case => ({
  size: [usual, `handlers of ${jobsEach}`],
  async run(rig, size) {
    const jobs = range(size).map((n) => rig.define(`job-${n}`));
    const each = inputs(jobsEach);
    const enqueue = () => Promise.all(jobs.map((job) => rig.weir.enqueueMany(job, each)));
    await rig.time('enqueue', size * jobsEach, enqueue);
    await rig.drain(size * jobsEach, { jobs });
  },
});

const inputsOf = (bytes: number, usual: number): Case => ({
  size: [usual, 'jobs'],
  async run(rig, size) {
    // Random text, since Postgres would compress anything else away.
    const padded = range(size).map((n) => ({ n, text: randomBytes(bytes * 0.75).toString('base64') }));
    await rig.time('enqueue', size, () => rig.weir.enqueueMany(rig.job, padded));
    await rig.drain(size);
  },
});

const keyed = (key: 'idempotencyKey' | 'uniqueKey'): Case => ({
  size: [10_000, 'jobs'],
  async run(rig, size) {
    const options = { [key]: ({ n }: Payload) => `order:${n}` };
    await timeFill(rig, size, options);
    await timeFill(rig, size, options, 'enqueue duplicates');
    await rig.expectRows('weir.jobs', size);
    await rig.drain(size);
  },
});

const handledBy = (
  usual: number,
  run: Parameters<Rig['define']>[1],
  expected?: (size: number) => Parameters<Rig['drain']>[2],
): Case => ({
  size: [usual, 'jobs'],
  async run(rig, size) {
    await fill(rig, size);
    await rig.drain(size, { jobs: [rig.define('wide', run, { backoff: [1] })] }, expected?.(size));
  },
});

/** The options and outcomes of jobs, through the client. */
export const jobCases: Record<string, Case> = {
  plain: jobsWith({}),
  'input-100b': inputsOf(100, 20_000),
  'input-100kb': inputsOf(100_000, 100),
  'queues-200': jobsWith({ queue: ({ n }) => `queue-${n % 200}` }),
  queues: spreadOver([20, 'queues of 500'], 500, (count) => ({ queue: ({ n }) => `queue-${n % count}` })),
  priorities: spreadOver([100, 'priorities of 100'], 100, (count) => ({ priority: ({ n }) => n % count })),
  groups: groupsOf(10, 1000),
  'thin-groups': groupsOf(1, 5000),
  handlers: handlersOf(200, 50),
  delayed: {
    size: [100_000, 'delayed jobs'],
    async run(rig, size) {
      await timeFill(rig, size, { delay: ({ n }) => 3_600_000 + ((n * 7919) % 86_400_000) });
      await fill(rig, backlog);
      await rig.drain(backlog);
    },
  },
  'falling-due': jobsWith({ delay: 1 }),
  failing: handledBy(
    4000,
    async ({ n }) => {
      if (n % 2) throw new PermanentError(`Order ${n} was declined`);
    },
    (size) => ({ failed: Math.floor(size / 2) }),
  ),
  retrying: handledBy(
    4000,
    async ({ n }, { attempt }) => {
      if (n % 2 && attempt === 1) throw new Error(`Request ${n} timed out`);
    },
    (size) => ({ runs: size + Math.floor(size / 2) }),
  ),
  results: handledBy(5000, async ({ n }) => ({ n, lines: range(100) })),
  logs: handledBy(2000, async ({ n }, ctx) => {
    ctx.log(`Working on ${n}`);
    ctx.progress(0.5);
  }),
  once: handledBy(500, ({ n }, ctx) => ctx.once(`mail:${n}`, async () => n)),
  'idempotency-keys': keyed('idempotencyKey'),
  'unique-keys': keyed('uniqueKey'),
  tags: {
    size: [10_000, 'jobs'],
    async run(rig, size) {
      await timeFill(rig, size, { tags: ({ n }) => [`order:${n}`, `tenant:${n % 100}`, 'import'] });
      await rig.drain(size);
      await rig.repeat('list by tag', 20, (n) => rig.weir.jobs.list({ tag: `order:${n}` }));
    },
  },
  budgets: jobsWith({ costUnits: ({ n }) => 1 + (n % 5) }, { queues: { default: { costBudget: 60 } } }, 5000),
  // A rate that bound would time only itself.
  'rate-limits': jobsWith(
    { concurrencyGroup: ({ n }) => `api:${n % 10}` },
    { groups: { 'api:*': { rateLimit: { units: 10_000_000, per: '1m' } } } },
    5000,
  ),
  batch: {
    size: [10_000, 'members'],
    async run(rig, size) {
      const onFinish = rig.define('finish');
      const { id } = await rig.time('enqueue', size, () =>
        rig.weir.enqueueBatch(rig.job, inputs(size), { onFinish }),
      );
      await rig.drain(size + 1, { jobs: [rig.job, onFinish] });
      await rig.repeat('get', 20, () => rig.weir.batches.get(id));
    },
  },
  batches: {
    size: [100, 'batches of 10'],
    async run(rig, size) {
      const onFinish = rig.define('finish');
      const enqueue = () => rig.weir.enqueueBatch(rig.job, inputs(10), { onFinish });
      await rig.time('enqueue', size * 10, () => Promise.all(range(size).map(enqueue)));
      await rig.drain(size * 11, { jobs: [rig.job, onFinish] });
    },
  },
};
