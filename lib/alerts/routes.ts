import { getDatabase } from '../database/get.ts';
import type { Route } from '../http/routes.ts';
import { getBadges } from '../overview/badges.ts';
import { alertOperations as alerts } from './operations.ts';

/** The HTTP API of alerts, and of the other ways to learn that something is wrong. */
export const alertRoutes: Route[] = [
  { method: 'GET', path: '/badges', operation: getBadges },
  { method: 'GET', path: '/database', operation: getDatabase },
  { method: 'GET', path: '/alerts', operation: alerts.list },
  { method: 'GET', path: '/alerts/deliveries', operation: alerts.deliveries },
  { method: 'GET', path: '/alerts/settings', operation: alerts.settings },
  { method: 'PATCH', path: '/alerts/thresholds/:kind', operation: alerts.setThreshold },
  { method: 'POST', path: '/alerts/thresholds/:kind/reset', operation: alerts.resetThreshold },
  { method: 'POST', path: '/alerts/silences', operation: alerts.silence, status: 201 },
  { method: 'DELETE', path: '/alerts/silences/:id', operation: alerts.unsilence },
  { method: 'POST', path: '/alerts/test', operation: alerts.test },
  { method: 'GET', path: '/alerts/:id', operation: alerts.get },
];
