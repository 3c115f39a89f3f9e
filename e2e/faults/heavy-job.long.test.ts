import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { createApp } from '../support/scripted/app.ts';
import { now, peak, type Run } from '../support/scripted/trace.ts';

test.each(['queues', 'groups'] as const)(
  'a heavy job starts amid endless light ones, and steps aside when the budget is lowered below it (%s)',
  async (scope) => {
    const app = await createApp({
      jobs: { job: { queue: 'shared', concurrencyGroup: scope === 'groups' ? 'shared' : undefined } },
      [scope]: { shared: { costBudget: 100 } },
    });
    const controls = app.weir[scope];
    app.work(['--workers', '2', '--concurrency', '60']);
    await app.staffed(2);

    // Uneven runtimes keep the budget from ever emptying by chance.
    const lights = Array.from({ length: 200 }, (_, index) => `sleep ${300 + ((index * 37) % 600)}`);
    let streaming = true;
    const stream = (async () => {
      for (; streaming; await sleep(100)) {
        if ((await controls.get('shared')).waiting < 200)
          await app.weir.enqueueMany(app.definition('job'), lights);
      }
    })();
    onTestFinished(async () => {
      streaming = false;
      await stream;
    });
    const heavies: string[] = [];
    const cost = ({ id }: Run) => (heavies.includes(id) ? 90 : 1);
    const overtakers = (id: string) => app.runs().filter((run) => BigInt(run.id) > BigInt(id));
    await expect.poll(() => peak(app.runs())).toBe(100);

    const enqueuedAt = now();
    heavies.push(await app.enqueue('job', 'sleep 100', { costUnits: 90 }));
    const { startedAt } = await app.started(heavies[0]!);
    // The line ahead of it, five seconds before it reserves, and the longest light job, with room to spare.
    expect(startedAt - enqueuedAt).toBeLessThan(20_000);
    expect(overtakers(heavies[0]!).filter((run) => run.startedAt < startedAt).length).toBeGreaterThan(0);

    heavies.push(await app.enqueue('job', '', { costUnits: 90 }));
    await expect.poll(() => overtakers(heavies[1]!).length).toBeGreaterThan(0);
    await controls.update('shared', { costBudget: 50 });
    heavies.push(await app.enqueue('job', '', { costUnits: 90 }));
    await expect.poll(() => peak(overtakers(heavies[2]!)), { timeout: 40_000 }).toBeGreaterThanOrEqual(50);

    for (const id of heavies.slice(1)) {
      expect(await app.weir.jobs.explain(id)).toMatchObject({
        reason: 'exceeds_budget',
        blocker: { name: 'shared' },
      });
      expect(app.runs(id)).toEqual([]);
    }
    expect(peak(overtakers(heavies[2]!))).toBe(50);
    expect(peak(app.runs(), cost)).toBe(100);

    streaming = false;
    await stream;
    await controls.update('shared', { costBudget: 1000 });
    for (const id of heavies) await app.reaches(id, 'completed');
  },
  120_000,
);
