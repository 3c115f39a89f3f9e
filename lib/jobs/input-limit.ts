import type { Queryable } from '../db/connect.ts';
import { defaultMaxBytes, type JsonLimits } from './json.ts';

/** The limit on an input or a result that the workers have stored, for callers that have no config. */
export async function readJsonLimits(sql: Queryable, what: JsonLimits['what']): Promise<JsonLimits> {
  const setting = what === 'input' ? 'maxInputBytes' : 'maxResultBytes';
  const [release] = await sql<{ maxBytes: number | null }[]>`
    select (settings ->> ${setting}::text)::int as max_bytes from weir.releases where current`;
  return { what, maxBytes: release?.maxBytes ?? defaultMaxBytes };
}

/** The most bytes that an input may have. */
export async function readInputLimit(sql: Queryable): Promise<number> {
  return (await readJsonLimits(sql, 'input')).maxBytes;
}
