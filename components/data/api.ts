import { basePath, currentPath, loadPage } from './base-path.ts';
import { noteServerTime } from './clock.ts';
import { type Query, signInPath, withQuery } from './paths.ts';

/** A result as it arrives in JSON: its dates are ISO strings. */
export type Wire<T> = T extends Date ? string : T extends object ? { [Key in keyof T]: Wire<T[Key]> } : T;

/** A refused or unanswered request; `status` is 0 when there was no answer. */
export class ApiError extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

const readTimeoutMs = 8_000;
const changeTimeoutMs = 120_000;

/** Calls the dashboard's own server. */
export async function request<Result>(method: string, path: string, body?: object): Promise<Result> {
  const response = await fetch(basePath() + path, {
    method,
    headers: body && { 'content-type': 'application/json' },
    body: body && JSON.stringify(body),
    cache: 'no-store',
    signal: AbortSignal.timeout(method === 'GET' ? readTimeoutMs : changeTimeoutMs),
  }).catch(() => {
    throw new ApiError(0, 'The dashboard’s server is not answering.');
  });
  noteServerTime(response.headers.get('date'));
  if (response.ok) return response.json();
  // A proxy's error page is not JSON.
  const problem: { detail?: string } = await response.json().catch(() => ({}));
  throw new ApiError(response.status, problem.detail ?? `The server answered ${response.status}.`);
}

async function call<Result>(method: string, path: string, body?: object): Promise<Wire<Result>> {
  try {
    return await request(method, `/api/v1${path}`, body);
  } catch (error) {
    if (hasStatus(error, 401)) loadPage(signInPath(currentPath()));
    throw error;
  }
}

/** Whether `error` is the server's answer with that status. */
export const hasStatus = (error: unknown, status: number): boolean =>
  error instanceof ApiError && error.status === status;

/** Whether asking again would only get the same refusal. */
export const isFinal = (error: unknown): boolean => hasStatus(error, 400) || hasStatus(error, 404);

/** The HTTP API. A session that has ended leads to the sign-in page. */
export const api = {
  get: <Result>(path: string, query?: Query) => call<Result>('GET', withQuery(path, query)),
  post: <Result>(path: string, body: object = {}) => call<Result>('POST', path, body),
  patch: <Result>(path: string, body: object) => call<Result>('PATCH', path, body),
  delete: <Result>(path: string) => call<Result>('DELETE', path),
};
