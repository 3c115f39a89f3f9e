import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { type App, createApp } from './support/scripted/app.ts';
import { fullestWindow } from './support/scripted/rates.ts';
import { peak, type Run } from './support/scripted/trace.ts';

const heaviest = 4;
const soloLimit = 2;
/** For the group `metered`, whose jobs run in any queue, under that queue's limits. */
const rateLimit = { units: 40, per: 100 };
const jobs = {
  instant: { backoff: 0 },
  timed: { backoff: 0 },
  uneven: { backoff: 0 },
  solo: { backoff: 0, concurrencyLimit: soloLimit },
};

const limits = fc.oneof(
  fc.record({ costBudget: fc.integer({ min: 5, max: 8 }) }),
  fc.record({ concurrencyLimit: fc.integer({ min: 1, max: 5 }) }),
  fc.record({
    costBudget: fc.integer({ min: 5, max: 12 }),
    concurrencyLimit: fc.integer({ min: 2, max: 5 }),
  }),
);

/** Jobs that are enqueued together. Workers claim instant ones ahead, and misjudge those of `uneven`. */
const batch = fc.record({
  kind: fc.oneof(
    fc.record({
      name: fc.constantFrom('instant', 'instant', 'uneven'),
      script: fc.constant('yield'),
      count: fc.integer({ min: 1, max: 150 }),
    }),
    fc.record({
      name: fc.constantFrom('timed', 'timed', 'solo', 'uneven'),
      script: fc.constantFrom(
        'sleep 1',
        'sleep 8',
        'sleep 30',
        ['sleep 3, fail oops', 'sleep 3'],
        ['snooze 5', 'yield'],
      ),
      count: fc.integer({ min: 1, max: 6 }),
    }),
  ),
  queue: fc.constantFrom('q1', 'q2', 'open'),
  group: fc.constantFrom('provider', 'tenant:1', 'tenant:2', 'metered', undefined),
  costUnits: fc.nat(heaviest),
  priority: fc.integer({ min: -1, max: 1 }),
  byName: fc.boolean(),
});

/** Only a long backlog with a turn to itself is claimed in chains, whose jobs share one slot and one cost. */
const flood = fc.record({
  kind: fc.constant({ name: 'instant', script: 'yield', count: 2000 }),
  queue: fc.constantFrom('q1', 'q2', 'open'),
  group: fc.constantFrom('provider', 'tenant:1'),
  costUnits: fc.constant(1),
  priority: fc.constantFrom(-2, 2),
  byName: fc.constant(false),
});

const scenario = fc.record({
  queues: fc.record({ q1: limits, q2: limits }),
  groups: fc.record({ provider: limits, 'tenant:*': limits }),
  batches: fc
    .tuple(fc.array(batch, { minLength: 25, maxLength: 35 }), fc.array(flood, { maxLength: 1 }))
    .map((lists) => lists.flat()),
});

type Scenario = typeof scenario extends fc.Arbitrary<infer Value> ? Value : never;

interface Placement {
  name: string;
  queue: string;
  group?: string;
  costUnits: number;
}

/** A limit, with the jobs that it covers and a place where it alone applies. */
interface Gate {
  label: string;
  costBudget?: number;
  concurrencyLimit?: number;
  covers(job: Placement): boolean;
  only: Omit<Placement, 'costUnits'>;
}

function gatesOf({ queues, groups }: Scenario): Gate[] {
  const byGroup = {
    provider: groups.provider,
    'tenant:1': groups['tenant:*'],
    'tenant:2': groups['tenant:*'],
  };
  return [
    ...Object.entries(queues).map(([queue, limit]) => ({
      ...limit,
      label: `queue ${queue}`,
      covers: (job: Placement) => job.queue === queue,
      only: { name: 'timed', queue },
    })),
    ...Object.entries(byGroup).map(([group, limit]) => ({
      ...limit,
      label: `group ${group}`,
      covers: (job: Placement) => job.group === group,
      only: { name: 'timed', queue: 'open', group },
    })),
    {
      label: 'handler solo',
      concurrencyLimit: soloLimit,
      covers: (job) => job.name === 'solo',
      only: { name: 'solo', queue: 'open' },
    },
  ];
}

/** The costs of jobs that use up a gate's budget and its slots exactly. */
function fillingCosts({ costBudget, concurrencyLimit }: Gate): number[] {
  const count = concurrencyLimit ?? costBudget!;
  return Array.from({ length: count }, (_, index) => (index === 0 ? (costBudget ?? count) - count + 1 : 1));
}

