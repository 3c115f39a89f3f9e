import type { Queryable } from '../db/connect.ts';
import { runOn } from '../db/statement.ts';
import { createEncoder, type JobSettings } from './enqueue-encode.ts';
import { type Enqueued, jobWrite, readEnqueued } from './enqueue-statement.ts';
import { readInputLimit } from './input-limit.ts';

export type { Enqueued };

/**
 * Enqueues a job for a caller that has no config.
 * The options are checked here; a worker that knows the job checks its input and fills in its hints.
 */
export async function enqueueByName(
  sql: Queryable,
  name: string,
  input: unknown,
  options: JobSettings | Record<string, unknown> = {},
): Promise<Enqueued> {
  const encode = createEncoder(name, options, await readInputLimit(sql));
  return readEnqueued(await runOn(sql)(jobWrite.statement([await encode(input)])));
}
