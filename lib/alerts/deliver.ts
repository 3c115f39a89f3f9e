import type { Sql } from '../db/connect.ts';
import { sendEmail } from './channels/email.ts';
import type { Outcome } from './channels/outcome.ts';
import { sendSlack } from './channels/slack.ts';
import { sendWebhook } from './channels/webhook.ts';
import type { Channel } from './config.ts';
import { currentChannels } from './release.ts';
import type { Message } from './types.ts';

/** The waits between attempts. The last repeats. */
const backoffMs = [5_000, 15_000, 60_000, 300_000];

/** A refusal can be a receiver halfway through a deploy, so it is tried a few times, though not all day. */
const attemptsIfRefused = 5;
const longestRetryAfterMs = 3_600_000;

/** Slack allows about one message a second, and short bursts. */
const mostPerPass = 3;

/** A delivery that this process is to attempt. */
export interface Attempt {
  id: string;
  messageId: string;
  attempts: number;
  message: Message;
  /** Null if the config no longer has it. */
  secrets: Channel | null;
}

/** Attempts each channel's oldest unsent messages, so that a resolved notice never overtakes its alert. */
export async function deliverDue(sql: Sql): Promise<void> {
  for (let round = 0; round < mostPerPass; round += 1) {
    // Putting off the next attempt is the claim: if this process dies while sending, another takes over then.
    const claimed = await sql<Attempt[]>`
      update weir.alert_deliveries delivery set attempts = attempts + 1, next_attempt_at = now() + interval '2 minutes'
      where next_attempt_at <= now()
        and id in (select min(id) from weir.alert_deliveries where next_attempt_at is not null group by channel)
      returning id, message_id, attempts, message,
        (select secrets from ${currentChannels(sql)} channel where name = delivery.channel) as secrets`;
    const sent = await Promise.all(claimed.map((delivery) => attempt(sql, delivery)));
    if (!sent.includes(true)) return;
  }
}

/** Sends a message once, records how that went, and says whether it arrived. A test is never tried again. */
export async function attempt(sql: Sql, delivery: Attempt): Promise<boolean> {
  const { id, attempts, message, secrets } = delivery;
  const outcome = await send(delivery);
  const waitMs = secrets && message.type !== 'alert.test' ? retryInMs(outcome, attempts) : null;
  await sql`
    update weir.alert_deliveries set error = ${outcome.error ?? null},
      delivered_at = case when ${outcome.delivered} then now() end,
      next_attempt_at = case when created_at > now() - interval '1 day'
        then now() + ${waitMs}::float8 * interval '1 millisecond' end
    where id = ${id} and delivered_at is null`;
  return outcome.delivered;
}

/** How long to wait before the next attempt; null for none. */
export function retryInMs(outcome: Outcome, attempts: number): number | null {
  if (outcome.delivered || (outcome.refused && attempts >= attemptsIfRefused)) return null;
  const backoff = backoffMs[Math.min(attempts, backoffMs.length) - 1] ?? 0;
  return Math.max(backoff, Math.min(outcome.retryAfterMs ?? 0, longestRetryAfterMs));
}

async function send({ secrets: channel, messageId, message }: Attempt): Promise<Outcome> {
  switch (channel?.type) {
    case 'webhook':
      return sendWebhook(channel, messageId, message);
    case 'slack':
      return sendSlack(channel, message);
    case 'email':
      return sendEmail(channel, messageId, message);
    default:
      return { delivered: false, error: 'The channel is no longer in the config.' };
  }
}
