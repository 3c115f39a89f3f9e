import { expect, test } from 'vitest';
import { setUpOperations } from '../../e2e/support/operations.ts';
import { operations } from '../operations/index.ts';
import { defineJob } from './define.ts';

const [idle, noisy] = ['idle', 'noisy, "very"'].map((name) => defineJob(name, { run() {} }));

test('jobs are found by a field of their input, and only admins can search a secret', async () => {
  const { weir, as, call } = await setUpOperations();
  const inputs = [
    { customer: { id: 42 }, items: [{ sku: 'a=b' }], note: null },
    {
      customer: { id: '42', token: 's3cret' },
      city: 'القاهرة 🚚',
      headers: [{ name: 'cookie', value: 'c00kie' }],
    },
    { customer: { id: 420 } },
    'text',
  ];
  const ids = (await weir.enqueueMany(idle, inputs, { tags: ['import'] })).map(({ id }) => id);
  const found = async (input: string) =>
    (await weir.jobs.list({ input })).items.map(({ id }) => ids.indexOf(id));
  for (const typed of ['customer.id=42', ' customer.id = "42" ']) expect(await found(typed)).toEqual([0, 1]);
  for (const typed of ['items[0].sku=a=b', 'note=null']) expect(await found(typed)).toEqual([0]);
  for (const typed of ['city=القاهرة 🚚', 'customer.token=s3cret']) expect(await found(typed)).toEqual([1]);
  expect(await found('customer={"id":420}')).toEqual([]);
  await expect(found('42')).rejects.toThrow("such as 'customer.id=42'");
  for (const input of ['customer.token=s3cret', 'headers.0.value=c00kie']) {
    await expect(as('operator')(operations.jobs.list, { input })).rejects.toThrow('only an admin');
    await expect(as('viewer')(operations.bulk.preview, { verb: 'cancel', input })).rejects.toThrow(
      'only an admin',
    );
  }

  const suggested = await as('viewer')(operations.jobs.suggestions);
  expect(suggested.tags).toEqual(['import']);
  expect(suggested.inputs).toEqual(expect.arrayContaining(['customer.id=42', 'items.0.sku=a=b']));
  for (const input of suggested.inputs) expect(await found(input)).not.toEqual([]);
  expect(await weir.jobs.cancel({ input: 'customer.token=s3cret' })).toEqual({ count: 1 });
  const visible = [suggested, await call(operations.audit.list), await weir.bulk.list()];
  expect(JSON.stringify(visible)).not.toMatch(/s3cret|c00kie/);
});

test('a search by input is bounded on each page, says so, and misses nothing over its pages', async () => {
  const { weir } = await setUpOperations();
  const jobs = await weir.enqueueMany(
    idle,
    Array.from({ length: 5200 }, (_, n) => ({ n })),
  );
  const first = await weir.jobs.list({ input: 'n=5100' });
  expect(first).toMatchObject({ items: [], searched: 5000 });
  const second = await weir.jobs.list({ input: 'n=5100', cursor: first.nextCursor });
  expect(second).toEqual({ items: [expect.objectContaining({ id: jobs[5100].id })], nextCursor: null });

  const padding = Array(100_000).fill(1);
  await weir.enqueueMany(noisy, Array(30).fill({ padding, big: true }));
  expect(await weir.jobs.cancel({ name: noisy.name, input: 'big=true' })).toEqual({ count: 30 });
});

test('times and hidden handlers narrow every state', async () => {
  const { weir, sql, call } = await setUpOperations();
  const put = async (job, options = {}) => (await weir.enqueue(job, null, { tags: ['t'], ...options })).id;
  const [old, fresh, loud, oldEnd, freshEnd] = [
    await put(idle),
    await put(idle),
    await put(noisy),
    await put(idle),
    await put(idle),
  ];
  const [soon, late] = [await put(idle, { delay: '1h' }), await put(noisy, { delay: '9h' })];
  for (const id of [oldEnd, freshEnd]) await weir.jobs.cancel(id);
  await sql`update weir.jobs set ready_at = now() - interval '3 hours' where id = ${old}`;
  await sql`update weir.finished set finished_at = now() - interval '3 hours' where job_id = ${oldEnd}`;

  for (const tagged of [{}, { tag: 't' }]) {
    const found = async (filter) =>
      (await weir.jobs.list({ ...filter, ...tagged })).items.map(({ id }) => id);
    expect(await found({ until: '2h' })).toEqual([old, oldEnd]);
    expect(await found({ since: '2h', until: new Date(Date.now() + 7_200_000) })).toEqual([
      fresh,
      loud,
      soon,
      freshEnd,
    ]);
    expect(await found({ hide: ['idle'] })).toEqual([loud, late]);
    expect(await found({ hide: JSON.stringify([noisy.name]) })).toEqual([old, fresh, soon, freshEnd, oldEnd]);
  }
  expect(await call(operations.jobs.counts, { hide: 'idle' })).toMatchObject({ waiting: 1, cancelled: 0 });
  await expect(weir.jobs.list({ since: '1h', until: '2h' })).rejects.toThrow('Swap them');
  await expect(weir.jobs.list({ since: '2030-01-31 09:00' })).rejects.toThrow('with its time zone');
  expect(await weir.jobs.delete({ until: '2h' })).toEqual({ count: 2 });
});