/** Runs a scenario, and returns the kinds of limit that its random jobs reached. */
async function check(app: App, round: number, { batches, ...settings }: Scenario): Promise<string[]> {
  for (const scope of ['queues', 'groups'] as const) {
    for (const [name, limit] of Object.entries(settings[scope])) {
      await app.weir[scope].update(name, { costBudget: null, concurrencyLimit: null, ...limit });
    }
  }
  const gates = gatesOf({ batches, ...settings });
  const placements = new Map<string, Placement>();
  const enqueue = async (job: Placement, scripts: unknown[], { priority = 0, byName = false } = {}) => {
    const { name, queue, group, costUnits } = job;
    const options = { queue, concurrencyGroup: group, costUnits, priority };
    const enqueued = await app.weir.enqueueMany(byName ? name : app.definition(name), scripts, options);
    for (const { id } of enqueued) placements.set(id, job);
  };
  const peaks = () => {
    const runs = app.runs(...placements.keys());
    const cost = ({ id }: Run) => placements.get(id)!.costUnits;
    return gates.map((gate) => {
      const covered = runs.filter(({ id }) => gate.covers(placements.get(id)!));
      return { gate, costBudget: peak(covered, cost), concurrencyLimit: peak(covered) };
    });
  };
  const fields = ['costBudget', 'concurrencyLimit'] as const;
  const compare = (holds: (seen: number, limit: number) => boolean) =>
    peaks().flatMap(({ gate, ...seen }) =>
      fields
        .filter((field) => gate[field] !== undefined && holds(seen[field], gate[field]))
        .map((field) => ({ gate: gate.label, field, seen: seen[field], limit: gate[field] })),
    );

  const expectedRuns: number[] = [];
  for (const { kind, queue, group, costUnits, ...how } of batches) {
    const job = { name: kind.name, queue, group: kind.name === 'solo' ? undefined : group, costUnits };
    await enqueue(job, new Array(kind.count).fill(kind.script), how);
    expectedRuns.push(...new Array(kind.count).fill([kind.script].flat().length));
  }
  expect(Object.keys(await app.drained())).toEqual(['completed']);
  expect(compare((seen, limit) => seen > limit)).toEqual([]);
  const metered = app.runs(...placements.keys()).filter(({ id }) => placements.get(id)!.group === 'metered');
  const fullest = fullestWindow(metered, rateLimit.per, ({ id }) => placements.get(id)!.costUnits);
  expect(fullest).toBeLessThanOrEqual(rateLimit.units);
  const runsById = new Map([...placements.keys()].map((id) => [id, 0]));
  for (const { id } of app.runs(...placements.keys())) runsById.set(id, runsById.get(id)! + 1);
  expect([...runsById.values()]).toEqual(expectedRuns);
  const reached = compare((seen, limit) => seen === limit).map(
    ({ gate, field }) => `${gate.split(' ')[0]} ${field}`,
  );

  if (fullest > rateLimit.units - heaviest) reached.push('group rateLimit');

  // Afterwards every limit can be used to the last unit, so none of it has leaked, and still holds.
  placements.clear();
  const hold = [`until round-${round}`];
  for (const gate of gates) {
    for (const costUnits of [...fillingCosts(gate), 1]) await enqueue({ ...gate.only, costUnits }, hold);
  }
  await expect.poll(() => app.runs(...placements.keys()).length).toBe(placements.size - gates.length);
  app.open(`round-${round}`);
  await app.drained();
  expect(compare((seen, limit) => seen !== limit)).toEqual([]);
  return reached;
}

test('whatever the mix of jobs, no limit is passed, every limit can be reached, and every job runs', async () => {
  const app = await createApp({ jobs, groups: { metered: { rateLimit } } });
  app.work(['--workers', '2', '--concurrency', '16']);
  app.work(['--workers', '1', '--concurrency', '16']);
  await app.staffed(3);

  let round = 0;
  const reached = new Set<string>();
  const property = fc.property(scenario, async (generated) => {
    for (const kind of await check(app, round++, generated)) reached.add(kind);
  });
  // Timing decides what a run finds, so a smaller scenario would prove nothing about a larger one.
  await fc.assert(property, { seed: 2, numRuns: 7, unbiased: true, endOnFailure: true });

  expect([...reached].sort()).toEqual([
    'group concurrencyLimit',
    'group costBudget',
    'group rateLimit',
    'handler concurrencyLimit',
    'queue concurrencyLimit',
    'queue costBudget',
  ]);
  expect(new Set(app.runs().map(({ pid }) => pid)).size).toBe(3);
}, 180_000);
