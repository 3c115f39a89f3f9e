// Compiled by lib/workflows/define.test.ts and never run. A line that is expected to fail, but compiles, fails the test.
import { z } from 'zod';
import { createClient, defineConfig, defineMachine, defineWorkflow } from '../../lib/index.ts';

const specialist = defineWorkflow('specialist', { input: z.object({ task: z.string() }) }).step('write', {
  run: ({ task }) => ({ report: task.length }),
});

const planned = defineWorkflow('research', {
  input: z.object({ topic: z.string(), depth: z.number().default(1) }),
  concurrencyGroup: (state) => state.topic,
  maxCostUnits: 40,
}).step('plan', {
  costUnits: (state) => state.depth,
  run: async (state, ctx) => ({ tasks: [state.topic, ctx.runId], at: new Date() }),
  compensate: (state) => state.tasks satisfies string[],
});

const research = planned
  .forEach('research', {
    items: (state) => state.tasks,
    into: 'results',
    costUnits: (item) => item.length,
    run: async (item, state, ctx) => item.length + state.depth + ctx.index,
    compensate: (_item, _state, ctx) => ctx.result satisfies number,
  })
  .parallel('check', {
    facts: { run: (state) => ({ total: state.results.length }) },
    style: { run: async () => ({ tone: 'plain' }) },
    quiet: { run() {} },
  })
  .startWorkflows('specialists', {
    workflow: specialist,
    inputs: (state) => state.tasks.map((task) => ({ task })),
    into: 'reports',
  })
  .step('review', { run: (state) => (state.total > 1 ? { needsMore: true } : undefined) })
  .goto('again', { to: 'plan', when: (state) => state.needsMore })
  .waitForSignal('approval', { schema: z.object({ by: z.string() }), into: 'approval', timeout: '2d' })
  .waitForSignal('ping')
  .sleep('cool-off', '10m')
  .step('write', {
    run(state) {
      state.results satisfies number[];
      state.tone satisfies string;
      state.reports satisfies { task: string; report: number }[];
      state.approval.by satisfies string;
      state.at satisfies string;
      // @ts-expect-error: the step may have left it out
      state.needsMore satisfies boolean;
      // @ts-expect-error: no step gives it
      state.missing;
    },
  });

// @ts-expect-error: a later step gives it
planned.step('early', { run: (state) => ({ n: state.results }) });
// @ts-expect-error: a result is merged into the state, so it must be an object
planned.step('number', { run: () => 1 });
// @ts-expect-error: nor is a list
planned.step('list', { run: () => [1] });
planned.step('measure', { run: (state) => ({ length: state.tasks.length }) });
planned.parallel('book', {
  hotel: { run: () => ({ room: 7 }), compensate: (state) => [state.room, state.at.length] },
});
// @ts-expect-error: nor is a map
planned.step('map', { run: () => new Map() });
// @ts-expect-error: the child's input is wrong
planned.startWorkflows('kids', { workflow: specialist, inputs: () => [{ task: 1 }] });
// @ts-expect-error: the items are strings
planned.forEach('each', { items: (state) => state.tasks, run: (item) => item.toFixed() });

const fixed = defineWorkflow('fixed', {
  state: z.object({ round: z.number().default(0), seen: z.array(z.string()) }),
})
  .step('count', { run: (state) => ({ round: state.round + 1 }) })
  .forEach('look', { items: () => [1], into: 'seen', append: true, run: (item) => String(item) })
  .parallel('both', { one: { run: (state) => ({ round: state.round }) } })
  .waitForSignal('number', { schema: z.number(), into: 'round' });
// @ts-expect-error: the schema has no such key
fixed.step('typo', { run: () => ({ round: 1, rounds: 1 }) });
// @ts-expect-error: the schema has another type
fixed.step('type', { run: () => ({ round: 'one' }) });
// @ts-expect-error: the schema has no such key
fixed.forEach('into', { items: () => [1], into: 'sen', run: () => 'a' });
// @ts-expect-error: the schema has another type
fixed.forEach('items', { items: () => [1], into: 'seen', run: () => 1 });

const order = defineMachine('order', {
  initial: 'pending',
  data: z.object({ total: z.number(), receipt: z.string().optional() }),
  events: { pay: z.object({ amount: z.number() }) },
  states: {
    pending: {
      on: {
        pay: [
          { to: 'review', when: (data, payload) => payload.amount > data.total },
          { to: 'charging', update: (_data, payload) => ({ total: payload.amount }) },
        ],
      },
      after: { delay: '1d', to: 'expired' },
    },
    review: { on: { approve: 'charging', escalate: { to: 'review', when: (data) => data.total > 1 } } },
    charging: {
      entry: {
        costUnits: (data) => data.total,
        run: async (data) => ({ event: 'charged', data: { receipt: `r${data.total}` } }),
      },
      on: { charged: 'done' },
    },
    done: { final: 'completed' },
    expired: { final: 'cancelled' },
  },
});

defineMachine('wrong', {
  // @ts-expect-error: no such state
  initial: 'b',
  data: z.object({ total: z.number() }),
  events: { pay: z.object({ amount: z.number() }) },
  states: {
    // @ts-expect-error: no such state
    a: { on: { go: 'c' } },
    // @ts-expect-error: the payload has no such key
    d: { on: { pay: { to: 'a', when: (_data, payload) => payload.sum > 1 } } },
    // @ts-expect-error: the data has another type
    e: { entry: { run: () => ({ data: { total: 'one' } }) } },
  },
});

const weir = createClient();
const { id } = await weir.workflows.start(research, { topic: 'weirs' }, { maxCostUnits: 60 });
(await weir.workflows.get(id))?.state.results satisfies number[] | undefined;
await weir.workflows.signal(id, 'approval', { by: 'ada' });
await weir.workflows.signal(id, 'ping');
await weir.workflows.signal('12', 'anything', 1);
await weir.workflows.start(fixed, { seen: [] });
// @ts-expect-error: the input is wrong
await weir.workflows.start(research, { topic: 1 });
// @ts-expect-error: the input is missing
await weir.workflows.start(research);
// @ts-expect-error: the payload is wrong
await weir.workflows.signal(id, 'approval', { by: 1 });
// @ts-expect-error: no such signal
await weir.workflows.signal(id, 'aproval', { by: 'ada' });

const placed = await weir.machines.start(order, { total: 5 });
(await weir.machines.get(placed.id))?.data.total satisfies number | undefined;
await weir.machines.send(placed.id, 'pay', { amount: 5 });
await weir.machines.send(placed.id, 'approve');
await weir.machines.send('12', 'pay', 'anything');
// @ts-expect-error: the data is wrong
await weir.machines.start(order, { total: '5' });
// @ts-expect-error: the payload is wrong
await weir.machines.send(placed.id, 'pay', { amount: '5' });
// @ts-expect-error: the payload is missing
await weir.machines.send(placed.id, 'pay');

const config = defineConfig({ workflows: [research, specialist], machines: [order] });
const typed = createClient<typeof config>();
await typed.workflows.start('research', { topic: 'weirs' });
await typed.workflows.signal('12', 'approval', { by: 'ada' });
await typed.machines.send('12', 'pay', { amount: 5 });
// @ts-expect-error: no such workflow
await typed.workflows.start('reserch', { topic: 'weirs' });
// @ts-expect-error: the input is wrong
await typed.workflows.start('specialist', { topic: 'weirs' });
// @ts-expect-error: the payload is wrong
await typed.workflows.signal('12', 'approval', {});
// @ts-expect-error: the payload is wrong
await typed.machines.send('12', 'pay', { amount: '5' });
