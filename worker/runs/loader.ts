import type { Sql } from '../../lib/db/connect.ts';
import type { Snapshot } from '../../lib/runs/snapshot.ts';

/** How much of a run to load: only where it is, that and its state, or all that and its inbox. */
export type Depth = 'place' | 'state' | 'inbox';

interface Request {
  id: string;
  depth: Depth;
  resolve(run: Snapshot | undefined): void;
  reject(error: unknown): void;
}

/** Loads a run, or nothing if it has been pruned. The answer is from after the call, and must not be changed. */
export type LoadRun = (id: string, depth: Depth) => Promise<Snapshot | undefined>;

/** Shares one query among the jobs that start together. */
export function createLoader(sql: Sql): LoadRun {
  let waiting: Request[] = [];

  async function flush(): Promise<void> {
    const requests = waiting;
    waiting = [];
    const idsAt = (...depths: Depth[]) =>
      new Set(requests.filter(({ depth }) => depths.includes(depth)).map(({ id }) => id));
    const list = (ids: Iterable<string>) => `{${[...ids].join()}}`;
    const all = idsAt('place', 'state', 'inbox');
    const stateful = idsAt('state', 'inbox');
    try {
      const [row] = await sql<{ runs: Snapshot[] | null }[]>`
        select weir.load_runs(
          ${list(all)}::text::bigint[], ${list([...all].filter((id) => !stateful.has(id)))}::text::bigint[],
          ${list(idsAt('inbox'))}::text::bigint[]
        ) as runs`;
      const runs = new Map(row?.runs?.map((run) => [run.id, run]));
      for (const { id, resolve } of requests) resolve(runs.get(id));
    } catch (error) {
      for (const { reject } of requests) reject(error);
    }
  }

  return (id, depth) =>
    new Promise((resolve, reject) => {
      if (waiting.push({ id, depth, resolve, reject }) === 1) setImmediate(flush);
    });
}
