// Workflows and a machine whose state records each transition, so that one skipped or doubled shows in it.
import { setTimeout as sleep } from 'node:timers/promises';
import { defineConfig, defineMachine, defineWorkflow, PermanentError } from 'weir-queue';

const mark = (name) => async (state) => {
  await sleep(Math.random() * 20);
  return { trail: `${state.trail ?? ''}${name}` };
};

const child = defineWorkflow('child').step('work', { run: mark('c') });

const flow = defineWorkflow('flow')
  .step('a', { run: mark('a'), compensate: () => sleep(5) })
  .forEach('each', { items: () => [1, 2, 3], into: 'items', append: true, run: (item) => sleep(5, item) })
  .goto('again', { to: 'a', when: ({ trail }) => trail === 'a' })
  .startWorkflows('kids', { workflow: child, inputs: () => [{}], into: 'kids' })
  .step('spawn', {
    async run(state, { weir, runId }) {
      await weir.workflows.start(child, { trail: runId });
      return mark('s')(state);
    },
  })
  .waitForSignal('go', { into: 'signal' })
  .sleep('nap', 20)
  .step('z', {
    run(state) {
      if (state.doomed) throw new PermanentError('doomed');
      return mark('z')(state);
    },
  });

const step = (name, event) => ({ run: async (data) => ({ event, data: await mark(name)(data) }) });

const machine = defineMachine('machine', {
  initial: 'one',
  states: {
    one: { entry: step('x', 'next'), on: { next: 'two' } },
    two: { on: { push: 'three' } },
    three: { entry: step('y'), after: { delay: 20, to: 'end' } },
    end: { final: 'completed' },
  },
});

export default defineConfig({
  workflows: [flow, child],
  machines: [machine],
  pools: { default: { minWorkers: 2, maxWorkers: 2, concurrency: 25 } },
  lease: '3s',
  systemMemory: false,
});
