import { expect, test } from 'vitest';
import { setUpOperations } from '../../e2e/support/operations.ts';
import { operations } from './index.ts';
import { encodeCursor } from './paging.ts';

const { audit, groups, jobs, metrics, queues } = operations;
const everyOperation = Object.values(operations).flatMap((family) => Object.values(family));

test('viewers read, operators change, and only admins delete', async () => {
  const { as, call } = await setUpOperations();
  const refusedTo = async (role) => {
    const outcomes = await Promise.all(everyOperation.map((each) => as(role)(each).catch((error) => error)));
    return everyOperation.filter((_, index) => outcomes[index].code === 'forbidden').map(({ name }) => name);
  };
  const limitEdits = 'pause resume update reset';
  const runEdits = 'pause cancel retry resume start';
  const changes = {
    jobs: 'enqueue enqueueMany edit resolve retry cancel delete',
    queues: limitEdits,
    groups: limitEdits,
    pools: 'update reset restart',
    schedules: 'pause resume run',
    workflows: `${runEdits} signal`,
    machines: `${runEdits} send`,
    batches: 'enqueue cancel retry',
    failures: 'retry',
    bulk: 'retry cancel delete stop',
    alerts: 'setThreshold resetThreshold silence unsilence test',
  };
  expect(await refusedTo('viewer')).toEqual(
    Object.entries(changes).flatMap(([family, verbs]) => verbs.split(' ').map((verb) => `${family}.${verb}`)),
  );
  expect(await refusedTo('operator')).toEqual(['jobs.delete', 'bulk.delete']);
  expect(await refusedTo('admin')).toEqual([]);
  await expect(as('viewer', 'vi')(queues.pause, { name: 'mail' })).rejects.toThrow(
    'queues.pause needs the operator role, and vi has the viewer role',
  );
  expect((await call(audit.list)).items).toEqual([]);
});

test('each change leaves one audit entry with who, what, before and after', async () => {
  const { as, call } = await setUpOperations();
  const operator = as('operator', 'ops@example.com');
  const { id } = await operator(jobs.enqueue, { name: 'send', input: { password: 'hunter2' } });
  await operator(jobs.cancel, { id });
  await operator(jobs.retry, { filter: { state: 'cancelled' } });
  await call(jobs.delete, { id });
  await operator(groups.update, { name: 'openai', costBudget: 12, note: 'rate limited' });

  const first = await as('viewer')(audit.list, { limit: '3' });
  const second = await as('viewer')(audit.list, { cursor: first.nextCursor });
  expect(second.nextCursor).toBeNull();
  const entries = [...first.items, ...second.items].toReversed();
  const by = { actor: 'ops@example.com', role: 'operator', at: expect.any(Date) };
  expect(entries).toMatchObject([
    { ...by, action: 'jobs.enqueue', target: id, before: null },
    { ...by, action: 'jobs.cancel', target: id, before: { state: 'waiting' }, after: { state: 'cancelled' } },
    {
      ...by,
      action: 'jobs.retry',
      target: null,
      before: { filter: { state: 'cancelled' } },
      after: { count: 1 },
    },
    { actor: 'the admin', action: 'jobs.delete', target: id, before: { state: 'waiting' }, after: null },
    {
      ...by,
      action: 'groups.update',
      summary: 'openai budget none → 12',
      before: { costBudget: null },
      after: { costBudget: 12, overrideNote: 'rate limited' },
    },
  ]);
  expect(JSON.stringify(entries)).not.toContain('hunter2');
});

test('a change whose audit entry cannot be written does not happen', async () => {
  const { call, sql, counted } = await setUpOperations();
  const { id } = await call(jobs.enqueue, { name: 'send' });
  await sql`alter table weir.audit add constraint closed check (false) not valid`;
  await expect(call(jobs.enqueue, { name: 'send' })).rejects.toThrow('closed');
  await expect(call(jobs.cancel, { id })).rejects.toThrow('closed');
  await expect(call(jobs.delete, { filter: { all: true } })).rejects.toThrow('closed');
  await expect(call(queues.pause, { name: 'default' })).rejects.toThrow('closed');
  await counted({ waiting: 1, cancelled: 0 });
  expect((await call(queues.get, { name: 'default' })).paused).toBe(false);
});

test('bad input is refused by name', async () => {
  const { call } = await setUpOperations();
  const refusals = [
    [jobs.get, { id: 'abc' }, /id must be a job's id.*'abc'/],
    [jobs.explain, { id: '9'.repeat(30) }, /id must be a job's id/],
    [jobs.retry, {}, /needs either an id or a filter/],
    [jobs.cancel, { filter: { queu: 'mail' } }, /has no option 'queu'/],
    [jobs.cancel, { filter: { queue: '' } }, /filter.queue must not be empty/],
    [jobs.list, { state: 'done' }, /state must be one of scheduled, waiting/],
    [jobs.list, { tag: 'a\0b' }, /tag must not contain a NUL/],
    [jobs.list, { limit: 0 }, /limit must be a whole number from 1 to 1,000/],
    [jobs.list, { cursor: 'garbage' }, /cursor must be the nextCursor/],
    [jobs.list, { cursor: encodeCursor({ name: 'mail' }) }, /cursor must be the nextCursor/],
    [audit.list, { cursor: encodeCursor({ entry: '1; --' }) }, /cursor must be the nextCursor/],
    [groups.list, { search: '\0' }, /search must not contain a NUL/],
    [metrics.get, { queue: 'a', group: 'b' }, /not both/],
    [queues.update, { name: 'mail' }, /Nothing to update/],
    [queues.update, { name: 'mail', costBudget: '' }, /costBudget must be a whole number/],
    [queues.update, { name: 'mail', costBudget: '1,5' }, /costBudget must be a whole number.*'1,5'/],
    [queues.update, { name: 'mail', costBudget: '1.000' }, /costBudget must be a whole number/],
    [queues.update, { name: 'mail', concurrencyLimit: 0 }, /concurrencyLimit must be a whole number from 1/],
    [queues.pause, { name: 'mail', until: '30' }, /until must be/],
    [queues.pause, { name: 'mail', until: '2999-01-01T09:00' }, /until must be .*time zone/],
    [queues.pause, { name: 'mail', until: Date.now() }, /until must be/],
    [queues.pause, { name: 'mail', until: new Date(0) }, /until must be in the future/],
  ];
  for (const [operation, input, message] of refusals) {
    await expect(call(operation, input)).rejects.toMatchObject({
      code: 'invalid',
      message: expect.stringMatching(message),
    });
  }
  for (const operation of [jobs.get, jobs.explain, jobs.retry, jobs.cancel, jobs.delete]) {
    await expect(call(operation, { id: '404' })).rejects.toMatchObject({ code: 'not_found' });
  }
  expect((await call(queues.list)).items).toEqual([]);
});
