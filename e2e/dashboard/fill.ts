import { expect } from '@playwright/test';
import { tokenOperations } from '../../lib/auth/tokens.ts';
import { perform } from '../../lib/operations/operation.ts';
import type { Stack } from './stack.ts';

const longName = 'W'.repeat(200);

/** Puts something on every screen, with the longest names allowed, and gives the addresses of the fullest. */
export async function fill({ weir, sql, reaches }: Stack): Promise<Record<string, string>> {
  const options = { queue: longName, concurrencyGroup: longName, tags: [longName] };
  const { id } = await weir.enqueue('sync-invoice', { label: 'finish', [longName]: [longName] }, options);
  const [run, machine] = await Promise.all([
    weir.workflows.start('research-run', { topic: longName }),
    weir.machines.start('order', {}),
    weir.enqueueBatch('sync-stock', [{ label: 'finish' }], { name: longName }),
  ]);
  await reaches(id, 'failed');
  await weir.groups.update(longName, { costBudget: 2, note: longName });
  await weir.enqueue('work', {}, { ...options, costUnits: 3 });
  await weir.enqueue('render-film', {}, { queue: longName });
  await sql`delete from weir.api_tokens where name = ${longName}`;
  await perform(
    tokenOperations.create,
    { sql, actor: { name: longName, role: 'admin' } },
    { name: longName, role: 'viewer' },
  );
  await expect.poll(async () => (await weir.workflows.get(run.id))?.status).not.toBe('running');
  await expect.poll(async () => (await weir.machines.get(machine.id))?.state).toBeTruthy();
  return {
    '/queues/[name]': `/queues/${longName}`,
    '/groups/[name]': `/groups/${longName}`,
    '/jobs': '/jobs?state=failed',
    '/jobs/[id]': `/jobs/${id}`,
  };
}
