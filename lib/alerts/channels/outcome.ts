/** How long one attempt may take. */
export const attemptMs = 10_000;

/**
 * How an attempt ended. `error` is Weir's own wording around a status or a code: a library's message or a
 * receiver's reply could repeat the URL or the password.
 */
export type Outcome =
  | { delivered: true; error?: string }
  | {
      delivered: false;
      error: string;
      /** The receiver understood and said no, so trying for long is no use. */
      refused?: boolean;
      retryAfterMs?: number;
    };

const reasons: Record<string, string> = {
  ECONNREFUSED: 'The connection was refused.',
  ECONNRESET: 'The connection was cut.',
  UND_ERR_SOCKET: 'The connection was cut.',
  ECONNECTION: 'The connection was cut.',
  ENOTFOUND: 'The host name was not found.',
  EDNS: 'The host name was not found.',
  ETIMEDOUT: `There was no answer within ${attemptMs / 1000} seconds.`,
  ETLS: 'TLS could not be set up. Check the port and the certificate.',
  ESOCKET: 'The connection failed. Check the host, the port and the certificate.',
};

/** The outcome of an attempt that got no answer. */
export function unanswered(thrown: unknown): Outcome {
  const { name, code, cause } = (thrown ?? {}) as {
    name?: string;
    code?: unknown;
    cause?: { code?: unknown };
  };
  const known = name === 'TimeoutError' ? 'ETIMEDOUT' : String(cause?.code ?? code);
  const detail = /^[A-Z_]{3,60}$/.test(known) ? ` (${known})` : '';
  return { delivered: false, error: reasons[known] ?? `The connection failed${detail}.` };
}
