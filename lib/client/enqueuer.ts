import type { AnyJob } from '../jobs/define.ts';
import { createEncoder, type EncodedJob, encodeAll } from '../jobs/enqueue-encode.ts';
import { type Enqueued, jobWrite, readEnqueued } from '../jobs/enqueue-statement.ts';
import type { EnqueueOptions } from './types.ts';
import { checkOptions, type Prepare, type Writer } from './writer.ts';

/** Sees a call's jobs before they are stored, and gives back the ones to store. If it throws, none is. */
export type Sponsor = (jobs: EncodedJob[]) => Promise<EncodedJob[]>;

/** The calls that add jobs. Making one is cheap, and all that have one writer share its statements. */
export function createEnqueuer(writer: Writer, maxInputBytes: number, sponsor?: Sponsor) {
  const sponsored = (encode: Prepare<EncodedJob[]>): Prepare<EncodedJob[]> =>
    sponsor ? async () => sponsor(await encode()) : encode;

  return {
    async enqueue(job: AnyJob | string, input?: unknown, options?: EnqueueOptions): Promise<Enqueued> {
      const { tx, ...settings } = checkOptions(options);
      const encode = () => {
        const encoded = createEncoder(job, settings, maxInputBytes)(input);
        return encoded instanceof Promise ? Promise.all([encoded]) : [encoded];
      };
      const [answer] = await writer.writeAll(tx, jobWrite, sponsored(encode));
      return readEnqueued(answer as string);
    },

    async enqueueMany(job: AnyJob | string, inputs: readonly unknown[], options?: EnqueueOptions) {
      const { tx, ...settings } = checkOptions(options);
      const encode = () => encodeAll(createEncoder(job, settings, maxInputBytes), inputs);
      return (await writer.writeAll(tx, jobWrite, sponsored(encode))).map(readEnqueued);
    },
  };
}
