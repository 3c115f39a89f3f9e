import { alertRoutes } from '../alerts/routes.ts';
import { tokenOperations } from '../auth/tokens.ts';
import { userOperations } from '../auth/users.ts';
import { batchRoutes } from '../batches/routes.ts';
import { bulkRoutes } from '../bulk/routes.ts';
import { optionsObject } from '../config/validate.ts';
import { failureRoutes } from '../failures/routes.ts';
import { onceRoutes } from '../once/routes.ts';
import { operations } from '../operations/index.ts';
import { defineOperation, type Operation } from '../operations/operation.ts';
import { runRoutes } from '../runs/routes.ts';
import { scheduleRoutes } from '../schedules/routes.ts';
import { searchRoutes } from '../search/routes.ts';
import type { Endpoint } from './match.ts';

/** A method and path under /api/v1, and the operation that answers it. */
export interface Route extends Endpoint {
  operation: Operation;
  /** One line for the OpenAPI document. */
  summary?: string;
  /** Shapes the operation's input from the path's parameters and the query or body. */
  input?: (fields: Record<string, unknown>) => unknown;
  /** The status of success, if not 200. */
  status?: number;
  /** What the body holds, if it may be large. The configured limit on that then decides how large. */
  carries?: 'input' | 'inputs' | 'result';
}

const me = defineOperation({
  name: 'me.get',
  role: 'viewer',
  input: optionsObject({}),
  run: async ({ actor }) => actor,
});

const { jobs, pools } = operations;
const asFilter = (filter: unknown) => ({ filter });

function limitRoutes(scope: 'queues' | 'groups'): Route[] {
  const { list, get, update, preview, pause, resume, reset } = operations[scope];
  return [
    { method: 'GET', path: `/${scope}`, operation: list },
    { method: 'GET', path: `/${scope}/:name`, operation: get },
    { method: 'PATCH', path: `/${scope}/:name`, operation: update },
    { method: 'GET', path: `/${scope}/:name/preview`, operation: preview },
    { method: 'POST', path: `/${scope}/:name/pause`, operation: pause },
    { method: 'POST', path: `/${scope}/:name/resume`, operation: resume },
    { method: 'POST', path: `/${scope}/:name/reset`, operation: reset },
  ];
}

/** The whole API. A fixed path comes before a pattern that would also fit it. */
export const routes: Route[] = [
  { method: 'GET', path: '/me', operation: me },
  { method: 'GET', path: '/overview', operation: operations.overview.get },
  { method: 'GET', path: '/metrics', operation: operations.metrics.get },
  { method: 'GET', path: '/audit', operation: operations.audit.list },
  { method: 'GET', path: '/audit/facets', operation: operations.audit.facets },

  { method: 'GET', path: '/jobs', operation: jobs.list },
  { method: 'POST', path: '/jobs', operation: jobs.enqueue, status: 201, carries: 'input' },
  { method: 'POST', path: '/jobs/many', operation: jobs.enqueueMany, status: 201, carries: 'inputs' },
  { method: 'GET', path: '/jobs/suggestions', operation: jobs.suggestions },
  { method: 'GET', path: '/jobs/counts', operation: jobs.counts },
  { method: 'GET', path: '/jobs/names', operation: jobs.names },
  { method: 'POST', path: '/jobs/retry', operation: jobs.retry, input: asFilter },
  { method: 'POST', path: '/jobs/cancel', operation: jobs.cancel, input: asFilter },
  { method: 'POST', path: '/jobs/delete', operation: jobs.delete, input: asFilter },
  { method: 'GET', path: '/jobs/:id', operation: jobs.get },
  { method: 'DELETE', path: '/jobs/:id', operation: jobs.delete },
  { method: 'GET', path: '/jobs/:id/explain', operation: jobs.explain },
  { method: 'POST', path: '/jobs/:id/edit', operation: jobs.edit, carries: 'input' },
  { method: 'POST', path: '/jobs/:id/retry', operation: jobs.retry },
  { method: 'POST', path: '/jobs/:id/cancel', operation: jobs.cancel },

  ...limitRoutes('queues'),
  ...limitRoutes('groups'),

  { method: 'GET', path: '/pools', operation: pools.list },
  { method: 'GET', path: '/pools/:name', operation: pools.get },
  { method: 'PATCH', path: '/pools/:name', operation: pools.update },
  { method: 'GET', path: '/pools/:name/preview', operation: pools.preview },
  { method: 'GET', path: '/pools/:name/history', operation: pools.history },
  { method: 'POST', path: '/pools/:name/reset', operation: pools.reset },
  { method: 'POST', path: '/pools/:name/restart', operation: pools.restart },

  ...scheduleRoutes,
  ...searchRoutes,
  ...batchRoutes,
  ...onceRoutes,
  ...failureRoutes,
  ...bulkRoutes,
  ...runRoutes,
  ...alertRoutes,

  { method: 'GET', path: '/users', operation: userOperations.list },
  { method: 'POST', path: '/users', operation: userOperations.add, status: 201 },
  { method: 'PATCH', path: '/users/:email', operation: userOperations.update },
  { method: 'DELETE', path: '/users/:email', operation: userOperations.remove },
  { method: 'POST', path: '/users/:email/reset-password', operation: userOperations.resetPassword },
  { method: 'GET', path: '/tokens', operation: tokenOperations.list },
  { method: 'POST', path: '/tokens', operation: tokenOperations.create, status: 201 },
  { method: 'DELETE', path: '/tokens/:name', operation: tokenOperations.revoke },
];
