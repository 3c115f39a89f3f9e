import { type AlertKind, alertRules } from './kinds.ts';
import { identify, type Sighting, type Tally, type Watched } from './sighting.ts';
import type { Finding } from './types.ts';

/** An alert ends once it has been gone this long, so that a restart or a retry does not end and reopen it. */
const clearForMs = 15_000;

/** An alert as it is to be stored. */
export interface Seen {
  key: string;
  kind: AlertKind;
  subject: string;
  open: boolean;
  finding: Finding;
  tally: Tally | null;
}

/** What a pass changes. The last two are keys. */
export interface Decision {
  seen: Seen[];
  resolved: string[];
  /** They went away before they had lasted their threshold. */
  dropped: string[];
}

/** Decides which alerts open, last and end. */
export function decide(
  now: Date,
  watched: Watched[],
  sightings: Sighting[],
  thresholdOf: (kind: AlertKind, subject: string) => number,
): Decision {
  const unseen = new Map(watched.map((alert) => [alert.key, alert]));
  const seen = sightings.flatMap(({ finding, measure, fleeting, tally = null }): Seen[] => {
    const { key, kind, subject } = identify(finding);
    const before = unseen.get(key);
    const threshold = thresholdOf(kind, subject);
    const wasOpen = Boolean(before?.openedAt);
    // A wait that hovers around its threshold is one alert, not one for each crossing.
    const least = wasOpen && alertRules[kind].unit === 'ms' ? threshold / 2 : threshold;
    if (measure !== undefined && measure < least) return [];
    unseen.delete(key);
    const lasted = measure !== undefined || +now - +(before?.firstSeenAt ?? now) >= threshold;
    return [
      { key, kind, subject, finding, tally, open: wasOpen || (lasted && (!fleeting || Boolean(before))) },
    ];
  });
  const gone = [...unseen.values()];
  return {
    seen,
    resolved: gone
      .filter(({ openedAt, seenAt }) => openedAt && +now - +seenAt >= clearForMs)
      .map(({ key }) => key),
    dropped: gone.filter(({ openedAt }) => !openedAt).map(({ key }) => key),
  };
}
