import { STATUS_CODES } from 'node:http';
import { unescape as percentDecode } from 'node:querystring';
import { attemptMs, type Outcome, unanswered } from './outcome.ts';

/** Posts JSON. Any 2xx is success; a redirect is not followed, since that would lose the body or misplace it. */
export async function post(
  address: string,
  body: string,
  headers: Record<string, string> = {},
): Promise<Outcome> {
  try {
    const url = new URL(address);
    // fetch refuses a URL with credentials in it.
    const credentials = percentDecode(`${url.username}:${url.password}`);
    url.username = url.password = '';
    const response = await fetch(url, {
      method: 'POST',
      headers: {
        'content-type': 'application/json',
        'user-agent': 'Weir',
        ...(credentials !== ':' && { authorization: `Basic ${Buffer.from(credentials).toString('base64')}` }),
        ...headers,
      },
      body,
      redirect: 'manual',
      signal: AbortSignal.timeout(attemptMs),
    });
    response.body?.cancel().catch(() => {});
    const { ok, status } = response;
    if (ok) return { delivered: true };
    return {
      delivered: false,
      error: `The receiver answered ${[status, STATUS_CODES[status]].filter(Boolean).join(' ')}.`,
      refused: status < 500 && status !== 408 && status !== 429,
      retryAfterMs: 1000 * (Number(response.headers.get('retry-after')) || 0),
    };
  } catch (error) {
    return unanswered(error);
  }
}
