import { isUtf8 } from 'node:buffer';
import { createReadStream, statSync } from 'node:fs';
import bytes from 'bytes';
import { WeirError } from '../../lib/errors.ts';
import type { Enqueued } from '../../lib/jobs/enqueue.ts';
import { parseInput } from '../../lib/jobs/hints.ts';
import { envelopeBytes, readAtMost } from '../../lib/jobs/input-text.ts';
import { submitJobs } from '../../lib/jobs/submit-many.ts';
import { counted, figure } from '../../lib/operations/wording.ts';
import { findConfig, findDefaultConfig, loadConfig } from '../load-config.ts';
import { operate } from './operate.ts';
import { fetchLimits, largestList } from './piped-json.ts';
import { type NumberedInput, refuseLine, splitInputs } from './split-inputs.ts';

async function readText(path: string, source: string): Promise<string> {
  const refuse = (problem: string) =>
    new WeirError('invalid', `Nothing was enqueued, because ${source} ${problem}`);
  if (path !== '-' && (statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? true)) {
    throw refuse('is not a file.');
  }
  const content = await readAtMost(path === '-' ? process.stdin : createReadStream(path), largestList);
  if (!content) throw refuse(`is over the limit of ${bytes(largestList)}. Split it into parts.`);
  // UTF-16 without a mark is valid UTF-8, with a NUL for every other byte.
  if (!isUtf8(content) || content.includes(0)) throw refuse('is not UTF-8. Save or convert it as UTF-8.');
  const text = new TextDecoder().decode(content);
  // An export that failed must not look like one that found nothing.
  if (text.trim() === '') throw refuse('is empty. If there are no inputs, write [].');
  return text;
}

/** Without this, an input that its schema refuses would be enqueued with the rest, and fail in a worker. */
async function checkSchema(
  name: string,
  source: string,
  inputs: NumberedInput[],
  config: string | false | undefined,
): Promise<void> {
  const path = config === false ? undefined : config ? findConfig(config) : findDefaultConfig();
  if (path === undefined) return;
  const job = (await loadConfig(path)).jobs.find((defined) => defined.name === name);
  if (!job) {
    const message = `${path} defines no job "${name}". Check the name, or add --no-config to enqueue it unchecked.`;
    throw new WeirError('invalid', message);
  }
  for (const { line, value } of job.input ? inputs : []) {
    try {
      await parseInput(job, structuredClone(value));
    } catch (error) {
      throw refuseLine(source, line, (error as Error).message);
    }
  }
}

function summarise(jobs: Enqueued[]): string {
  const known = jobs.filter((job) => !job.created).length;
  const skipped = known > 0 ? ` ${figure(known)} ${known === 1 ? 'was' : 'were'} already there.` : '';
  return `Enqueued ${counted(jobs.length - known, 'job')}.${skipped}`;
}

/** Enqueues a job for each input in a file, or in standard input if it is `-`, all or none. */
export async function enqueueFile(
  name: string,
  path: string,
  config: string | false | undefined,
  fields: Record<string, unknown>,
): Promise<void> {
  const source = path === '-' ? 'standard input' : path;
  const text = await readText(path, source);
  const inputs = splitInputs(
    source,
    text,
    text.length > envelopeBytes ? await fetchLimits('input') : undefined,
  );
  await checkSchema(name, source, inputs, config);

  const nameTheLine = (error: unknown): never => {
    const index = error instanceof WeirError && /^[^:]* inputs\[(\d+)\]: /.exec(error.message)?.[1];
    const input = index ? inputs[Number(index)] : undefined;
    throw input ? refuseLine(source, input.line, ((error as Error).cause as Error).message) : error;
  };
  await operate(
    { ...submitJobs, run: (context, input) => submitJobs.run(context, input).catch(nameTheLine) },
    { ...fields, name, inputs: inputs.map((input) => input.value) },
    summarise,
  );
}
