import { setTimeout as sleep } from 'node:timers/promises';
import type { Sql } from '../../lib/db/connect.ts';
import { type Client, defineJob, WeirError } from '../../lib/index.ts';
import { type Dice, type Edit, now, type Story } from './story.ts';

/** Of every 1,000 jobs, how many are of each kind. */
const mix = { quick: 880, call: 50, single: 30, flaky: 18, charge: 12, send: 4, metered: 5, deaf: 1 };

const quick = defineJob('quick', { queue: 'bulk', run() {} });

/** Repeats a call that is safe to repeat until the database answers. */
export async function insist<Result>(call: () => Promise<Result>): Promise<Result> {
  for (let tries = 1; ; tries++) {
    try {
      return await call();
    } catch (error) {
      if (tries === 600 || (error instanceof WeirError && error.code !== 'unavailable')) throw error;
      await sleep(100);
    }
  }
}

/** Enqueues at least `size` jobs over about `forMs`, with workflows, batches and events among them. */
export async function produce(weir: Client, sql: Sql, story: Story, size: number, forMs: number) {
  let last = 0;
  const numbers = (count: number) => Array.from({ length: count }, () => ({ n: ++last }));
  const machine = await insist(() => weir.machines.start('tally', {}, { idempotencyKey: 1 }));
  const startedAt = now();

  while (story.jobs.length < size) {
    for (const [name, count] of Object.entries(mix)) {
      const inputs = numbers(count);
      // A call with no keys is not repeated: if its reply is lost, its jobs are nobody's promise.
      const enqueued =
        name === 'quick'
          ? await weir.enqueueMany(quick, inputs).catch(() => [])
          : await insist(() =>
              weir.enqueueMany(name, inputs, {
                idempotencyKey: (input) => (input as { n: number }).n,
                delay: name === 'flaky' ? 50 : 0,
              }),
            );
      for (const [index, { id }] of enqueued.entries()) story.jobs.push({ id, name, n: inputs[index]!.n });
    }

    const doomed = ++last;
    story.rolledBack.push(doomed);
    await sql
      .begin((tx) =>
        weir.enqueue(quick, { n: doomed }, { tx }).then(() => Promise.reject(new Error('Rolled back.'))),
      )
      .catch(() => {});

    for (const { n } of numbers(2)) {
      const limits = [{ value: 8 + (n % 20), sentAt: now() }];
      const { id } = await insist(() =>
        weir.workflows.start('agent', { n }, { idempotencyKey: n, maxCostUnits: limits[0]!.value }),
      );
      story.runs.push({ id, n, limits });
    }
    const [members, n] = [numbers(20), ++last];
    const batch = await insist(() =>
      weir.enqueueBatch(quick, members, { idempotencyKey: n, onFinish: 'batch-done' }),
    );
    story.batches.push({ id: batch.id, n });
    await weir.machines.send(machine.id, 'add', n).then(
      () => story.events.push(n),
      () => {},
    );

    await sleep(Math.max(0, startedAt + (forMs * story.jobs.length) / size - now()));
  }
  await insist(() => weir.machines.send(machine.id, 'close')).catch((error) => {
    // The reply to an earlier try was lost.
    if (error.code !== 'conflict') throw error;
  });
}

/** Gives held runs a little more, as an operator would. */
export async function raiseHeld(weir: Client, story: Story, by: number) {
  const held = new Set(
    (await weir.workflows.list({ name: 'agent', status: 'over_budget', limit: 1000 })).items.map(
      ({ id }) => id,
    ),
  );
  for (const { id, limits } of story.runs.filter((run) => held.has(run.id))) {
    const value = limits.at(-1)!.value + by;
    limits.push({ value, sentAt: now() });
    await weir.workflows.resume(id, { maxCostUnits: value });
  }
}

/** Edits limits, pauses groups and raises held runs until `signal` aborts. */
export async function operate(weir: Client, story: Story, dice: Dice, signal: AbortSignal) {
  while (!signal.aborted) {
    const tenant = `tenant:${dice.between(0, 6)}`;
    const [scope, name, limit, value] = dice.pick([
      ['queues', 'providers', 'costBudget', dice.between(15, 60)],
      ['queues', 'default', 'concurrencyLimit', dice.between(8, 40)],
      ['groups', tenant, 'costBudget', dice.between(4, 10)],
      ['groups', tenant, 'concurrencyLimit', dice.between(1, 4)],
      ['groups', 'agents', 'costBudget', dice.between(6, 30)],
    ] as const);
    const edit: Edit = { gate: `${scope} ${name}`, limit, value, sentAt: now() };
    story.edits.push(edit);
    try {
      await weir[scope].update(name, { [limit]: value });
      edit.doneAt = now();
      await weir.groups.pause(`user:${dice.between(0, 39)}`, { until: 500 });
      await raiseHeld(weir, story, 6);
    } catch {
      // The database is away.
    }
    await sleep(dice.between(300, 900));
  }
}
