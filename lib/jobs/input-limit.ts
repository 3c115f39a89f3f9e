import type { Queryable } from '../db/connect.ts';
import { defaultMaxBytes } from './json.ts';

/** The most bytes that an input may have, as the workers have stored it. */
export async function readInputLimit(sql: Queryable): Promise<number> {
  const [release] = await sql<{ maxBytes: number | null }[]>`
    select (settings ->> 'maxInputBytes')::int as max_bytes from weir.releases where current`;
  return release?.maxBytes ?? defaultMaxBytes;
}
