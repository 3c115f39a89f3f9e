import { paragraphsOf } from '../message.ts';
import type { Message } from '../types.ts';
import type { Outcome } from './outcome.ts';
import { post } from './post.ts';

/** Slack refuses a longer text object. */
const longestText = 3000;

const entities: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;' };

/** Slack's mentions and links are all written with these three characters, and it decodes no other entity. */
const escapeControls = (text: string) => text.replace(/[&<>]/g, (character) => entities[character] as string);

function inert(text: string): string {
  // Chat servers that take Slack's format, unlike Slack, also act on a bare @name.
  const escaped = escapeControls(text).replace(/(?<![\w.])@/g, '@\u200b');
  if (escaped.length <= longestText) return escaped;
  return `${escaped.slice(0, longestText - 1).replace(/(&\w*|[\ud800-\udbff])$/, '')}…`;
}

/** Posts a message to an incoming webhook. Users' text goes only where Slack reads no markup. */
export function sendSlack({ url }: { url: string }, message: Message): Promise<Outcome> {
  const blocks = paragraphsOf(message).flatMap(({ title, text, url: link }) => [
    { type: 'section', text: { type: 'plain_text', emoji: false, text: inert(`${title}\n${text}`) } },
    ...(link ? [linkBlock(link)] : []),
  ]);
  return post(
    url,
    JSON.stringify({ text: inert(message.title), mrkdwn: false, unfurl_links: false, blocks }),
  );
}

function linkBlock(url: string) {
  const text = `<${escapeControls(url).replaceAll('|', '%7C')}|Open in Weir>`;
  return { type: 'context', elements: [{ type: 'mrkdwn', verbatim: true, text }] };
}
