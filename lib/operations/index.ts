import { alertOperations } from '../alerts/operations.ts';
import { listAudit, listAuditFacets } from '../audit/list.ts';
import { batchOperations } from '../batches/operations.ts';
import { bulkOperations } from '../bulk/operations.ts';
import { failureOperations } from '../failures/operations.ts';
import { groupReader } from '../groups/reader.ts';
import { cancelJobs, deleteJobs, retryJobs } from '../jobs/actions.ts';
import { countJobs, listJobNames } from '../jobs/counts.ts';
import { editJob } from '../jobs/edit.ts';
import { explainJob } from '../jobs/explain.ts';
import { getJob } from '../jobs/get.ts';
import { listJobs } from '../jobs/list.ts';
import { submitJob } from '../jobs/submit.ts';
import { submitJobs } from '../jobs/submit-many.ts';
import { suggestFilters } from '../jobs/suggestions.ts';
import { limitOperations } from '../limits/operations.ts';
import { getMetrics } from '../metrics/get.ts';
import { resolveOutcome } from '../once/resolve.ts';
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
    suggestions: suggestFilters,
    enqueue: submitJob,
    enqueueMany: submitJobs,
    edit: editJob,
    resolve: resolveOutcome,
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
  batches: batchOperations,
  failures: failureOperations,
  bulk: bulkOperations,
  alerts: alertOperations,
  audit: { list: listAudit, facets: listAuditFacets },
};
