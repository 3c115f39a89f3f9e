import { once } from 'node:events';
import { availableParallelism, cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { z } from 'zod';
import { listRequests, type Timing, timeRequests } from './requests.ts';
import { sizesFor } from './sizes.ts';
import { type Stack, startStack } from './stack.ts';
import { measureTabs } from './tabs.ts';

const count = (least: number, otherwise: number) => z.coerce.number().int().min(least).default(otherwise);
const numbers = z.object({
  size: count(1000, 10_000_000),
  small: count(0, 10_000),
  rounds: count(1, 40),
  drains: count(0, 3),
  drain: count(1000, 1_000_000),
});
const { values } = parseArgs({
  options: {
    ...Object.fromEntries(Object.keys(numbers.shape).map((name) => [name, { type: 'string' } as const])),
    keep: { type: 'boolean' },
  },
});
const { size, small, rounds, drains, drain } = numbers.parse(values);

const targetMs = 100;
const figure = (value: number) => Math.round(value).toLocaleString('en');
const median = (rates: number[]) => rates.toSorted((a, b) => a - b)[Math.floor(rates.length / 2)] ?? 0;

async function withStack<Result>(completed: number, use: (stack: Stack) => Promise<Result>): Promise<Result> {
  const stops: (() => Promise<unknown>)[] = [];
  console.error(`Filling a database with ${figure(completed)} completed jobs`);
  try {
    return await use(await startStack(sizesFor(completed), (stop) => stops.unshift(stop)));
  } finally {
    for (const stop of stops) await stop();
  }
}

function row(label: string, timing: Timing, base: Timing | undefined): string {
  if (timing.problem !== undefined) return `| \`${label}\` | ${timing.problem} | | | |`;
  const p95 = timing.p95 < targetMs ? timing.p95.toFixed(1) : `**${timing.p95.toFixed(1)}**`;
  const compared = base && base.problem === undefined && [base.p50, timing.p50 / base.p50];
  const [before, ratio] = compared ? compared.map((value) => value.toFixed(1)) : ['', ''];
  return `| \`${label}\` | ${timing.p50.toFixed(1)} | ${p95} | ${before} | ${ratio} |`;
}

const baseline = small
  ? await withStack(small, async (stack) => timeRequests(stack, await listRequests(stack), rounds))
  : undefined;

await withStack(size, async (stack) => {
  const requests = await listRequests(stack);
  const timings = await timeRequests(stack, requests, rounds);
  console.log(
    `\n| Request | p50 (ms) | p95 (ms) | p50 at ${figure(small)} jobs | Ratio |\n|---|--:|--:|--:|--:|`,
  );
  for (const { label } of requests)
    console.log(row(label, timings.get(label) as Timing, baseline?.get(label)));
  const slow = [...timings.values()].filter(
    (timing) => timing.problem === undefined && timing.p95 >= targetMs,
  );
  console.log(`\n${slow.length} of ${requests.length} requests have a p95 of ${targetMs} ms or more.`);
  if ([...timings.values()].some(({ problem }) => problem?.startsWith('FAILED'))) process.exitCode = 1;

  if (drains > 0) {
    const rates = await measureTabs(stack, requests, drain, drains);
    const [closed, open] = [median(rates.closed), median(rates.open)];
    const cost = (100 * (1 - open / closed)).toFixed(1);
    console.log(
      `Ten tabs cost a draining worker ${cost}%: ${figure(open)} jobs/s against ${figure(closed)}.`,
    );
  }

  const [version] = await stack.sql`select current_setting('server_version') as name`;
  const sizes = Object.entries(sizesFor(size)).map(([name, value]) => `${name} ${figure(value)}`);
  console.log(`
Sizes: ${sizes.join('; ')}. Rounds: ${rounds}; drains: ${drains} of ${figure(drain)} jobs.
Node ${process.versions.node}, Postgres ${version?.name}, ${availableParallelism()} cores of ${cpus()[0]?.model}.`);

  if (values.keep) {
    console.error(`Ctrl-C ends it.\nDatabase: ${stack.url}\nAPI: ${stack.api}\nToken: ${stack.token}`);
    await Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);
  }
});
