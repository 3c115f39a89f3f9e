import type { Route } from '../http/routes.ts';
import { failureOperations as failures } from './operations.ts';

/** Causes of failure under /api/v1. */
export const failureRoutes: Route[] = [
  { method: 'GET', path: '/failures', operation: failures.list },
  { method: 'GET', path: '/failures/:id', operation: failures.get },
  { method: 'POST', path: '/failures/:id/retry', operation: failures.retry },
];
