import { counted, figure, roughly } from '../operations/wording.ts';
import { describeFinding } from './describe.ts';
import { alertKinds } from './kinds.ts';
import type { Alert, AlertEvent, Message } from './types.ts';

/** What a message needs of an alert. */
export type Told = Pick<Alert, 'id' | 'kind' | 'subject' | 'openedAt' | 'finding'>;

const prefixes = { opened: '', reminder: 'Still open: ', resolved: 'Resolved: ', test: '' };
const shownToPeople = 10;

/** Users' text on one line, with nothing that could start a header or reorder the words around it. */
function oneLine(text: string): string {
  return text.replace(/[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]+/gu, ' ');
}

/** One message about any number of alerts, the most urgent first. */
export function composeMessage(
  event: AlertEvent,
  told: Told[],
  now: Date,
  dashboardUrl: string | null,
): Message {
  const link = (path: string) => dashboardUrl && dashboardUrl.replace(/\/+$/, '') + path;
  const alerts = told
    .toSorted(
      (a, b) => alertKinds.indexOf(a.kind) - alertKinds.indexOf(b.kind) || Number(a.id) - Number(b.id),
    )
    .map(({ id, kind, subject, openedAt, finding }) => {
      const { title, text, path } = describeFinding(finding);
      return {
        id,
        kind,
        subject,
        title: oneLine(prefixes[event] + title),
        text: oneLine(event === 'resolved' ? describeEnd(kind, +now - +openedAt) : text),
        url: link(path),
        openedAt: openedAt.toISOString(),
        finding,
      };
    });
  const others = alerts.length > 1 ? `, and ${counted(alerts.length - 1, 'other alert')}` : '';
  const title = alerts[0] ? alerts[0].title + others : 'This is a test of your alerts';
  return { type: `alert.${event}`, timestamp: now.toISOString(), title, url: link('/alerts'), alerts };
}

function describeEnd(kind: Alert['kind'], openMs: number): string {
  const lasted = `The alert was open for ${roughly(openMs)}.`;
  return kind === 'failed_jobs' || kind === 'failed_runs'
    ? `${lasted} There are no new failures; any that were not retried are still failed.`
    : lasted;
}

/** A message as paragraphs for people to read. */
export function paragraphsOf({
  title,
  url,
  alerts,
}: Message): { title: string; text: string; url: string | null }[] {
  if (alerts.length === 0) return [{ title, text: 'Someone asked Weir to send it. Nothing is wrong.', url }];
  const rest = alerts.length - shownToPeople;
  const more = { title: `And ${figure(rest)} more`, text: 'The Alerts screen lists them all.', url };
  return rest > 0 ? [...alerts.slice(0, shownToPeople), more] : alerts;
}
