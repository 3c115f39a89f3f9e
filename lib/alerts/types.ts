import type { Holder } from '../database/types.ts';
import type { Scope } from '../limits/types.ts';
import type { LimitName, RunKind } from '../runs/types.ts';
import type { AlertKind } from './kinds.ts';

/** Failures of one name since an ISO time, with the last one's error. */
interface Failures {
  name: string;
  count: number;
  since: string;
  error: string;
}

/** What an alert is about, with the figures that its sentence needs. It is stored and sent as JSON. */
export type Finding =
  | { kind: 'no_worker'; queue: string; waiting: number }
  | { kind: 'no_handler'; name: string; waiting: number }
  | ({ kind: 'failed_jobs' } & Failures)
  | ({ kind: 'failed_runs'; runKind: RunKind; runId: string } & Failures)
  | { kind: 'never_fits'; name: string; waiting: number; needBytes: number; roomBytes: number }
  | {
      kind: 'exceeds_budget';
      scope: Scope;
      name: string;
      jobs: number;
      costUnits: number;
      costBudget: number;
    }
  | { kind: 'exceeds_rate'; scope: Scope; name: string; jobs: number; costUnits: number; rateUnits: number }
  | {
      kind: 'over_budget';
      runKind: RunKind;
      name: string;
      runs: number;
      /** Those of them that have the status `over_budget`. The others have finished. */
      listed: number;
      /** The first of the runs whose limit it is, and the value that would let it go on. */
      runId: string;
      limit: LimitName;
      max: number;
      needs: number;
    }
  | {
      kind: 'missed_schedule';
      name: string;
      /** Ticks that passed with nobody to fire them; 0 while the first is still overdue. */
      missed: number;
      lateMs: number;
      /** Why a tick could not fire, if a worker tried. */
      error: string | null;
    }
  | { kind: 'stalled_task'; tasks: string[]; overdueMs: number; error: string | null; workers: number }
  | { kind: 'old_transaction'; holder: Holder }
  | { kind: 'long_wait'; queue: string; waiting: number; oldestWaitMs: number; why: string };

/** The findings of one kind. */
export type FindingOf<Kind extends Finding['kind']> = Extract<Finding, { kind: Kind }>;

/** A finding in plain words. */
export interface Description {
  title: string;
  /** The figures, and what to do. */
  text: string;
  /** The dashboard's screen for it. */
  path: string;
}

export interface Alert extends Description {
  id: string;
  kind: AlertKind;
  /** The name of the queue, job, workflow or whatever it is about. Thresholds and silences can name it. */
  subject: string;
  state: 'open' | 'resolved';
  /** As last seen. */
  finding: Finding;
  openedAt: Date;
  resolvedAt: Date | null;
  /** A silence covers it now. */
  silenced: boolean;
  /** The channels that have accepted a message about it, and those that have not yet or never did. */
  told: string[];
  untold: string[];
}

export type ChannelType = 'webhook' | 'slack' | 'email';

/** A channel as anyone may see it. */
export interface ChannelStatus {
  name: string;
  type: ChannelType;
  deliveredAt: Date | null;
  /** Why the latest attempt failed, if it did. */
  error: string | null;
}

export type AlertEvent = 'opened' | 'reminder' | 'resolved' | 'test';

/** What a channel is sent: every alert that one pass opened, or resolved. It is a webhook's body. */
export interface Message {
  type: `alert.${AlertEvent}`;
  timestamp: string;
  title: string;
  /** The Alerts screen; null while the dashboard's address is unknown. */
  url: string | null;
  alerts: {
    id: string;
    kind: AlertKind;
    subject: string;
    title: string;
    text: string;
    url: string | null;
    openedAt: string;
    finding: Finding;
  }[];
}

/** One message on its way to one channel. */
export interface Delivery {
  id: string;
  channel: string;
  event: AlertEvent;
  title: string;
  alertIds: string[];
  state: 'pending' | 'delivered' | 'failed';
  attempts: number;
  /** Why the last attempt failed, or which part of a delivered message did. */
  error: string | null;
  createdAt: Date;
  nextAttemptAt: Date | null;
  deliveredAt: Date | null;
}

/** When alerts of a kind open: for one subject, or for all the others. */
export interface Threshold {
  kind: AlertKind;
  subject: string | null;
  unit: 'count' | 'ms';
  value: number;
  /** What applies without an operator's value. */
  default: number;
  overridden: boolean;
  version: number;
}

/** Keeps alerts from being sent. They are still recorded. */
export interface Silence {
  id: string;
  /** Null is any. */
  kind: AlertKind | null;
  subject: string | null;
  until: Date | null;
  note: string | null;
  createdBy: string;
}

/** Who is told, and of what. */
export interface AlertSettings {
  channels: ChannelStatus[];
  thresholds: Threshold[];
  silences: Silence[];
  /** Where links in messages lead. */
  dashboardUrl: string | null;
  /** When a worker or a dashboard last looked for things to alert on. */
  checkedAt: Date | null;
}
