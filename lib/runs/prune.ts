import { type Sql, underAdmissionLock } from '../db/connect.ts';
import { onlyRow } from '../operations/snapshot.ts';

/** Deletes finished runs that are past their retention, and says whether more may be left. */
export async function pruneRuns(sql: Sql): Promise<boolean> {
  return onlyRow(
    await underAdmissionLock(sql, sql<{ more: boolean }[]>`select weir.prune_runs(1000) as more`),
  ).more;
}
