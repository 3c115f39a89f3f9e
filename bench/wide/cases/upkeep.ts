import { connect } from '../../../dist/lib/db/connect.js';
import { pruneJobs } from '../../../dist/lib/jobs/maintenance.js';
import { until } from '../../harness/timing.ts';
import type { Case } from '../case.ts';
import { inputs } from '../rig.ts';
import { fill, fillFailed } from '../steps.ts';

/** Reading and changing many stored jobs. */
export const upkeepCases: Record<string, Case> = {
  'bulk-actions': {
    size: [3000, 'jobs'],
    async run(rig, size) {
      const { weir, time, expectRows } = rig;
      await fillFailed(rig, size);
      await time('retry', size, () => weir.jobs.retry({ state: 'failed' }));
      await expectRows('weir.ready', size);
      await time('cancel', size, () => weir.jobs.cancel({ state: 'waiting' }));
      await time('retry in the background', size, async () => {
        const { id } = await weir.bulk.retry({ state: 'cancelled' });
        await until(async () => (await weir.bulk.get(id))?.status === 'completed', 10);
      });
      await expectRows('weir.ready', size);
      await time('delete', size, () => weir.jobs.delete({ name: 'wide' }));
      await expectRows('weir.jobs', 0);
    },
  },
  reads: {
    size: [10_000, 'waiting jobs'],
    async run(rig, size) {
      const { weir, repeat } = rig;
      await fill(rig, size, { concurrencyGroup: ({ n }) => `tenant:${n % (size / 10)}` });
      const [last] = await weir.enqueueMany(rig.job, inputs(1));
      // With no worker, the first reads count the new jobs into their lanes, a bounded part each.
      await rig.time('first reads', size, async () => {
        do await weir.queues.list();
        while ((await rig.count('weir.arrivals')) > 2000);
      });
      await repeat('jobs.get', 20, () => weir.jobs.get(String(last?.id)));
      await repeat('jobs.explain', 10, () => weir.jobs.explain(String(last?.id)));
      await repeat('jobs.list', 10, () => weir.jobs.list({ state: 'waiting' }));
      await repeat('queues.list', 10, () => weir.queues.list());
      await repeat('groups.list', 10, () => weir.groups.list());
    },
  },
  pruning: {
    size: [10_000, 'jobs'],
    async run(rig, size) {
      // The worker's first pass of pruning must be over before there is anything to prune.
      const worker = await rig.work({ retention: { completed: 1 } });
      await until(
        async () =>
          (await rig.count(`weir.maintenance where task = 'prune' and succeeded_at is not null`)) > 0,
      );
      await fill(rig, size, { tags: ['import'] });
      await until(async () => (await rig.count('weir.jobs')) === (await rig.count('weir.finished')), 50);
      await worker.stop();

      // Waiting for a worker to come round to it would time the wait, so this calls its pass.
      const sql = connect(rig.url, { maxConnections: 1 });
      rig.defer(() => sql.end());
      await rig.time('prune', await rig.count('weir.finished'), async () => {
        while (await pruneJobs(sql));
      });
      await rig.expectRows('weir.jobs', 0);
    },
  },
};
