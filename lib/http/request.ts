import bytes from 'bytes';
import { isCrossSite } from '../auth/site.ts';
import { WeirError } from '../errors.ts';
import {
  describeLimit,
  envelopeBytes,
  mostTextBytes,
  readAtMost,
  refuseFarPastLimits,
} from '../jobs/input-text.ts';
import { decodeJson, type JsonLimits } from '../jobs/json.ts';
import { figure } from '../operations/wording.ts';
import { HttpError } from './responses.ts';

/** A job takes far more memory than the shortest input does in a body, and the dashboard serves everyone. */
const MOST_INPUTS = 100_000;

const tooManyInputs = () =>
  new WeirError(
    'invalid',
    `inputs is over the limit of ${figure(MOST_INPUTS)} a request. Split it into parts.`,
  );

/** The still-encoded path after `mount`, whatever base path comes before it. */
export function pathUnder(mount: string, { pathname }: URL): string {
  return pathname.slice(pathname.indexOf(mount) + mount.length);
}

/** Refuses a change that the browser may have sent on another site's behalf. */
export function refuseCrossSite(request: Request): void {
  if (isCrossSite(request.headers)) {
    throw new HttpError(
      403,
      'This change did not come from the dashboard itself. Programs send `Authorization: Bearer TOKEN`; ' +
        'a proxy must pass on the Host header with its port.',
    );
  }
}

/** The query string's parameters. An empty one counts as absent, as forms send it. */
export function readQuery({ searchParams }: URL): Record<string, string> {
  const query = new Map<string, string>();
  for (const [key, value] of searchParams) {
    if (query.has(key)) throw new HttpError(400, `The query gives "${key}" more than once. Give it once.`);
    if (value !== '') query.set(key, value);
  }
  return Object.fromEntries(query);
}

/** The limit on the values in a body that may be large, and whether it holds a list of them. */
export interface Cargo {
  limits: JsonLimits;
  isList: boolean;
}

/** Whether a request says that its body is small enough for any route. */
export function hasSmallBody({ headers }: Request): boolean {
  return Number(headers.get('content-length') ?? Number.NaN) <= envelopeBytes;
}

async function readBytes({ headers, body }: Request, cargo?: Cargo): Promise<Buffer> {
  if (!body) return Buffer.alloc(0);
  const maxBytes = cargo ? mostTextBytes(cargo.limits) : envelopeBytes;
  const mayFit = Number(headers.get('content-length')) <= maxBytes;
  // Cancelling the stream would close the connection before the refusal is sent.
  const raw = mayFit && (await readAtMost(body.values({ preventCancel: true }), maxBytes));
  if (raw) return raw;
  const problem = `The body is larger than this route's limit of ${bytes(maxBytes)}.`;
  throw new HttpError(413, cargo ? `${problem} ${describeLimit(cargo.limits)}` : problem);
}

/** The body as a JSON object, whatever type it claims (`curl -d` says it is a form). No body is `{}`. */
export async function readBody(request: Request, cargo?: Cargo): Promise<Record<string, unknown>> {
  const raw = await readBytes(request, cargo);
  let body: unknown;
  try {
    const text = new TextDecoder('utf-8', { fatal: true }).decode(raw).trim() || '{}';
    const commas = cargo ? refuseFarPastLimits(text, cargo.limits, cargo.isList ? 2 : 0) : 0;
    if (commas > MOST_INPUTS + envelopeBytes) throw tooManyInputs();
    body = decodeJson(text);
  } catch (error) {
    if (error instanceof WeirError) throw error;
    throw new HttpError(400, `The body is not JSON in UTF-8: ${(error as Error).message}`);
  }
  if (typeof body !== 'object' || body === null || Array.isArray(body)) {
    throw new HttpError(400, 'The body must be a JSON object, such as {"costBudget": 12}.');
  }
  if ('inputs' in body && Array.isArray(body.inputs) && body.inputs.length > MOST_INPUTS)
    throw tooManyInputs();
  return body as Record<string, unknown>;
}
