import { listAudit, listAuditFacets } from '../audit/list.ts';
import { groupReader } from '../groups/reader.ts';
import { cancelJobs, deleteJobs, retryJobs } from '../jobs/actions.ts';
import { countJobs, listJobNames } from '../jobs/counts.ts';
import { explainJob } from '../jobs/explain.ts';
import { getJob } from '../jobs/get.ts';
import { listJobs } from '../jobs/list.ts';
import { submitJob } from '../jobs/submit.ts';
import { limitOperations } from '../limits/operations.ts';
import { getMetrics } from '../metrics/get.ts';
import { getOverview } from '../overview/get.ts';
import { poolOperations } from '../pools/operations.ts';
import { queueReader } from '../queues/reader.ts';
import { machineOperations, workflowOperations } from '../runs/operations.ts';
import { scheduleOperations } from '../schedules/operations.ts';

/** Everything that the client, the CLI and the HTTP API can do. Run one with `perform`. */
export const operations = {
  overview: { get: getOverview },
  metrics: { get: getMetrics },
  jobs: {
    get: getJob,
    explain: explainJob,
    list: listJobs,
    counts: countJobs,
    names: listJobNames,
    enqueue: submitJob,
    retry: retryJobs,
    cancel: cancelJobs,
    delete: deleteJobs,
  },
  queues: limitOperations(queueReader),
  groups: limitOperations(groupReader),
  pools: poolOperations,
  schedules: scheduleOperations,
  workflows: workflowOperations,
  machines: machineOperations,
  audit: { list: listAudit, facets: listAuditFacets },
};
