/** What each kind of alert watches for, the most urgent first. A threshold is a count or milliseconds. */
export const alertRules = {
  no_worker: { label: 'No worker', unit: 'ms', threshold: 30_000, subject: 'queue or job' },
  failed_jobs: { label: 'Failed jobs', unit: 'count', threshold: 1, subject: 'job' },
  failed_runs: { label: 'Failed runs', unit: 'count', threshold: 1, subject: 'workflow or machine' },
  never_fits: { label: 'Can never fit', unit: 'ms', threshold: 0, subject: 'job, queue or group' },
  over_budget: { label: 'Over budget', unit: 'ms', threshold: 0, subject: 'workflow or machine' },
  missed_schedule: { label: 'Missed schedule', unit: 'ms', threshold: 60_000, subject: 'schedule' },
  stalled_task: { label: 'Stalled maintenance', unit: 'ms', threshold: 300_000, subject: null },
  old_transaction: { label: 'Old transaction', unit: 'ms', threshold: 120_000, subject: 'application' },
  long_wait: { label: 'Long wait', unit: 'ms', threshold: 300_000, subject: 'queue' },
} as const;

export type AlertKind = keyof typeof alertRules;

export const alertKinds = Object.keys(alertRules) as [AlertKind, ...AlertKind[]];

/** Failures and missed ticks this close together are one alert, which ends after this long without another. */
export const quietMs = 15 * 60_000;
