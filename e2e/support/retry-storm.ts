import { expect } from 'vitest';
import { tokenOperations } from '../../lib/auth/tokens.ts';
import { defineJob } from '../../lib/index.ts';
import { operations } from '../../lib/operations/index.ts';
import { weirBin } from './build.ts';
import { createProject, startNode } from './command.ts';
import { setUpOperations } from './operations.ts';

/** The API's own handler in a process that can be killed, without the pages, which need a build. */
const server = `
  import { createServer } from 'node:http';
  import { text } from 'node:stream/consumers';
  import { handleApi } from '${new URL('../../lib/http/api.js', `file://${weirBin}`)}';
  const http = createServer(async (request, reply) => {
    const { method, url, headers } = request;
    const body = (await text(request)) || undefined;
    const response = await handleApi(new Request('http://localhost' + url, { method, headers, body }));
    reply.writeHead(response.status).end(await response.text());
  }).listen(0, '127.0.0.1', () => console.log('port', http.address().port, '.'));`;

/** Retries `size` failures that fail again at once, with a double click, and kills the server in the middle. */
export async function retryStorm(size: number): Promise<void> {
  const { weir, sql, url, work, call } = await setUpOperations();
  const runs = new Uint8Array(size);
  const broken = defineJob('broken', {
    maxAttempts: 1,
    run(n: number) {
      runs[n] += 1;
      throw new Error(`Invoice ${n} is locked`);
    },
  });
  const patiently = <Value>(read: () => Promise<Value>) => expect.poll(read, { timeout: 30_000 + 2 * size });
  const allFailed = () => patiently(() => call(operations.jobs.counts)).toMatchObject({ failed: size });
  const jobs = await weir.enqueueMany(broken, [...runs.keys()]);
  await work({ jobs: [broken] }, { concurrency: 50 });
  await allFailed();

  const { token } = await call(tokenOperations.create, { name: 'clicker', role: 'operator' });
  const folder = createProject({ 'server.mjs': server });
  async function serve() {
    const child = startNode(folder, ['server.mjs'], { DATABASE_URL: url });
    const base = `http://127.0.0.1:${await child.prints(/port (\d+) /)}/api/v1/bulk-actions`;
    const headers = { authorization: `Bearer ${token}` };
    const send = async (path: string, body?: object) =>
      (
        await fetch(base + path, { method: body ? 'POST' : 'GET', headers, body: JSON.stringify(body) })
      ).json();
    return { ...child, send };
  }

  // Holds the action after its first batch, so that the kill is sure to come in the middle.
  await sql.unsafe(`
    create function hold() returns trigger language plpgsql as 'begin perform pg_advisory_xact_lock(25); return new; end';
    create trigger hold before update on weir.bulk_actions for each row when (old.version > 0 and new.version > old.version)
    execute function hold()`);
  const first = await serve();
  const { count, cutoff } = await first.send('/preview?verb=retry&state=failed');
  expect(count).toBe(size);
  const request = { state: 'failed', cutoff };
  const id = await sql.begin(async (tx) => {
    await tx`select pg_advisory_xact_lock(25)`;
    const clicks = await Promise.all([first.send('/retry', request), first.send('/retry', request)]);
    expect(clicks[1].id).toBe(clicks[0].id);
    await expect.poll(async () => (await weir.bulk.get(clicks[0].id)).count).toBeGreaterThan(0);
    process.kill(first.pid, 'SIGKILL');
    await first.exited;
    return clicks[0].id;
  });
  expect((await weir.bulk.get(id)).count).toBeLessThan(size);

  await patiently(() => weir.bulk.get(id)).toMatchObject({ status: 'completed', count: size });
  expect(await (await serve()).send('/retry', request)).toMatchObject({ id, status: 'completed' });
  await allFailed();
  expect(runs.findIndex((times) => times !== 2)).toBe(-1);
  expect((await weir.jobs.get(jobs[0].id)).attempts).toHaveLength(2);
  expect((await weir.failures.list()).items).toMatchObject([{ jobs: size }]);
  const { items } = await call(operations.audit.list, { kind: 'job' });
  expect(items).toMatchObject([{ after: { count: size } }]);
}
