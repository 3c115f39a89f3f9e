import { optionsObject, validate } from '../config/validate.ts';
import { readEnqueued } from '../jobs/enqueue-statement.ts';
import type { RunDefinition } from '../runs/definition.ts';
import { requireSent, sendStatement } from '../runs/send.ts';
import { encodeStart, prepareStart, type StartRow, startWrite } from '../runs/start.ts';
import type { RunKind, RunLimits } from '../runs/types.ts';
import { traceSend } from '../telemetry/spans.ts';
import { type Call, fieldsOf, nullIfMissing, type Paging, paged } from './call.ts';
import type { RunControls, SendOptions, StartOptions } from './run-types.ts';
import { checkOptions, type Writer } from './writer.ts';

/** Sees a run before it is stored, and gives back the one to store. If it throws, none is. */
export type StartSponsor = (row: StartRow) => Promise<StartRow>;

const noOtherOptions = optionsObject({});

/** A client's `workflows` and `machines`. Starting and sending join transactions, as enqueueing does. */
export function createRunControls(
  call: Call,
  writer: Writer,
  maxInputBytes: number,
  sponsor?: StartSponsor,
): RunControls {
  function controlsOf(kind: RunKind) {
    return {
      start: (target: RunDefinition | string, input?: unknown, options?: StartOptions) =>
        traceSend(target, async () => {
          const { tx, ...settings } = checkOptions(options);
          const [answer] = await writer.writeAll(tx, startWrite, async () => {
            const row = await prepareStart(kind, target, input, settings, maxInputBytes);
            return [encodeStart(sponsor ? await sponsor(row) : row)];
          });
          return readEnqueued(answer as string);
        }),
      get: (id: string) => nullIfMissing(call, `${kind}s.get`, id),
      list: async (filter?: Paging) => call(`${kind}s.list`, paged(filter)),
      transitions: async (id: string, options?: Paging) =>
        call(`${kind}s.transitions`, { ...paged(options), id }),
      pause: (id: string) => call(`${kind}s.pause`, { id }),
      resume: async (id: string, limits?: RunLimits) => call(`${kind}s.resume`, { ...fieldsOf(limits), id }),
      retry: (id: string) => call(`${kind}s.retry`, { id }),
      cancel: (id: string) => call(`${kind}s.cancel`, { id }),
    };
  }

  const sender =
    (kind: RunKind) => async (id: string, name: string, payload?: unknown, options?: SendOptions) => {
      const { tx, ...others } = checkOptions(options);
      validate(noOtherOptions, others, 'Besides tx, a send');
      const sending = { kind, id, name, payload };
      requireSent(sending, await writer.write(tx, () => sendStatement(sending, maxInputBytes)));
    };

  return {
    workflows: { ...controlsOf('workflow'), signal: sender('workflow') },
    machines: { ...controlsOf('machine'), send: sender('machine') },
  } as RunControls;
}
