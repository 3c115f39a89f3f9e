import { readHolders } from '../../database/holders.ts';
import { readTasks } from '../../database/tasks.ts';
import type { Queryable } from '../../db/connect.ts';
import { onlyRow } from '../../operations/snapshot.ts';
import type { Sighting } from '../sighting.ts';
import type { Thresholds } from '../thresholds.ts';
import type { FindingOf } from '../types.ts';

const mostHolders = 5;

/** The stalled maintenance tasks, as one finding: when the workers die, all stall at once. */
export async function findStalledTasks(
  sql: Queryable,
  thresholds: Thresholds,
): Promise<FindingOf<'stalled_task'>[]> {
  const stalled = (await readTasks(sql, thresholds.of('stalled_task'))).filter(
    ({ state }) => state === 'stalled',
  );
  if (stalled.length === 0) return [];
  const { workers } = onlyRow(
    await sql<{ workers: number }[]>`select count(*)::int as workers from weir.live_workers`,
  );
  const failing = stalled.find(({ failedAt, succeededAt }) => failedAt && +failedAt > +(succeededAt ?? 0));
  return [
    {
      kind: 'stalled_task',
      tasks: stalled.map(({ name }) => name),
      overdueMs: Math.max(...stalled.map(({ overdueMs }) => overdueMs)),
      error: failing?.error ?? null,
      workers,
    },
  ];
}

/** The oldest transactions. Their queries stay out of alerts, since they may hold anyone's data. */
export async function findTransactions(sql: Queryable): Promise<Sighting[]> {
  return (await readHolders(sql, mostHolders)).map(({ query: _, ...holder }) => ({
    finding: { kind: 'old_transaction', holder },
    measure: holder.ageMs ?? undefined,
  }));
}
