import type { Route } from '../http/routes.ts';
import { scheduleOperations } from './operations.ts';

const { list, get, history, pause, resume, run } = scheduleOperations;

/** The HTTP API of schedules. */
export const scheduleRoutes: Route[] = [
  { method: 'GET', path: '/schedules', operation: list },
  { method: 'GET', path: '/schedules/:name', operation: get },
  { method: 'GET', path: '/schedules/:name/history', operation: history },
  { method: 'POST', path: '/schedules/:name/pause', operation: pause },
  { method: 'POST', path: '/schedules/:name/resume', operation: resume },
  { method: 'POST', path: '/schedules/:name/run', operation: run },
];
