import { expect, onTestFinished, test } from 'vitest';
import { createTestDatabase } from '../../e2e/support/database.ts';
import { offerTasks } from './loop.ts';
import type { Task } from './tasks.ts';

async function offer(tasks: Record<string, Omit<Task, 'everyMs'>>) {
  const { sql, drop } = await createTestDatabase();
  await sql`create table chores ()`;
  const timed = Object.entries(tasks).map(([name, task]) => [name, { ...task, everyMs: 20 }]);
  const loop = offerTasks(sql, Object.fromEntries(timed));
  onTestFinished(() => loop.stop().then(drop));
  /** Waits for a success that comes after this call. */
  async function succeeds(task: string) {
    const [{ since }] = await sql`select now()::text as since`;
    const later = () => sql`
      select from weir.maintenance where task = ${task} and succeeded_at > ${since}::text::timestamptz`;
    await expect.poll(async () => (await later()).length).toBe(1);
  }
  return { sql, succeeds };
}

const hasWork: Task['hasWork'] = (sql) => sql`exists (select from chores)`;

test('a task with no work succeeds without a pass, and makes one when it has work', async () => {
  let passes = 0;
  const { sql, succeeds } = await offer({ sweep: { hasWork, pass: async () => void passes++ } });
  for (let round = 0; round < 3; round++) await succeeds('sweep');
  expect(passes).toBe(1);

  await sql`insert into chores default values`;
  await expect.poll(() => passes).toBeGreaterThan(1);
});

test('a broken task is recorded as failing, and neither it nor a slow one holds up another', async () => {
  const { promise: released, resolve: release } = Promise.withResolvers<void>();
  const { sql, succeeds } = await offer({
    broken: { hasWork, pass: (sql) => sql`delete from chores` },
    slow: { pass: () => released },
    sound: { pass: async () => {} },
  });
  onTestFinished(release);
  await succeeds('broken');
  await sql`drop table chores`;
  const failing = () => sql`select task, error from weir.maintenance where failed_at > succeeded_at`;
  await expect
    .poll(async () => [...(await failing())])
    .toEqual([{ task: 'broken', error: 'relation "chores" does not exist' }]);
  await succeeds('sound');
});
