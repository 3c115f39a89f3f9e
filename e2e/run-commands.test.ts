import { expect, test } from 'vitest';
import { defineMachine, defineWorkflow } from '../lib/index.ts';
import { createProject, runWeir } from './support/command.ts';
import { setUpOperations } from './support/operations.ts';

const report = defineWorkflow('report')
  .forEach('pages', { items: ({ pages }) => pages, costUnits: 5, into: 'done', run: (page) => page })
  .waitForSignal('approval', { into: 'approval' });
const door = defineMachine('door', { initial: 'shut', states: { shut: { on: { open: 'ajar' } }, ajar: {} } });

async function setUp() {
  const kit = await setUpOperations();
  await kit.work({ workflows: [report], machines: [door] });
  const project = createProject();
  return { ...kit, run: (...args) => runWeir(project, args, { DATABASE_URL: kit.url }) };
}

test('a held run prints the command that lets it go on, and that command does', async () => {
  const { run, weir } = await setUp();
  const id = (
    await run('workflows', 'start', 'report', '{"pages": ["a", "\\u001b[2J"]}', '--max-cost-units', '7')
  ).output.trim();
  await expect.poll(() => weir.workflows.get(id)).toMatchObject({ status: 'over_budget' });

  const { output } = await run('workflows', 'get', id);
  expect(output).toContain('"pages" needs 10 cost units, and the limit is 7');
  expect(output).not.toContain('\u001b');
  expect((await run(...output.match(/To go on +weir (.+)/)[1].split(' '))).code).toBe(0);
  await run('workflows', 'signal', id, 'approval', 'true');
  await expect
    .poll(() => weir.workflows.get(id))
    .toMatchObject({ status: 'completed', state: { approval: true } });

  const [transitions, listed, refused] = await Promise.all([
    run('workflows', 'transitions', id),
    run('workflows', 'list', '--status', 'completed', '--json'),
    run('workflows', 'pause', id),
  ]);
  expect(transitions.output).toMatch(/^1 +pages +forEach +2 +completed .* \+10 +10 /m);
  expect(JSON.parse(listed.output).items).toMatchObject([
    { id, budget: { costUnits: { used: 10, limit: 10 } } },
  ]);
  expect(refused).toEqual({ code: 4, output: expect.stringContaining('is completed') });
});

test('a machine is started, sent an event and cancelled', async () => {
  const { run, weir } = await setUp();
  const id = (await run('machines', 'start', 'door')).output.trim();
  await run('machines', 'send', id, 'open', '{"by": "ada"}');
  await expect.poll(() => weir.machines.get(id)).toMatchObject({ state: 'ajar' });
  const [cancelled, missing] = await Promise.all([
    run('machines', 'cancel', id),
    run('workflows', 'get', id),
  ]);
  expect(cancelled.output).toBe(`Run ${id} is cancelled.\n`);
  expect(missing.code).toBe(3);
});
