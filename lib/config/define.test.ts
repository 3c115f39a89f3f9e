import { expect, test } from 'vitest';
import { defineJob } from '../jobs/define.ts';
import { defineConfig } from './define.ts';

const job = defineJob('send', { run() {} });

test('fills in every default', () => {
  expect(defineConfig({ jobs: [job] })).toEqual({
    jobs: [job],
    workflows: [],
    machines: [],
    queues: {},
    groups: {},
    pools: { default: { queues: ['*'], concurrency: 10, idleGraceMs: 15_000, memoryLimitBytes: null } },
    schedules: {},
    alerts: { channels: [], dashboardUrl: null, thresholds: {} },
    retention: { completedMs: 7 * 86_400_000, failedMs: 30 * 86_400_000, auditMs: 365 * 86_400_000 },
    leaseMs: 15_000,
    shutdownGraceMs: 25_000,
    systemMemory: true,
    maxInputBytes: 1_048_576,
    maxResultBytes: 1_048_576,
  });
});

test('keeps what is set, in milliseconds and bytes', () => {
  const config = defineConfig({
    jobs: [],
    groups: { 'tenant:*': { costBudget: 0 }, 'tenant:vip': { costBudget: null } },
    pools: { mail: { queues: ['mail'], minWorkers: 2 } },
    retention: { failed: '1h' },
    lease: '1s',
    maxInputSize: ' 1.5 kb',
    maxResultSize: 100,
  });
  expect(config).toMatchObject({ leaseMs: 1000, maxInputBytes: 1536, maxResultBytes: 100 });
  expect(config.groups).toStrictEqual({ 'tenant:*': { costBudget: 0 }, 'tenant:vip': { costBudget: null } });
  expect(config.pools).toEqual({
    mail: { queues: ['mail'], minWorkers: 2, concurrency: 10, idleGraceMs: 15_000, memoryLimitBytes: null },
  });
  expect(config.retention.failedMs).toBe(3_600_000);
});

test.each([
  [{ crons: {} }, "The config has no option 'crons'"],
  [{ workflows: [job] }, 'workflows[0] must come from defineWorkflow'],
  [{ groups: { 'tenant:*': { rate: {} } } }, `groups["tenant:*"] has no option 'rate'`],
  [{ queues: { mail: { costbudget: 2 } } }, "queues.mail has no option 'costbudget'"],
  [
    { queues: { mail: { concurrencyLimit: 0 } } },
    'queues.mail.concurrencyLimit must be a whole number from 1',
  ],
  [{ queues: { '': {} } }, 'has a name that must not be empty'],
  [
    { pools: { main: { strategy: 'fair' } } },
    'pools.main.strategy must be one of log, time, size, even, priority',
  ],
  [
    { pools: { main: { memoryLimit: 512 } } },
    'pools.main.memoryLimit must be at least 1MB; a bare number is bytes',
  ],
  [{ groups: { g: { minSlots: 1 } } }, "groups.g has no option 'minSlots'"],
  [
    { pools: { main: { minWorkers: 3, maxWorkers: 2 } } },
    'pools.main.maxWorkers must be at least minWorkers',
  ],
  [{ pools: {} }, 'pools must hold a pool'],
  [{ retention: { completed: '1 month' } }, /retention.completed must be .* got '1 month'/],
  [{ lease: 999 }, "lease must be at least '1s'; got 999"],
  [{ shutdownGrace: '-1s' }, 'shutdownGrace must not be negative'],
  [{ maxInputSize: '2MiB' }, /maxInputSize must be bytes or a size .* got '2MiB'/],
  [{ jobs: [job, undefined] }, 'jobs[1] must come from defineJob; got undefined'],
  [{ jobs: [job, defineJob('send', { run() {} })] }, 'jobs[0] and jobs[1] are both named "send"'],
])('refuses case %#, saying where', (options, message) => {
  expect(() => defineConfig({ jobs: [], ...options } as never)).toThrow(message);
});
