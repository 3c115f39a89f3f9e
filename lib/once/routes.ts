import type { Route } from '../http/routes.ts';
import { resolveOutcome } from './resolve.ts';

/** The API's part in `ctx.once`. */
export const onceRoutes: Route[] = [
  { method: 'POST', path: '/jobs/:id/resolve', operation: resolveOutcome, carries: 'result' },
];
