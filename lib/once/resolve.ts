import { z } from 'zod';
import { recordChange } from '../audit/record.ts';
import { optionsObject, show } from '../config/validate.ts';
import { WeirError } from '../errors.ts';
import { readJsonLimits } from '../jobs/input-limit.ts';
import { encodeJson } from '../jobs/json.ts';
import { keySchema } from '../jobs/keys.ts';
import { noSuchJob } from '../jobs/summary.ts';
import { jobId } from '../operations/fields.ts';
import { defineOperation } from '../operations/operation.ts';
import { unknownOutcomes } from './read.ts';

/** Says how an at-most-once call ended. If it happened, the job's retry skips it; if not, the retry makes it. */
export const resolveOutcome = defineOperation({
  name: 'jobs.resolve',
  role: 'operator',
  input: optionsObject({
    id: jobId,
    key: keySchema.optional(),
    happened: z.boolean('must be true or false'),
    result: z.unknown().optional(),
  }).refine(({ happened, result }) => happened || result === undefined, {
    path: ['result'],
    error: 'is only for a call that happened',
  }),
  run: (context, { id, key: given, happened, result }): Promise<{ key: string; happened: boolean }> =>
    context.sql.begin(async (tx) => {
      const stored = result === undefined ? null : encodeJson(result, await readJsonLimits(tx, 'result'));
      const [job] = await tx<{ name: string }[]>`select name from weir.jobs where id = ${id}`;
      if (!job) throw noSuchJob(id);
      const keys = (await unknownOutcomes(tx, id)).map((outcome) => outcome.key);
      if (given === undefined && keys.length > 1) {
        throw new WeirError(
          'invalid',
          `Job ${id} has several unknown outcomes. Give the key of one: ${show(keys)}.`,
        );
      }

      const key = given ?? keys[0] ?? '';
      const [call] = await tx<{ hash: string }[]>`
        select hash from weir.unknown_outcomes where hash = weir.key_hash(${job.name}, ${key}) for update`;
      if (!call) {
        const which = given === undefined ? '' : ` under the key ${show(given)}`;
        throw new WeirError(
          'conflict',
          `Job ${id} has no unknown outcome${which}. Someone may have resolved it.`,
        );
      }
      await (happened
        ? tx`
          update weir.once_keys set state = 'done', changed_at = now(), result = ${stored}::text::json,
            name = null, key = null, stopped_job_ids = null
          where hash = ${call.hash}`
        : tx`delete from weir.once_keys where hash = ${call.hash}`);
      await recordChange(tx, context, {
        kind: 'job',
        target: id,
        summary: `${job.name} ${id}: ${show(key)} ${happened ? 'happened' : 'did not happen'}`,
        before: { key, happened: null },
        after: { key, happened },
      });
      return { key, happened };
    }),
});
