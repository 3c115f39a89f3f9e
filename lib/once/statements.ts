import type { BulkWrite } from '../db/statement.ts';

/** One call of `ctx.once`. */
export interface OnceCall {
  name: string;
  key: string;
  token: string;
  workerId: number;
  jobId: number;
  atMostOnce: boolean;
}

/** How its function ended. The result is JSON. */
export type Ending = { outcome: 'done'; result?: string } | { outcome: 'unknown' | 'undone' };

/** What `weir.take_once` decided. `lost` says that the worker no longer holds the job. */
export type Taking =
  | { verdict: 'run' | 'busy' | 'lost' }
  | { verdict: 'done'; result: string | undefined }
  | { verdict: 'unknown'; jobId: string };

/** Reads an answer of `weir.take_once`. */
export function readTaking(answer: string): Taking {
  const [verdict, detail = ''] = answer.split(':') as [Taking['verdict'], string?];
  if (verdict === 'done') return { verdict, result: Buffer.from(detail, 'base64').toString() || undefined };
  return verdict === 'unknown' ? { verdict, jobId: detail } : { verdict };
}

function forEachCall(sqlFunction: string): BulkWrite<string> {
  const text = `select array_to_string(array(select weir.${sqlFunction}(call) from json_array_elements($1::text::json) call), ',')`;
  return {
    statement: (calls) => ({ text, values: [`[${calls.join()}]`] }),
    charactersOf: (call) => call.length,
  };
}

/** Each takes calls as JSON. In a transaction, waiting for another's lets Postgres see a deadlock. */
export const onceWrites = {
  takeInTransaction: forEachCall('take_once'),
  take: forEachCall('try_once'),
  end: forEachCall('end_once'),
};

/** Frees the unique keys of jobs that are about to start, given their ids. */
export const uniqueKeyRelease: BulkWrite<number> = {
  statement: (ids) => ({
    text: "select weir.free_unique_keys($1::text::bigint[])::text || repeat(',', $2::text::int)",
    values: [`{${ids.join()}}`, String(ids.length - 1)],
  }),
  charactersOf: () => 20,
  mayWait: () => true,
};
