import { expect, test } from 'vitest';
import { compileFixture } from '../../e2e/support/compile-fixture.ts';
import { defineConfig, defineJob, defineMachine, defineWorkflow } from '../index.ts';

const run = () => {};
const flow = () => defineWorkflow('flow').step('a', { run });
const machine = (options: object) => () =>
  defineMachine('order', { initial: 'a', states: { a: {} }, ...options });

test.for<[string, () => unknown]>([
  ['Workflow "flow": steps 1 and 2 are both named "a"', () => flow().step('a', { run })],
  [
    'Workflow "flow", step "back": to names "b", which is not a step',
    () => defineConfig({ workflows: [flow().goto('back', { to: 'b' })] }),
  ],
  [
    'step "ok": onTimeout names "b"',
    () => defineConfig({ workflows: [flow().waitForSignal('ok', { timeout: 1, onTimeout: 'b' })] }),
  ],
  ['step "ok": onTimeout needs a timeout', () => flow().waitForSignal('ok', { onTimeout: 'a' })],
  [
    'step "kids": it starts "child", which is not among',
    () =>
      defineConfig({ workflows: [flow().startWorkflows('kids', { workflow: 'child', inputs: () => [] })] }),
  ],
  ['Workflow "empty": it has no steps', () => defineConfig({ workflows: [defineWorkflow('empty')] })],
  ['step "b" has no option \'costUnit\'', () => flow().step('b', { run, costUnit: 1 } as never)],
  ['Job "flow/b": costUnits must be a whole number', () => flow().step('b', { run, costUnits: 0.5 })],
  ['"flow/a:compensate" ends in', () => flow().step('a:compensate', { run })],
  ['step "nap": the duration must be', () => flow().sleep('nap', '10')],
  ['step "each": append needs `into`', () => flow().forEach('each', { items: () => [], run, append: true })],
  ['Workflow "flow": maxTransitions must be', () => defineWorkflow('flow', { maxTransitions: -1 })],
  [
    'Workflow "flow" shares its name with Workflow "flow"',
    () => defineConfig({ workflows: [flow(), flow()] }),
  ],
  [
    'the name "flow/a" of one of its jobs with the job',
    () => defineConfig({ jobs: [defineJob('flow/a', { run })], workflows: [flow()] }),
  ],
  ['Machine "order": initial names "b", which is not a state', machine({ initial: 'b' })],
  ['event "pay" of state "a" names "b"', machine({ states: { a: { on: { pay: 'b' } } } })],
  ['the timer of state "a" names "b"', machine({ states: { a: { after: { delay: 1, to: 'b' } } } })],
  ['state "a" is final', machine({ states: { a: { final: 'completed', on: { pay: 'a' } } } })],
  ['can never be taken', machine({ states: { a: { on: { pay: [{ to: 'a' }, { to: 'a' }] } } } })],
])('refused at load: %s', ([message, define]) => {
  expect(define).toThrow(message);
});

test('a workflow is no thenable, and adding a step leaves it as it was', async () => {
  const base = flow();
  expect(base.step('b', { run }).steps).toHaveLength(2);
  expect((await base).steps).toHaveLength(1);
});

test('a wrong state key, input or payload does not compile', () => {
  const tsc = compileFixture('runs.ts');
  expect(tsc.stdout + tsc.stderr).toBe('');
  expect(tsc.status).toBe(0);
});
