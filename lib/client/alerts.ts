import type { AlertKind } from '../alerts/kinds.ts';
import type { Alert, AlertSettings, Delivery, Silence, Threshold } from '../alerts/types.ts';
import type { Page } from '../jobs/types.ts';
import type { Duration } from '../units.ts';
import {
  type Annotation,
  type Call,
  fieldsOf,
  nullIfMissing,
  type Paging,
  paged,
  type Versioned,
} from './call.ts';

/** Narrows a threshold to one queue, job or whatever the kind of alert is about. */
type ThresholdOptions = { subject?: string } & Versioned;

/** Reads alerts, and decides who is told of what. */
export interface AlertControls {
  get(id: string): Promise<Alert | null>;
  /** The newest first. */
  list(filter?: { state?: Alert['state']; kind?: AlertKind } & Paging): Promise<Page<Alert>>;
  /** The messages that were or will be sent, the newest first. */
  deliveries(filter?: { alertId?: string } & Paging): Promise<Page<Delivery>>;
  /** The channels' names and health, the thresholds and the silences. */
  settings(): Promise<AlertSettings>;
  /** Overrides the config: a count for `failed_jobs` and `failed_runs`, and a duration for the rest. */
  setThreshold(kind: AlertKind, value: Duration, options?: ThresholdOptions): Promise<Threshold>;
  resetThreshold(kind: AlertKind, options?: ThresholdOptions): Promise<Threshold>;
  /** Keeps alerts from being sent: those of a kind, a subject or both, or `all`. They are still recorded. */
  silence(options: { kind?: AlertKind; subject?: string; all?: boolean } & Annotation): Promise<Silence>;
  unsilence(id: string): Promise<Silence>;
  /** Sends a test from this process to every channel, or one, and says how each went. */
  test(channel?: string): Promise<Delivery[]>;
}

/** The client's `alerts`. */
export function alertControls(call: Call): AlertControls {
  return {
    get: (id) => nullIfMissing(call, 'alerts.get', id),
    list: async (filter) => call('alerts.list', paged(filter)),
    deliveries: async (filter) => call('alerts.deliveries', paged(filter)),
    settings: () => call('alerts.settings', {}),
    setThreshold: async (kind, value, options) =>
      call('alerts.setThreshold', { ...fieldsOf(options), kind, value }),
    resetThreshold: async (kind, options) => call('alerts.resetThreshold', { ...fieldsOf(options), kind }),
    silence: async (options) => call('alerts.silence', { ...fieldsOf(options) }),
    unsilence: (id) => call('alerts.unsilence', { id }),
    test: (channel) => call('alerts.test', { channel }),
  };
}
