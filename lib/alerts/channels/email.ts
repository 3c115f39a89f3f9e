import { unescape as percentDecode } from 'node:querystring';
import { counted } from '../../operations/wording.ts';
import { paragraphsOf } from '../message.ts';
import type { Message } from '../types.ts';
import { attemptMs, type Outcome, unanswered } from './outcome.ts';

interface EmailChannel {
  smtpUrl: string;
  to: string[];
  from?: string;
}

const refusals: Record<string, string> = { EAUTH: 'the user name or password', EENVELOPE: 'an address' };

/** Sends a message as plain text. */
export async function sendEmail(
  { smtpUrl, to, from }: EmailChannel,
  id: string,
  message: Message,
): Promise<Outcome> {
  const { createTransport } = await import('nodemailer');
  try {
    const user = percentDecode(new URL(smtpUrl).username);
    const transport = createTransport({
      url: smtpUrl,
      dnsTimeout: attemptMs,
      connectionTimeout: attemptMs,
      greetingTimeout: attemptMs,
      socketTimeout: attemptMs,
    });
    const { rejected } = await transport.sendMail({
      from: from ?? (user.includes('@') ? user : to[0]),
      to,
      messageId: `<${id}@weir.invalid>`,
      // A mail reader would decode `=?` as the start of an encoded word, which can hold anything.
      subject: `[Weir] ${message.title.replaceAll('=?', '= ?')}`,
      headers: { 'Auto-Submitted': 'auto-generated' },
      text: paragraphsOf(message)
        .map(({ title, text, url }) => `${[title, text, url].filter(Boolean).join('\n')}\n`)
        .join('\n'),
    });
    // Trying again for the sake of these would repeat the message for the others.
    const error =
      rejected.length > 0 ? `The mail server refused ${counted(rejected.length, 'recipient')}.` : undefined;
    return { delivered: true, error };
  } catch (error) {
    const { code = '', responseCode } = error as { code?: string; responseCode?: number };
    if (typeof responseCode !== 'number') return unanswered(error);
    const refused = responseCode >= 500;
    const said = refused ? `refused ${refusals[code] ?? 'the message'}` : 'said to try later';
    return { delivered: false, error: `The mail server ${said} (${responseCode}).`, refused };
  }
}
