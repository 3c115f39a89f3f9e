import { once } from 'node:events';
import { get } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Request } from './requests.ts';
import type { Stack } from './stack.ts';
import { empty } from './weir.config.ts';

/** The default interval of `useLive`. */
const liveMs = 1750;

/** Ten screens, as the requests that each polls and the pause after each answer. All poll the sidebar's too. */
const tabs: Record<string, number>[] = [
  { '/overview': liveMs, '/metrics?range=15m': liveMs, '/workflows/nearest': liveMs },
  {
    '/overview': liveMs,
    '/metrics?range=15m': liveMs,
    '/metrics?range=24h': 15_000,
    '/workflows/nearest': liveMs,
  },
  { '/queues': liveMs },
  { '/queues/:name': liveMs, '/metrics?range=15m&queue=providers': liveMs },
  { '/groups': liveMs },
  { '/pools': liveMs },
  { '/jobs?state=completed': liveMs, '/jobs/counts': liveMs, '/bulk-actions?status=current': liveMs },
  { '/jobs/:id': liveMs, '/jobs/:id/explain': liveMs },
  { '/failures?range=15m': liveMs, '/bulk-actions?status=current': liveMs },
  { '/workflows': liveMs, '/workflows/counts': liveMs },
];

/** A real tab's work is done on another machine, so this does as little as it can: `fetch` costs as much as an answer. */
async function ask({ api, token }: Stack, path: string): Promise<void> {
  const headers = { authorization: `Bearer ${token}`, 'accept-encoding': 'gzip' };
  const [response] = await once(get(api + path, { headers }), 'response');
  await once(response.resume(), 'end');
  if (response.statusCode !== 200) throw new Error(`${path} answered ${response.statusCode}.`);
}

/** Polls as the ten tabs would, out of step with each other. A poll whose turn comes while `isOpen` is false is not sent. */
async function poll(stack: Stack, requests: Request[], isOpen: () => boolean, signal: AbortSignal) {
  const pause = (ms: number) => sleep(ms, undefined, { signal }).catch(() => {});
  const polls = tabs.flatMap((tab) => Object.entries({ ...tab, '/badges': 5000 }));
  await Promise.all(
    polls.map(async ([label, everyMs], index) => {
      const path = requests.find((request) => request.label === label)?.path;
      if (!path) throw new Error(`A tab polls ${label}, which is not among the requests.`);
      for (await pause((everyMs * index) / polls.length); !signal.aborted; await pause(everyMs)) {
        if (isOpen()) await ask(stack, path);
      }
    }),
  );
}

/** In this order, a rate that drifts favours neither side. */
const round = [false, true, true, false];

/** Short, so that a checkpoint or a vacuum falls on both sides alike; and no divisor of the polls' interval. */
const sliceMs = 330;

/** Left out at the start of each slice, while the requests of the one before are answered. */
const settleMs = 100;

/** The jobs a second of one round, with the tabs closed and open. */
export type Rates = Record<'closed' | 'open', number>;

/** Drains a backlog of empty jobs while the tabs open and close, and gives the rates of each whole round. */
export async function measureTabs(stack: Stack, requests: Request[], jobs: number): Promise<Rates[]> {
  const { sql, weir } = stack;
  const ofDrain = sql`from weir.finished_as('completed', 'drain', 'empty')`;
  await weir.queues.pause('drain');
  for (let left = jobs; left > 0; left -= 100_000) {
    await weir.enqueueMany(empty, Array(Math.min(left, 100_000)).fill(null));
  }
  await sql`checkpoint`;

  let open = true;
  const closing = new AbortController();
  const polling = poll(stack, requests, () => open, closing.signal);
  polling.catch(() => closing.abort());
  await weir.queues.resume('drain');
  // The worker's claims grow to their full size meanwhile.
  await sleep(2000);

  const rounds: { open: boolean; from: Date; to: Date }[][] = [];
  while (!closing.signal.aborted) {
    const slices = [];
    for (open of round) {
      const from = new Date(Date.now() + settleMs);
      await sleep(settleMs + sliceMs);
      slices.push({ open, from, to: new Date() });
    }
    // A round in which the backlog ran out does not count.
    if ((await sql`select from weir.lanes where group_name = '' and queue = 'drain'`).length === 0)
      closing.abort();
    else rounds.push(slices);
  }
  await polling;

  const rates: Rates[] = [];
  for (const slices of rounds) {
    const sums = { closed: 0, open: 0 };
    for (const { open, from, to } of slices) {
      const [done] =
        await sql`select count(*)::int as jobs ${ofDrain} where finished_at >= ${from} and finished_at < ${to}`;
      sums[open ? 'open' : 'closed'] += (1000 * done?.jobs) / (+to - +from) / 2;
    }
    rates.push(sums);
  }
  if (rates.length > 0 && rates.every(({ closed }) => closed === 0))
    throw new Error('The worker drained nothing.');
  return rates;
}
