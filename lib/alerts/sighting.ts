import { subjectOfHolder } from '../database/wording.ts';
import type { AlertKind } from './kinds.ts';
import type { Finding } from './types.ts';

/** How many failures an alert has counted, up to an ISO time. */
export interface Tally {
  count: number;
  countedTo: string;
}

/** Something that one pass saw. */
export interface Sighting {
  finding: Finding;
  /** What its threshold is compared with. Without one, that is how long it has been seen for. */
  measure?: number;
  /** It is often true for a moment as workers start, so it counts only if the next pass sees it too. */
  fleeting?: boolean;
  tally?: Tally;
}

/** An alert that is open, or that will be if it lasts. */
export interface Watched<Found extends Finding = Finding> {
  key: string;
  firstSeenAt: Date;
  seenAt: Date;
  openedAt: Date | null;
  finding: Found;
  tally: Tally | null;
}

/** What a pass starts from. */
export interface Scene {
  now: Date;
  /** Failures and missed ticks since then are news. */
  lookback: Date;
  watched: Watched[];
}

/** Which alert a finding belongs to. */
export function identify(finding: Finding): { kind: AlertKind; subject: string; key: string } {
  const as = (kind: AlertKind, subject: string, ...rest: (string | null)[]) => ({
    kind,
    subject,
    key: JSON.stringify([finding.kind, subject, ...rest]),
  });
  switch (finding.kind) {
    case 'no_worker':
    case 'long_wait':
      return as(finding.kind, finding.queue);
    case 'no_handler':
      return as('no_worker', finding.name);
    case 'exceeds_budget':
    case 'exceeds_rate':
      return as('never_fits', finding.name, finding.scope);
    case 'over_budget':
      return as(finding.kind, finding.name, finding.runKind);
    case 'stalled_task':
      return as(finding.kind, '');
    case 'old_transaction': {
      // With no start time to go by, only an unchanged horizon shows that it is still the same transaction.
      const { holder } = finding;
      return as(
        finding.kind,
        subjectOfHolder(holder),
        holder.id,
        holder.ageMs === null ? holder.horizon : null,
      );
    }
    default:
      return as(finding.kind, finding.name);
  }
}
