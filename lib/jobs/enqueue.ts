import type { Queryable } from '../db/connect.ts';
import { runOn } from '../db/statement.ts';
import { createEncoder, type JobSettings } from './enqueue-encode.ts';
import { type Enqueued, jobWrite, readEnqueued } from './enqueue-statement.ts';
import { defaultMaxBytes } from './json.ts';

export type { Enqueued };

/** The input limit that the workers have stored, for callers that have no config. */
export async function storedInputLimit(sql: Queryable): Promise<number> {
  const [release] = await sql<{ maxBytes: number | null }[]>`
    select (settings ->> 'maxInputBytes')::int as max_bytes from weir.releases where current`;
  return release?.maxBytes ?? defaultMaxBytes;
}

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
  const encode = createEncoder(name, options, await storedInputLimit(sql));
  return readEnqueued(await runOn(sql)(jobWrite.statement([await encode(input)])));
}
