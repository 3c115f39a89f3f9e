import { setTimeout as sleep } from 'node:timers/promises';
import type { Sql } from '../../dist/lib/db/connect.js';
import type { Client } from '../../dist/lib/index.js';
import type { Sizes } from './sizes.ts';
import { member, order, research } from './weir.config.ts';

/** Waits for a condition that workers will bring about. */
export async function until(what: string, condition: () => Promise<unknown>, seconds = 120): Promise<void> {
  for (const deadline = Date.now() + seconds * 1000; !(await condition()); await sleep(25)) {
    if (Date.now() > deadline) throw new Error(`Gave up waiting for ${what}.`);
  }
}

/** Inserts each row of a table `copies` more times, adding `stride` to these columns for each copy. */
async function multiply(sql: Sql, table: string, shifted: string[], stride: number, copies: number) {
  const columns = await sql<{ name: string }[]>`
    select column_name as name from information_schema.columns
    where table_schema = 'weir' and table_name = ${table} and is_generated = 'NEVER'`;
  const names = columns.map(({ name }) => `"${name}"`);
  const values = columns.map(({ name }) =>
    shifted.includes(name) ? `"${name}" + copy * ${stride}` : `"${name}"`,
  );
  await sql.unsafe(`
    insert into weir.${table} (${names}) overriding system value
    select ${values} from weir.${table}, generate_series(1, ${copies}) copy`);
}

const realRuns = 20;

/** Has the workers run some workflows, machines and a batch, then copies their rows. One run in ten stays open. */
export async function fillRuns(sql: Sql, weir: Client, { runs, batches }: Sizes): Promise<void> {
  for (let index = 0; index < realRuns / 2; index += 1) {
    const [run, machine] = [await weir.workflows.start(research, {}), await weir.machines.start(order, {})];
    if (index === 0) continue;
    await weir.workflows.signal(run.id, 'approval', { by: 'ada' });
    await weir.machines.send(machine.id, 'pay', {});
  }
  await weir.enqueueBatch(member, Array(200).fill(null), { name: 'import' });
  await until('the runs and the batch', async () => {
    const unsettled = await sql`
      select from weir.batches where finished_at is null
      union all select from weir.runs having count(finished_at) < ${realRuns - 2}
      union all select from weir.runs where kind = 'workflow' and status = 'running'`;
    return unsettled.length === 0;
  });

  const copies = Math.ceil(runs / realRuns) - 1;
  await multiply(sql, 'runs', ['id', 'root_id'], realRuns, copies);
  await multiply(sql, 'transitions', ['run_id'], realRuns, copies);
  await multiply(sql, 'branches', ['run_id'], realRuns, copies);
  await sql`select setval('weir.run_numbers', max(id)) from weir.runs`;
  await multiply(sql, 'batches', ['id'], 1, batches - 1);
  await sql`select setval(pg_get_serial_sequence('weir.batches', 'id'), max(id)) from weir.batches`;
}
