import { z } from 'zod';
import { recordChange } from '../audit/record.ts';
import { optionsObject } from '../config/validate.ts';
import { runOn } from '../db/statement.ts';
import { readEnqueued } from '../jobs/enqueue-statement.ts';
import { nameSchema } from '../jobs/hints.ts';
import { readInputLimit } from '../jobs/input-limit.ts';
import { defineOperation, type OperationContext } from '../operations/operation.ts';
import { runControls } from './controls.ts';
import { runReaders } from './read/operations.ts';
import { runId } from './read/summary.ts';
import { requireSent, type Sending, sendStatement } from './send.ts';
import { encodeStart, prepareStart, type StartSettings, startFields, startWrite } from './start.ts';
import type { RunKind, Started } from './types.ts';

const anyJson = z.unknown().optional();

async function start(
  context: OperationContext,
  kind: RunKind,
  name: string,
  input: unknown,
  settings: StartSettings,
): Promise<Started> {
  const row = await prepareStart(kind, name, input, settings, await readInputLimit(context.sql));
  return context.sql.begin(async (tx) => {
    const started = readEnqueued(await runOn(tx)(startWrite.statement([encodeStart(row)])));
    const summary = `${name} ${started.id} started`;
    if (started.created)
      await recordChange(tx, context, { kind, target: started.id, summary, before: null, after: { name } });
    return started;
  });
}

async function send(context: OperationContext, sending: Sending): Promise<{ id: string }> {
  const { kind, id, name } = sending;
  const statement = sendStatement(sending, await readInputLimit(context.sql));
  await context.sql.begin(async (tx) => {
    requireSent(sending, await runOn(tx)(statement));
    await recordChange(tx, context, {
      kind,
      target: id,
      summary: `"${name}" sent to run ${id}`,
      before: null,
      after: { name },
    });
  });
  return { id };
}

/** Everything that can be done with workflow runs. */
export const workflowOperations = {
  ...runReaders('workflow'),
  ...runControls('workflow'),
  start: defineOperation({
    name: 'workflows.start',
    role: 'operator',
    input: optionsObject({ name: nameSchema, input: anyJson, ...startFields }),
    run: (context, { name, input, ...settings }) => start(context, 'workflow', name, input, settings),
  }),
  signal: defineOperation({
    name: 'workflows.signal',
    role: 'operator',
    input: optionsObject({ id: runId, name: nameSchema, payload: anyJson }),
    run: (context, { id, name, payload }) => send(context, { kind: 'workflow', id, name, payload }),
  }),
};

/** Everything that can be done with machines. */
export const machineOperations = {
  ...runReaders('machine'),
  ...runControls('machine'),
  start: defineOperation({
    name: 'machines.start',
    role: 'operator',
    input: optionsObject({ name: nameSchema, data: anyJson, ...startFields }),
    run: (context, { name, data, ...settings }) => start(context, 'machine', name, data, settings),
  }),
  send: defineOperation({
    name: 'machines.send',
    role: 'operator',
    input: optionsObject({ id: runId, event: nameSchema, payload: anyJson }),
    run: (context, { id, event, payload }) => send(context, { kind: 'machine', id, name: event, payload }),
  }),
};
