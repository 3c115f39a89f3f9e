import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { createRunApp } from '../../e2e/support/runs.ts';
import { defineJob, defineWorkflow } from '../index.ts';

/** A run's fan-out costs, what it enqueues by hand, whether its items fail once, and its children. */
interface Plan {
  costs: number[];
  side: number;
  flaky: boolean;
  kids: Plan[];
}

const { plan } = fc.letrec<{ plan: Plan }>((tie) => ({
  plan: fc.record({
    costs: fc.array(fc.nat(6), { maxLength: 3 }),
    side: fc.nat(3),
    flaky: fc.boolean(),
    kids: fc.oneof({ maxDepth: 3 }, fc.constant([]), {
      weight: 9,
      arbitrary: fc.array(tie('plan'), { minLength: 2, maxLength: 3 }),
    }),
  }),
}));

const sum = (numbers: number[]) => numbers.reduce((total, n) => total + n, 0);
const costOf = ({ costs, side, flaky, kids }: Plan): number =>
  sum(costs) * (flaky ? 2 : 1) + side + sum(kids.map(costOf));
const runsBelow = ({ kids }: Plan): number => kids.length + sum(kids.map(runsBelow));

test("children that spend at once on several workers never pass an ancestor's limit", async () => {
  // Counted inside the handlers, by the tree's tag, and checked there against the limit in force.
  const spent = new Map<string, number>();
  const allowed = new Map<string, number>();
  const passed: string[] = [];
  function spend(tree: string, cost: number) {
    spent.set(tree, (spent.get(tree) ?? 0) + cost);
    if (spent.get(tree)! > allowed.get(tree)!) passed.push(tree);
  }
  const side = defineJob('side', {
    input: z.object({ tree: z.string(), cost: z.number() }),
    costUnits: ({ cost }) => cost,
    run: ({ tree, cost }) => spend(tree, cost),
  });
  const node = defineWorkflow('node', {
    input: z.object({ tree: z.string(), plan: z.custom<Plan>() }),
    backoff: 0,
  })
    .step('side', {
      costUnits: 0,
      run: async ({ tree, plan }, { weir }) => void (await weir.enqueue(side, { tree, cost: plan.side })),
    })
    .forEach('spend', {
      items: ({ plan }) => plan.costs,
      costUnits: (cost) => cost,
      run(cost, { tree, plan }, { attempt }) {
        spend(tree, cost);
        if (plan.flaky && attempt === 1) throw new Error('once');
      },
    })
    .startWorkflows('kids', {
      workflow: 'node',
      inputs: ({ tree, plan }) => plan.kids.map((kid) => ({ tree, plan: kid })),
    });
  const { weir, sql, work, quiet } = await createRunApp({ jobs: [side], workflows: [node] });
  await Promise.all([work(), work()]);

  const cases = await fc.sample(fc.tuple(plan, fc.integer({ min: 20, max: 90 })), { seed: 4, numRuns: 10 });
  const holds = await Promise.all(
    cases.map(async ([plan, percent], number) => {
      const tree = String(number);
      const limits = {
        maxCostUnits: Math.floor((costOf(plan) * percent) / 100),
        maxStartedWorkflows: runsBelow(plan) >> 1,
      };
      allowed.set(tree, limits.maxCostUnits);
      const { id } = await weir.workflows.start(node, { tree, plan }, limits);
      for (let raises = 0; ; raises++) {
        await expect
          .poll(async () => (await weir.workflows.get(id))!.status, { timeout: 50_000 })
          .toMatch(/completed|over_budget/);
        const { status, budget } = (await weir.workflows.get(id))!;
        const [below] = await sql`select count(*)::int - 1 as runs from weir.runs where root_id = ${id}`;
        expect(below!.runs).toBeLessThanOrEqual(limits.maxStartedWorkflows);
        expect(budget.costUnits.used).toBeLessThanOrEqual(limits.maxCostUnits);
        if (status === 'completed') {
          expect([budget.costUnits.used, budget.startedWorkflows.used]).toEqual([
            costOf(plan),
            runsBelow(plan),
          ]);
          return raises;
        }
        limits.maxCostUnits = Math.min(costOf(plan), limits.maxCostUnits + Math.ceil(costOf(plan) / 5));
        limits.maxStartedWorkflows = Math.min(runsBelow(plan), limits.maxStartedWorkflows + 4);
        allowed.set(tree, limits.maxCostUnits);
        await weir.workflows.resume(id, limits);
      }
    }),
  );
  await quiet();
  expect(passed).toEqual([]);
  expect(cases.map((_, number) => spent.get(String(number)))).toEqual(cases.map(([plan]) => costOf(plan)));
  expect(sum(holds)).toBeGreaterThan(10);
  expect(sum(cases.map(([plan]) => runsBelow(plan)))).toBeGreaterThan(80);
});
