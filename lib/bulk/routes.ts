import type { Route } from '../http/routes.ts';
import { bulkOperations as bulk } from './operations.ts';

/** Bulk actions under /api/v1. Starting one answers at once, while it runs on. */
export const bulkRoutes: Route[] = [
  { method: 'GET', path: '/bulk-actions', operation: bulk.list },
  { method: 'GET', path: '/bulk-actions/preview', operation: bulk.preview },
  { method: 'POST', path: '/bulk-actions/retry', operation: bulk.retry, status: 202 },
  { method: 'POST', path: '/bulk-actions/cancel', operation: bulk.cancel, status: 202 },
  { method: 'POST', path: '/bulk-actions/delete', operation: bulk.delete, status: 202 },
  { method: 'GET', path: '/bulk-actions/:id', operation: bulk.get },
  { method: 'POST', path: '/bulk-actions/:id/stop', operation: bulk.stop },
];
