import { once } from 'node:events';
import { availableParallelism, cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { z } from 'zod';
import { listRequests, type Request, type Timing, timeRequests } from './requests.ts';
import { type Sizes, sizesFor } from './sizes.ts';
import { type Stack, startStack } from './stack.ts';
import { measureTabs, type Rates } from './tabs.ts';

const count = (least: number, otherwise: number) => z.coerce.number().int().min(least).default(otherwise);
const numbers = z.object({
  size: count(1000, 10_000_000),
  small: count(0, 10_000),
  groups: count(0, 0),
  rounds: count(1, 25),
  drain: count(0, 12_000_000),
});
const { values } = parseArgs({
  options: {
    ...Object.fromEntries(Object.keys(numbers.shape).map((name) => [name, { type: 'string' } as const])),
    keep: { type: 'boolean' },
  },
});
const { size, small, groups, rounds, drain } = numbers.parse(values);

const targetMs = 100;
const targetRatio = 2;
const figure = (value: number) => Math.round(value).toLocaleString('en');
const mean = (values: number[]) => values.reduce((sum, value) => sum + value, 0) / values.length;
const large = sizesFor(size, groups || undefined);

async function withStack<Result>(sizes: Sizes, use: (stack: Stack) => Promise<Result>): Promise<Result> {
  const stops: (() => Promise<unknown>)[] = [];
  console.error(`Filling a database with ${figure(sizes.completed)} completed jobs`);
  try {
    return await use(await startStack(sizes, (stop) => stops.unshift(stop)));
  } finally {
    for (const stop of stops) await stop();
  }
}

const marked = (value: number, missed: boolean) => (missed ? `**${value.toFixed(1)}**` : value.toFixed(1));

/** A request's line of the table, and which targets it misses. */
function judge({ label, polled }: Request, timing: Timing, base: Timing | undefined) {
  const name = `\`${label}\`${polled ? '' : ' (not polled)'}`;
  if (timing.problem !== undefined) return { line: `| ${name} | ${timing.problem} | | | | |` };
  const before = base && base.problem === undefined ? base.p50 : undefined;
  const slow = polled && timing.p95 >= targetMs;
  const grown = polled && before !== undefined && timing.p50 > targetRatio * before;
  const compared = before ? [before.toFixed(1), marked(timing.p50 / before, grown)] : ['', ''];
  const cells = [name, timing.p50.toFixed(1), marked(timing.p95, slow), timing.most.toFixed(1), ...compared];
  return { line: `| ${cells.join(' | ')} |`, slow, grown };
}

function tabsSentence(rounds: Rates[]): string {
  if (rounds.length < 2) return 'The drain was too short to tell what ten tabs cost. Raise --drain.';
  const [closed, open] = [mean(rounds.map((rates) => rates.closed)), mean(rounds.map((rates) => rates.open))];
  const costs = rounds.map((rates) => (100 * (rates.closed - rates.open)) / closed);
  const error = Math.sqrt(mean(costs.map((cost) => (cost - mean(costs)) ** 2)) / (costs.length - 1));
  return `Ten tabs cost a draining worker ${mean(costs).toFixed(1)}% (standard error ${error.toFixed(1)}, ${costs.length} rounds): ${figure(open)} jobs/s against ${figure(closed)}.`;
}

const baseline = small
  ? await withStack(sizesFor(small), async (stack) => timeRequests(stack, await listRequests(stack), rounds))
  : undefined;

await withStack(large, async (stack) => {
  const requests = await listRequests(stack);
  const timings = await timeRequests(stack, requests, rounds);
  const verdicts = requests.map((request) =>
    judge(request, timings.get(request.label) as Timing, baseline?.get(request.label)),
  );
  const missing = (target: 'slow' | 'grown') => verdicts.filter((verdict) => verdict[target]).length;
  console.log(`
| Request | p50 (ms) | p95 (ms) | Most (ms) | p50 at ${figure(small)} jobs | Ratio |
|---|--:|--:|--:|--:|--:|
${verdicts.map(({ line }) => line).join('\n')}

Of ${requests.filter(({ polled }) => polled).length} polled requests, ${missing('slow')} have a p95 of ${targetMs} ms or more.`);
  if (baseline)
    console.log(
      `${missing('grown')} take more than ${targetRatio} times as long as at ${figure(small)} jobs.`,
    );
  if ([...timings.values()].some(({ problem }) => problem?.startsWith('FAILED'))) process.exitCode = 1;

  if (drain > 0) console.log(tabsSentence(await measureTabs(stack, requests, drain)));

  const [version] = await stack.sql`select current_setting('server_version') as name`;
  const sizes = Object.entries(large).map(([name, value]) => `${name} ${figure(value)}`);
  console.log(`
Sizes: ${sizes.join('; ')}. Rounds: ${rounds}; drain: ${figure(drain)} jobs. It took ${figure(process.uptime())} s.
Node ${process.versions.node}, Postgres ${version?.name}, ${availableParallelism()} cores of ${cpus()[0]?.model}.`);

  if (values.keep) {
    console.error(`Ctrl-C ends it.\nDatabase: ${stack.url}\nAPI: ${stack.api}\nToken: ${stack.token}`);
    await Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);
  }
});
