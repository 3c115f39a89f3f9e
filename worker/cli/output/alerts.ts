import { describeThreshold } from '../../../lib/alerts/describe.ts';
import { describeSilence } from '../../../lib/alerts/silences.ts';
import type { Alert, AlertSettings, Delivery, Silence, Threshold } from '../../../lib/alerts/types.ts';
import { figure } from '../../../lib/operations/wording.ts';
import { fields, sections, table } from './table.ts';
import { printable, time } from './text.ts';

const stateOf = ({ state, silenced }: Alert) => (silenced ? 'silenced' : state);

/** One line for each alert. */
export function alertTable(alerts: Alert[]): string {
  return table(alerts, {
    id: ({ id }) => id,
    state: stateOf,
    kind: ({ kind }) => kind,
    opened: ({ openedAt }) => time(openedAt),
    told: ({ told }) => told.join(', ') || 'nobody',
    what: ({ title }) => title,
  });
}

/** All about one alert. */
export function alertDetail(alert: Alert): string {
  return sections(
    `${printable(alert.title)}\n${printable(alert.text)}`,
    fields({
      State: stateOf(alert),
      Kind: alert.kind,
      Subject: alert.subject,
      Opened: time(alert.openedAt),
      Resolved: time(alert.resolvedAt),
      Told: alert.told.join(', ') || 'nobody',
      'Not reached': alert.untold.join(', '),
    }),
  );
}

/** One line for each delivery. */
export function deliveryTable(deliveries: Delivery[]): string {
  return table(deliveries, {
    queued: ({ createdAt }) => time(createdAt),
    channel: ({ channel }) => channel,
    state: ({ state }) => state,
    attempts: ({ attempts }) => figure(attempts),
    message: ({ title }) => title,
    error: ({ error }) => error,
  });
}

/** How a test went on each channel. */
export function testReport(deliveries: Delivery[]): string {
  const outcome = ({ state, error }: Delivery) => [state === 'delivered' ? 'Delivered.' : 'Failed.', error];
  return fields(
    Object.fromEntries(deliveries.map((delivery) => [delivery.channel, outcome(delivery).join(' ')])),
  );
}

/** A threshold after an edit. */
export function thresholdSentence(threshold: Threshold): string {
  const subject = threshold.subject ? ` for "${printable(threshold.subject)}"` : '';
  return `The threshold of ${threshold.kind}${subject} is ${describeThreshold(threshold)}.`;
}

/** A new silence, and how to lift it. */
export function silenceSentence(silence: Silence): string {
  const until = silence.until ? ` until ${time(silence.until)}` : '';
  return `Silenced ${printable(describeSilence(silence))}${until}. Lift it with \`weir alerts unsilence ${silence.id}\`.`;
}

/** Channels, thresholds and silences. */
export function settingsReport({
  channels,
  thresholds,
  silences,
  dashboardUrl,
  checkedAt,
}: AlertSettings): string {
  return sections(
    channels.length === 0
      ? 'No channel is set, so nobody is told. Add one to `alerts.channels` in the config.'
      : table(channels, {
          channel: ({ name }) => name,
          type: ({ type }) => type,
          'last delivery': ({ deliveredAt }) => time(deliveredAt),
          error: ({ error }) => error,
        }),
    table(thresholds, {
      kind: ({ kind }) => kind,
      subject: ({ subject }) => subject,
      threshold: describeThreshold,
      default: (threshold) =>
        threshold.overridden ? describeThreshold({ ...threshold, value: threshold.default }) : null,
      version: ({ version }) => String(version),
    }),
    silences.length > 0 &&
      table(silences, {
        silence: ({ id }) => id,
        of: describeSilence,
        until: ({ until }) => time(until) ?? 'lifted',
        by: ({ createdBy }) => createdBy,
        note: ({ note }) => note,
      }),
    fields({ 'Last checked': time(checkedAt) ?? 'never', 'Links lead to': dashboardUrl }),
  );
}
