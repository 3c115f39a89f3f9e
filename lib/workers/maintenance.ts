import { type Sql, underAdmissionLock } from '../db/connect.ts';

/** Puts back the jobs of one worker whose lease has run out. */
export async function rescueWorker(sql: Sql): Promise<boolean> {
  const [row] = await underAdmissionLock(
    sql,
    sql<{ rescued: boolean }[]>`select weir.rescue_worker() as rescued`,
  );
  return row?.rescued === true;
}
