import { STATUS_CODES } from 'node:http';
import { databaseFailure } from '../db/failures.ts';
import { type ErrorCode, WeirError } from '../errors.ts';

/** A refusal that only HTTP has a word for; operations throw WeirError. */
export class HttpError extends Error {
  readonly status: number;
  readonly headers: Record<string, string>;

  constructor(status: number, detail: string, headers: Record<string, string> = {}) {
    super(detail);
    this.status = status;
    this.headers = headers;
  }
}

const STATUS: Record<ErrorCode, number> = {
  invalid: 400,
  unauthorized: 401,
  forbidden: 403,
  not_found: 404,
  conflict: 409,
  over_budget: 409,
  unavailable: 503,
};

function asHttpError(error: unknown): HttpError {
  if (error instanceof HttpError) return error;
  const failure = databaseFailure(error);
  if (failure === 'not_migrated') {
    return new HttpError(503, 'The database is not ready for this version of Weir. Run `weir migrate`.');
  }
  if (failure)
    return new HttpError(503, 'The database is not answering. Try again shortly.', { 'retry-after': '2' });
  if (error instanceof WeirError) return new HttpError(STATUS[error.code], error.message);

  // Only the root cause is logged: Drizzle's wrapper quotes the query's parameters.
  let cause = error;
  while (cause instanceof Error && cause.cause) cause = cause.cause;
  console.error('A request failed:', cause instanceof Error ? cause.stack : cause);
  return new HttpError(500, "Something went wrong in Weir. The dashboard's log has the details.");
}

/** An RFC 9457 problem. */
function problem({ status, message, headers }: HttpError): Response {
  const challenge: Record<string, string> = status === 401 ? { 'www-authenticate': 'Bearer' } : {};
  return Response.json(
    { type: 'about:blank', title: STATUS_CODES[status], status, detail: message },
    { status, headers: { ...headers, ...challenge, 'content-type': 'application/problem+json' } },
  );
}

/** Runs a handler, turns whatever it throws into a problem, and keeps the answer out of every cache. */
export async function respond(handler: () => Promise<Response>): Promise<Response> {
  const response = await handler().catch((error) => problem(asHttpError(error)));
  response.headers.set('cache-control', 'no-store');
  response.headers.set('x-content-type-options', 'nosniff');
  return response;
}
