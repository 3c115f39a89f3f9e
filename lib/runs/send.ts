import { validate } from '../config/validate.ts';
import type { Statement } from '../db/statement.ts';
import { WeirError } from '../errors.ts';
import { nameSchema } from '../jobs/hints.ts';
import { encodeJson } from '../jobs/json.ts';
import { runId } from './read/summary.ts';
import type { RunKind } from './types.ts';

/** A signal for a workflow or an event for a machine, with the run that it is for. */
export interface Sending {
  kind: RunKind;
  id: string;
  name: string;
  payload: unknown;
}

const nouns = { workflow: 'signal', machine: 'event' };

/** Checks a message, and gives the statement that sends it. */
export function sendStatement({ kind, id, name, payload }: Sending, maxBytes: number): Statement {
  return {
    text: 'select weir.send_to_run($1::text, $2::text::bigint, $3::text, $4::text::json)',
    values: [
      kind,
      validate(runId, id, 'The id'),
      validate(nameSchema, name, `The ${nouns[kind]}'s name`),
      encodeJson(payload, { what: 'input', maxBytes }),
    ],
  };
}

/** Throws unless the statement's answer says that the message was taken. */
export function requireSent({ kind, id, name }: Sending, answer: string): void {
  if (answer === 'sent') return;
  if (answer === 'missing')
    throw new WeirError('not_found', `There is no ${kind} run ${id}. It may have been pruned.`);
  if (!answer.startsWith('[')) {
    throw new WeirError(
      'conflict',
      `Run ${id} has ended as ${answer}, so it takes no ${nouns[kind]} "${name}".`,
    );
  }
  const known: string[] = JSON.parse(answer);
  const advice =
    known.length > 0 ? `Its signals are ${known.map((signal) => `"${signal}"`).join(', ')}` : 'It has none';
  throw new WeirError('invalid', `Run ${id} never waits for a signal "${name}". ${advice}.`);
}
