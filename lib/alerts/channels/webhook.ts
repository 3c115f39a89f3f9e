import { createHmac } from 'node:crypto';
import type { Message } from '../types.ts';
import type { Outcome } from './outcome.ts';
import { post } from './post.ts';

/** Posts a message, signed as Standard Webhooks specifies. */
export function sendWebhook(
  { url, secret }: { url: string; secret: string },
  id: string,
  message: Message,
): Promise<Outcome> {
  const body = JSON.stringify(message);
  const timestamp = String(Math.floor(Date.now() / 1000));
  const key = secret.startsWith('whsec_') ? Buffer.from(secret.slice('whsec_'.length), 'base64') : secret;
  const signature = createHmac('sha256', key).update(`${id}.${timestamp}.${body}`).digest('base64');
  return post(url, body, {
    'webhook-id': id,
    'webhook-timestamp': timestamp,
    'webhook-signature': `v1,${signature}`,
  });
}
