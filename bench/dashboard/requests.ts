import { routes } from '../../dist/lib/http/routes.js';
import type { Stack } from './stack.ts';
import { handlers } from './weir.config.ts';

const [grouped, plain] = handlers;
const ranges = ['15m', '1h', '24h', '30d'].map((range) => `range=${range}`);
const states = ['scheduled', 'waiting', 'running', 'completed', 'failed'].map((state) => `state=${state}`);

/** The query strings that screens send, by route. A route that is not here is asked once, with none. */
const queries: Record<string, string[]> = {
  '/jobs': [
    '',
    ...states,
    `state=completed&name=${plain}`,
    'state=waiting&queue=providers',
    'state=waiting&queue=mail',
    'state=waiting&since=15m',
    'state=completed&until=3d',
    `state=completed&hide=${grouped}`,
    'group=tenant:7',
    'tag=rare',
    'tag=import',
    'state=completed&input=customer.id=42',
    'state=waiting&input=order=0',
    'state=failed&cause={failures}',
  ],
  '/jobs/suggestions': ['', `name=${plain}&search=cust`],
  '/metrics': [
    ...ranges,
    'range=15m&queue=providers',
    'range=1h&queue=providers',
    'range=30d&group=tenant:7',
    `range=1h&handler=${plain}`,
  ],
  '/failures': [...ranges, 'sort=latest', 'search=timedout', `name=${plain}`],
  '/failures/:id': ['range=15m', 'range=30d'],
  '/queues': ['', 'order=busiest'],
  '/groups': ['', 'order=busiest', 'search=tenant:7', 'search=77', 'search=nobody'],
  '/queues/:name/preview': ['costBudget=0'],
  '/groups/:name/preview': ['costBudget=0'],
  '/bulk-actions': ['status=current'],
  '/bulk-actions/preview': ['verb=retry&state=failed', 'verb=cancel&state=waiting'],
  '/audit': ['', 'kind=group', 'kind=queue&actor=operator1@example.com', 'until=200d', 'search=nothing'],
  '/workflows': ['', 'status=waiting', 'name=research&status=failed'],
  '/search': ['', 'text=tenant:7', 'text=42', 'text=nothing'],
};

/** Routes that a screen asks once, when someone acts, and does not poll. */
const askedOnce = ['/bulk-actions/preview', '/openapi.json'];

/** One GET request. Its `label` is the same on every database, and its `path` is null if nothing there has such an id. */
export interface Request {
  label: string;
  path: string | null;
  polled: boolean;
}

/** What to ask for where the first of the list would be too easy. */
const chosen: Record<string, string> = { queues: 'providers', groups: 'tenant:7', batches: '1' };

/** Every GET route of the API, with real ids and names in its path. */
export async function listRequests({ send }: Stack): Promise<Request[]> {
  await send('/bulk-actions/retry', { method: 'POST', body: JSON.stringify({ state: 'failed', sample: 1 }) });
  async function firstOf(collection: string, field = 'id'): Promise<string | undefined> {
    const listed = await send(collection === 'jobs' ? '/jobs?state=waiting' : `/${collection}`);
    const { items } = (await listed.json()) as { items?: Record<string, string>[] };
    return chosen[collection] ?? items?.[0]?.[field];
  }
  const cause = (await firstOf('failures')) ?? '';

  const requests: Request[] = [];
  for (const { path: pattern } of routes.filter((route) => route.method === 'GET')) {
    const [, collection = '', field] = /^\/([^:]+)\/:(\w+)/.exec(pattern) ?? [];
    const value = field ? await firstOf(collection, field) : '';
    const path = pattern.replace(`:${field}`, encodeURIComponent(value ?? '')).replace(':seq', '1');
    for (const query of queries[pattern] ?? ['']) {
      const search = query && `?${query}`;
      requests.push({
        label: pattern + search,
        polled: !askedOnce.includes(pattern),
        path: value === undefined ? null : path + search.replace('{failures}', cause),
      });
    }
  }
  return requests;
}

/** Milliseconds, or why there are none. */
export type Timing = { p50: number; p95: number; most: number; problem?: undefined } | { problem: string };

/** Sends each request `rounds` times, one at a time. Each round goes through them all, so none has the caches to itself. */
export async function timeRequests({ send }: Stack, requests: Request[], rounds: number) {
  const times = new Map<string, number[]>(requests.map(({ label }) => [label, []]));
  const timings = new Map<string, Timing>();
  // The first round warms the server up, and is not counted.
  for (let round = 0; round <= rounds; round += 1) {
    for (const { label, path } of requests) {
      if (path === null) timings.set(label, { problem: 'nothing to ask for' });
      if (path === null || timings.has(label)) continue;
      const began = performance.now();
      const response = await send(path);
      const body = await response.text();
      if (!response.ok) timings.set(label, { problem: `FAILED ${response.status} ${body.slice(0, 200)}` });
      if (round > 0) times.get(label)?.push(performance.now() - began);
    }
  }
  for (const [label, samples] of times) {
    const rank = (share: number) =>
      samples.toSorted((a, b) => a - b)[Math.ceil(share * samples.length) - 1] ?? 0;
    if (!timings.has(label)) timings.set(label, { p50: rank(0.5), p95: rank(0.95), most: rank(1) });
  }
  return timings;
}
