import { connect } from '../../lib/db/connect.ts';
import { databaseFailure } from '../../lib/db/failures.ts';
import { resolveDatabaseUrl } from '../../lib/db/url.ts';
import { readJsonLimits } from '../../lib/jobs/input-limit.ts';
import { describeLimit, mostTextBytes, refuseFarPastLimits } from '../../lib/jobs/input-text.ts';
import { type JsonLimits, largestPayload } from '../../lib/jobs/json.ts';
import { readStdin } from './read-stdin.ts';

/** What a JSON argument holds. */
export type Holding = 'input' | 'inputs' | 'result';

/** All or nothing means all in memory, where the parsed inputs take several times their text. */
export const largestList = 256 * 1024 * 1024;

/** The limit that the workers have stored. */
export async function fetchLimits(what: JsonLimits['what']): Promise<JsonLimits> {
  const sql = connect(resolveDatabaseUrl(), { maxConnections: 1 });
  try {
    return await readJsonLimits(sql, what);
  } catch (error) {
    if (!databaseFailure(error)) throw error;
    // The operation that follows reports an outage, with its exit code.
    return { what, maxBytes: largestPayload };
  } finally {
    await sql.end({ timeout: 5 });
  }
}

/** The JSON text on standard input, unless it is far past a limit. */
export async function readPipedJson(holding: Holding): Promise<string> {
  const limits = await fetchLimits(holding === 'result' ? 'result' : 'input');
  const isList = holding === 'inputs';
  const text = await (isList
    ? readStdin(largestList, 'Split it into parts.')
    : readStdin(mostTextBytes(limits), describeLimit(limits)));
  refuseFarPastLimits(text, limits, isList ? 1 : 0);
  return text;
}
