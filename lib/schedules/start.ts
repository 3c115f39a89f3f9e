import { setTimeout as sleep } from 'node:timers/promises';
import type { TransactionSql } from 'postgres';
import type { Client } from '../client/types.ts';
import type { AnyJob } from '../jobs/define.ts';
import { roughly } from '../operations/wording.ts';
import type { AnyWorkflow } from '../workflows/types.ts';
import type { Schedule } from './config.ts';

/** How long an input function may take. */
export const inputTimeoutMs = 10_000;

/** A schedule's input for one run. */
export async function inputFor({ input }: Schedule, scheduledFor: Date): Promise<unknown> {
  if (typeof input !== 'function') return input;
  const answered = new AbortController();
  const late = async () => {
    await sleep(inputTimeoutMs, undefined, { signal: answered.signal, ref: false });
    throw new Error(`The input function did not return within ${roughly(inputTimeoutMs)}.`);
  };
  try {
    return await Promise.race([input({ scheduledFor: new Date(scheduledFor) }), late()]);
  } finally {
    answered.abort();
  }
}

/** Enqueues a schedule's job or starts its workflow, as an application would. */
export async function startTarget(
  weir: Client,
  { kind, definition }: Schedule,
  input: unknown,
  tx: TransactionSql,
): Promise<{ jobId?: string; runId?: string }> {
  if (kind === 'job') return { jobId: (await weir.enqueue(definition as AnyJob, input, { tx })).id };
  return { runId: (await weir.workflows.start(definition as AnyWorkflow, input, { tx })).id };
}
