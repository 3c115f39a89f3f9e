import type { Route } from '../http/routes.ts';
import { findAnything } from './find.ts';

/** The command palette's route. */
export const searchRoutes: Route[] = [
  {
    method: 'GET',
    path: '/search',
    operation: findAnything,
    summary: 'Find things by id or by part of a name',
  },
];
