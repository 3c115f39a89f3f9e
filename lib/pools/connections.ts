import { isPooled, type Sql } from '../db/connect.ts';
import { onlyRow } from '../operations/snapshot.ts';

/** The most connections that each part opens. A supervisor has one more for leases, and one to listen. */
export const connectionsFor = { exchanges: 2, handlers: 2, supervision: 3 };

export const connectionsPerWorker = connectionsFor.exchanges + connectionsFor.handlers;
export const connectionsPerSupervisor = connectionsFor.supervision + 2;

/** Pools leave the rest of the connections for the application's peaks, the dashboard and deploys. */
export const connectionShare = 0.8;

/** Sets connections aside for up to `wanted` more workers, and says for how many. A pooler has its own limit. */
export async function reserveConnections(
  sql: Sql,
  poolHostId: string,
  workers: number,
  wanted: number,
): Promise<number> {
  if (await isPooled(sql)) return wanted;
  const rows = await sql<{ granted: number }[]>`
    select weir.reserve_connections(${poolHostId}, ${workers}, ${wanted}, ${connectionsPerWorker},
      ${connectionsPerSupervisor}, ${connectionShare}) as granted`;
  return onlyRow(rows).granted;
}
