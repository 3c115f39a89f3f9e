import { type Sql, underAdmissionLock } from '../db/connect.ts';
import { onlyRow } from '../operations/snapshot.ts';

/** Takes a batch's cancel or retry one step on. Resolves with whether there is more to do. */
export async function sweepOn(sql: Sql, id: string): Promise<boolean> {
  const step = sql<{ more: boolean }[]>`select weir.sweep_batch(${id}) as more`;
  return onlyRow(await underAdmissionLock(sql, step)).more;
}

/**
 * Goes on with a cancel or retry whose caller may have gone, and deletes finished batches that are as old as
 * completed jobs get and have no member left. Resolves with whether more is left to do.
 */
export async function tendBatches(sql: Sql): Promise<boolean> {
  const step = 1000;
  const { swept, pruned } = onlyRow(
    await sql<{ swept: string | null; pruned: number }[]>`
      with pruned as (
        delete from weir.batches where id = any (array(
          select id from weir.batches batch
          where finished_at < now() - interval '1 millisecond'
              * (select (settings -> 'retention' -> 'completed')::float8 from weir.releases where current)
            and sweep is null and not exists (select from weir.batch_members where batch_id = batch.id offset 0)
          order by finished_at limit ${step} for update skip locked
        ))
        returning id
      )
      select (select min(id) from weir.batches where sweep is not null) as swept, count(*)::int as pruned from pruned`,
  );
  if (swept !== null) await sweepOn(sql, swept);
  return swept !== null || pruned === step;
}
