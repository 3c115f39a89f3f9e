import type { JobState } from '@/lib/jobs/types.ts';
import type { Scope } from '@/lib/limits/types.ts';

/** Query-string values; empty ones are left out. */
export type Query = Record<string, string | string[] | number | null | undefined>;

/** What a list of jobs is narrowed by. */
export type JobFilter = Query & { state?: JobState | null };

/** `path` with the values that are set. */
export function withQuery(path: string, query: Query = {}): string {
  const search = new URLSearchParams();
  for (const [key, value] of Object.entries(query)) {
    if (value !== null && value !== undefined && value !== '') search.set(key, String(value));
  }
  const text = search.toString();
  return text ? `${path}${path.includes('?') ? '&' : '?'}${text}` : path;
}

/** What an operator can override the settings of. */
export type Tunable = Scope | 'pool';

/** The path of something that users name, the same for its screen and under the API. */
export function namedPath(collection: string, name: string, suffix = ''): string {
  // URLs resolve these two names away, however they are encoded.
  if (name === '.' || name === '..') return withQuery(`/${collection}/-${suffix}`, { name });
  return `/${collection}/${encodeURIComponent(name)}${suffix}`;
}

/** A queue's, group's or pool's path. */
export const limitedPath = (scope: Tunable, name: string, suffix = ''): string =>
  namedPath(`${scope}s`, name, suffix);

/** A schedule's path. */
export const schedulePath = (name: string, suffix = ''): string => namedPath('schedules', name, suffix);

/** A workflow run's path. */
export const workflowPath = (id: string, suffix = ''): string => namedPath('workflows', id, suffix);

/** A machine's path. */
export const machinePath = (id: string, suffix = ''): string => namedPath('machines', id, suffix);

/** A batch's path. */
export const batchPath = (id: string, suffix = ''): string => namedPath('batches', id, suffix);

/** The Failures screen, filtered. */
export const failuresPath = (filter?: Query): string => withQuery('/failures', filter);

/** The Audit log, filtered. */
export const auditPath = (filter?: Query): string => withQuery('/audit', filter);

/** A pool's path. */
export const poolPath = (name: string, suffix = ''): string => limitedPath('pool', name, suffix);

/** A job's path, the same for its screen and under the API. */
export const jobPath = (id: string): string => `/jobs/${encodeURIComponent(id)}`;

/** The Jobs screen, filtered. */
export const jobsPath = (filter: JobFilter): string => withQuery('/jobs', filter);

/** The sign-in page, which goes on to `next`. */
export const signInPath = (next: string): string =>
  withQuery('/sign-in', { next: next === '/' ? null : next });

/** `next` if it is a path on this site, else the overview: a sign-in link must not lead to another host. */
export function localPath(next: unknown): string {
  return typeof next === 'string' && /^\/(?!\/)[!-[\]-~]*$/.test(next) ? next : '/';
}
