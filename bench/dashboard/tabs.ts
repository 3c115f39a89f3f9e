import { setTimeout as sleep } from 'node:timers/promises';
import { until } from './fill-runs.ts';
import type { Request } from './requests.ts';
import type { Stack } from './stack.ts';
import { empty } from './weir.config.ts';

/** Ten screens, as the requests that each polls and the pause after each answer. All poll the sidebar's too. */
const tabs: Record<string, number>[] = [
  { '/overview': 1000, '/metrics?range=15m': 1500, '/workflows/nearest': 1000 },
  { '/overview': 1000, '/metrics?range=15m': 1500, '/metrics?range=24h': 15_000, '/workflows/nearest': 1000 },
  { '/queues': 1000 },
  { '/queues/:name': 1000, '/metrics?range=1h&queue=providers': 1500 },
  { '/groups': 1000 },
  { '/pools': 1000 },
  { '/jobs?state=completed': 1000, '/jobs/counts': 1000, '/bulk-actions?status=current': 1000 },
  { '/jobs/:id': 1000, '/jobs/:id/explain': 1000 },
  { '/failures?range=15m': 1500, '/bulk-actions?status=current': 1000 },
  { '/workflows': 1000, '/workflows/counts': 1000 },
];

/** Polls as the ten tabs would, out of step with each other, until the function that it gives is called. */
function openTabs({ send }: Stack, requests: Request[]): () => Promise<unknown> {
  const closing = new AbortController();
  const pause = (ms: number) => sleep(ms, undefined, { signal: closing.signal }).catch(() => {});
  const polls = tabs.flatMap((tab) => Object.entries({ ...tab, '/badges': 5000 }));
  const polling = polls.map(async ([label, everyMs], index) => {
    const path = requests.find((request) => request.label === label)?.path;
    if (!path) throw new Error(`A tab polls ${label}, which is not among the requests.`);
    for (await pause((everyMs * index) / polls.length); !closing.signal.aborted; await pause(everyMs)) {
      const response = await send(path);
      const body = await response.text();
      if (!response.ok) throw new Error(`${path} answered ${response.status}: ${body}`);
    }
  });
  const ended = Promise.all(polling);
  ended.catch(() => closing.abort());
  return () => {
    closing.abort();
    return ended;
  };
}

/** Jobs a second for one worker on a backlog of empty jobs, from its first completion to its last. */
async function drain(stack: Stack, jobs: number, open: () => () => Promise<unknown>): Promise<number> {
  const { sql, weir } = stack;
  const ofDrain = sql`from weir.finished_as('completed', 'drain', 'empty')`;
  const completed = async () =>
    Number(
      (await sql`select sum(jobs) from weir.counts where state = 'completed' and queue = 'drain'`)[0]?.sum,
    );
  await weir.queues.pause('drain');
  const before = await completed();
  for (let left = jobs; left > 0; left -= 100_000) {
    await weir.enqueueMany(empty, Array(Math.min(left, 100_000)).fill(null));
  }
  await sql`checkpoint`;

  const close = open();
  const [began] = await sql`select clock_timestamp() as at`;
  await weir.queues.resume('drain');
  // Asked seldom, since the rate comes from the jobs' own times.
  await until('the drain', () => sleep(250).then(async () => (await completed()) >= before + jobs), 600);
  await close();
  const [took] = await sql`
    select date_part('epoch', max(finished_at) - min(finished_at)) as seconds ${ofDrain} where finished_at > ${began?.at}`;
  return jobs / took?.seconds;
}

/** The rates of `rounds` drains with no tab open and of as many with ten, in alternating order. */
export async function measureTabs(stack: Stack, requests: Request[], jobs: number, rounds: number) {
  const rates = { closed: [] as number[], open: [] as number[] };
  const openers = { closed: () => async () => {}, open: () => openTabs(stack, requests) };
  await drain(stack, Math.ceil(jobs / 10), openers.open);
  for (let round = 0; round < rounds; round += 1) {
    for (const kind of round % 2 ? (['open', 'closed'] as const) : (['closed', 'open'] as const)) {
      rates[kind].push(await drain(stack, jobs, openers[kind]));
      console.error(`Tabs ${kind}: ${Math.round(rates[kind].at(-1) ?? 0)} jobs/s`);
    }
  }
  return rates;
}
