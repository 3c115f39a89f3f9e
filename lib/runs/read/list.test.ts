import { expect, test } from 'vitest';
import { setUpOperations } from '../../../e2e/support/operations.ts';
import { inSnapshot } from '../../operations/snapshot.ts';
import { listRuns } from './list.ts';

test('a page reads few rows, however many runs have other statuses', async () => {
  const { sql } = await setUpOperations();
  await sql`
    insert into weir.runs (id, root_id, created_at, updated_at, finished_at, state_bytes, kind, name, phase, state)
    select id, id, now(), now(), now(), 2, 'workflow', 'report', case id when 1 then 'failed' else 'completed' end, '{}'
    from generate_series(1, 20000) id`;
  await sql`analyze weir.runs`;

  for (const [filter, before, first] of [
    [{}, undefined, '20000'],
    [{ status: 'failed' }, undefined, '1'],
    [{ name: 'report' }, '100', '99'],
  ]) {
    await inSnapshot(sql, async (tx) => {
      const rowsRead = async () => {
        const [{ rows }] = await tx`
          select sum(pg_stat_get_xact_tuples_returned(oid))::integer as rows from pg_class
          where relnamespace = 'weir'::regnamespace and relname like 'runs%'`;
        return rows;
      };
      const earlier = await rowsRead();
      expect((await listRuns(tx, 'workflow', filter, before, 50)).items[0].id).toBe(first);
      expect((await rowsRead()) - earlier).toBeLessThan(500);
    });
  }
});
