import { afterAll, expect, test } from 'vitest';
import { packageRoot } from '../lib/package.ts';
import { createProject, startNode } from './support/command.ts';
import { createTestDatabase } from './support/database.ts';

const { sql, url, drop } = await createTestDatabase();
afterAll(drop);

test('a client that is never closed keeps its process alive for its calls, and for nothing else', async () => {
  const root = createProject({
    'script.mjs': `
      import { subscribe } from 'node:diagnostics_channel';
      import { createClient } from '${packageRoot}/dist/lib/index.js';
      const sockets = [];
      subscribe('net.client.socket', ({ socket }) => sockets.push(socket));
      process.on('exit', () => console.log('still connected:', sockets.some((socket) => !socket.destroyed)));
      const weir = createClient();
      await weir.enqueue('first');
      await weir.jobs.list();
      await new Promise((resolve) => setImmediate(resolve));
      weir.enqueue('unawaited');`,
  });
  await sql.unsafe(`
    create function dawdle() returns trigger language plpgsql as 'begin perform pg_sleep(0.2); return new; end';
    create trigger dawdle before insert on weir.jobs for each row execute function dawdle()`);
  const script = startNode(root, ['script.mjs'], { DATABASE_URL: url });

  expect(await script.exited).toBe(0);
  expect(script.output()).toContain('still connected: true');
  expect(await sql`select name from weir.jobs order by id`).toEqual([
    { name: 'first' },
    { name: 'unawaited' },
  ]);
});
