import { DBOS } from '@dbos-inc/dbos-sdk';
import { slots } from '../harness/workloads.ts';
import { launchDbos } from './dbos.ts';
import type { Engine } from './index.ts';

/** DBOS with a queue that runs 24 workflows at a time. */
export const engine: Engine = {
  async open(url, step, { pollInterval = 5, ...overrides }) {
    // The callers and the running workflows each need connections.
    const { start, countCompleted } = await launchDbos(url, step, { maxPoolSize: slots * 2, ...overrides });
    await DBOS.registerQueue('bench', { workerConcurrency: slots, minPollingIntervalMs: pollInterval });
    // It looks for new queues once a second.
    await DBOS.sleep(1200);
    return { start: (run) => DBOS.startWorkflow(start, { queueName: 'bench' })(run), countCompleted };
  },
};
