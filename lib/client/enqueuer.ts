import { encodeBatch, storeBatch, withSponsoredJobs } from '../batches/enqueue.ts';
import type { AnyJob } from '../jobs/define.ts';
import { createEncoder, type EncodedJob, encodeAll, requireKeyFunctions } from '../jobs/enqueue-encode.ts';
import { type Enqueued, jobWrite, readEnqueued } from '../jobs/enqueue-statement.ts';
import { traceSend } from '../telemetry/spans.ts';
import type { BatchOptions, EnqueueOptions } from './types.ts';
import { checkOptions, type GivenTransaction, type Prepare, type Writer } from './writer.ts';

/** Sees a call's jobs before they are stored, and gives back the ones to store. If it throws, none is. */
export type Sponsor = (jobs: EncodedJob[]) => Promise<EncodedJob[]>;

/** The calls that add jobs. Making one is cheap, and all that have one writer share its statements. */
export function createEnqueuer(writer: Writer, maxInputBytes: number, sponsor?: Sponsor) {
  function store(job: AnyJob | string, tx: GivenTransaction, encode: Prepare<EncodedJob[]>) {
    const prepare = sponsor ? async () => sponsor(await encode()) : encode;
    return traceSend(job, () => writer.writeAll(tx, jobWrite, prepare));
  }

  return {
    async enqueue(job: AnyJob | string, input?: unknown, options?: EnqueueOptions): Promise<Enqueued> {
      const { tx, ...settings } = checkOptions(options);
      const [answer] = await store(job, tx, () => {
        const encoded = createEncoder(job, settings, maxInputBytes)(input);
        return encoded instanceof Promise ? Promise.all([encoded]) : [encoded];
      });
      return readEnqueued(answer as string);
    },

    async enqueueMany(job: AnyJob | string, inputs: readonly unknown[], options?: EnqueueOptions) {
      const { tx, ...settings } = checkOptions(options);
      requireKeyFunctions(settings);
      const answers = await store(job, tx, () =>
        encodeAll(createEncoder(job, settings, maxInputBytes), inputs),
      );
      return answers.map(readEnqueued);
    },

    async enqueueBatch(job: AnyJob | string, inputs: readonly unknown[], options?: BatchOptions) {
      const { tx, ...settings } = checkOptions(options);
      const encode = () => encodeBatch(job, inputs, settings, maxInputBytes);
      const sponsored = async (payer: Sponsor) => {
        const batch = await encode();
        return withSponsoredJobs(batch, await payer(batch.jobs));
      };
      return traceSend(job, () =>
        writer.writeTogether(tx, sponsor ? () => sponsored(sponsor) : encode, storeBatch),
      );
    },
  };
}
