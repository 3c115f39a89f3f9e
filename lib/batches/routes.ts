import type { Route } from '../http/routes.ts';
import { batchOperations as batches } from './operations.ts';

/** The API of batches. */
export const batchRoutes: Route[] = [
  { method: 'GET', path: '/batches', operation: batches.list },
  { method: 'POST', path: '/batches', operation: batches.enqueue, status: 201, carries: 'inputs' },
  { method: 'GET', path: '/batches/:id', operation: batches.get },
  { method: 'GET', path: '/batches/:id/jobs', operation: batches.jobs },
  { method: 'POST', path: '/batches/:id/cancel', operation: batches.cancel },
  { method: 'POST', path: '/batches/:id/retry', operation: batches.retry },
];
