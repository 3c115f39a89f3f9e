// Five migrators start at once, while workers are busy and a report holds a table that the migration alters.
import { expect, onTestFinished, test } from 'vitest';
import { connect } from '../../lib/db/connect.ts';
import { migrate } from '../../lib/db/migrate.ts';
import { readRelease } from '../../lib/db/migration-files.ts';
import { runWeir } from '../support/command.ts';
import { createApp } from '../support/scripted/app.ts';

const current = readRelease();
const step = { name: '9999_note', hash: 'note', text: 'alter table weir.jobs add column note text;' };
const release = { ...current, migrations: [...current.migrations, step] };

test('one migrates, workers carry on meanwhile, and a normal start runs no DDL', async () => {
  const app = await createApp({ lease: '1m', jobs: { job: { maxAttempts: 1 } } });
  await app.sql.unsafe(`
    create sequence commands;
    create function count_command() returns event_trigger language plpgsql as $$ begin
      perform nextval('commands');
    end $$;
    create event trigger count_commands on ddl_command_start execute function count_command()`);
  const commands = async () => (await app.sql`select last_value, is_called from commands`)[0];

  expect(await runWeir(app.folder, ['migrate'], { DATABASE_URL: app.url })).toMatchObject({ code: 0 });
  const ids = await app.enqueueMany('job', 500, 'untilTurn');
  app.work(['--workers', '1']);
  await app.started(ids[0]!);
  expect(await commands()).toMatchObject({ isCalled: false });
  const turning = setInterval(app.turn, 200);
  onTestFinished(() => clearInterval(turning));

  const report = await app.sql.reserve();
  await report.unsafe('begin; select count(*) from weir.jobs');
  const pools = Array.from({ length: 5 }, () => connect(app.url, { maxConnections: 1, deadlineSeconds: 0 }));
  onTestFinished(async () => void (await Promise.all(pools.map((pool) => pool.end({ timeout: 1 })))));
  const migrators = Promise.all(pools.map((pool) => migrate(pool, { release })));

  // Whoever wants the table queues behind a migrator that waits for it, so that must be the exception.
  const waits = new Map<string, { from: number; ranBefore: number }>();
  const seeWaits = async () => {
    const [wait] = await app.sql`
      select waitstart from pg_locks join pg_database on pg_database.oid = database
      where datname = current_database() and mode = 'AccessExclusiveLock' and waitstart is not null`;
    const from = Number(wait?.waitstart);
    if (wait && !waits.has(String(from))) waits.set(String(from), { from, ranBefore: app.runs().length });
    return waits.size;
  };
  await expect.poll(seeWaits, { timeout: 40_000 }).toBe(3);
  const [first, second, third] = [...waits.values()];
  expect(Math.min(second!.from - first!.from, third!.from - second!.from)).toBeGreaterThanOrEqual(1500);
  expect(third!.ranBefore).toBeGreaterThan(first!.ranBefore + 10);

  await report`commit`;
  report.release();
  expect((await migrators).filter((applied) => applied.length > 0)).toEqual([[step.name, 'functions']]);
  clearInterval(turning);
  const hurrying = setInterval(app.turn, 2);
  onTestFinished(() => clearInterval(hurrying));
  expect(await app.drained()).toEqual({ completed: 500 });
  expect(app.runs()).toHaveLength(500);
});
