import type { BulkWrite } from '../db/statement.ts';
import { type EncodedJob, readSpec } from './enqueue-encode.ts';

/** What an enqueue resolves with. */
export interface Enqueued {
  id: string;
  /** Whether this call made the job. If not, one with the same key was there already. */
  created: boolean;
}

/** The specs, each job's spec number, and the inputs. */
export type InsertValues = [specs: string, specNumbers: string, inputs: string];

/** The arguments of `weir.store_jobs`. A spec that jobs share is sent once. */
export function insertValues(jobs: EncodedJob[]): InsertValues {
  const specs = new Map<string, number>();
  const numbers = jobs.map(({ spec }) => specs.get(spec) ?? specs.set(spec, specs.size + 1).size);
  const inputs = jobs.map((job) => job.input);
  return [`[${[...specs.keys()].join()}]`, `{${numbers.join()}}`, `[${inputs.join()}]`];
}

/** How jobs are stored. `readEnqueued` reads each answer. */
export const jobWrite: BulkWrite<EncodedJob> = {
  statement: (jobs) => ({
    text: "select array_to_string(weir.store_jobs($1::text::json, $2::text::int[], $3::text::json), ',')",
    values: insertValues(jobs),
  }),
  charactersOf: (job) => job.spec.length + job.input.length,
  mayWait: (job) => job.keyed === true,
  prelude(jobs) {
    const keyed = jobs.filter((job) => job.keyed).map(readSpec);
    const keys = keyed.map(({ name, idempotencyKey, uniqueKey }) => ({ name, idempotencyKey, uniqueKey }));
    const text = 'select weir.reserve_keys($1::text::json)::text';
    return keys.length > 0 ? [{ text, values: [JSON.stringify(keys)] }] : [];
  },
};

/** The id of a job that was there already comes back negated. */
export function readEnqueued(answer: string): Enqueued {
  return answer[0] === '-' ? { id: answer.slice(1), created: false } : { id: answer, created: true };
}
