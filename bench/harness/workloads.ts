/** What a queue is about to be given, so that a peer can be tuned for it. */
export interface Workload {
  /** Spread the jobs over this many groups, of which each may run one job at a time. */
  groups?: number;
  /** Put older jobs ahead of them, in a group whose only slot is taken. */
  blocked?: boolean;
  /** Keep a repeatable-read transaction open, so that no dead row can be cleaned away. */
  snapshot?: boolean;
  /** Jobs come one at a time, to a worker that is waiting. */
  trickle?: boolean;
  /** How many callers enqueue at once. */
  callers?: number;
}

/** The backlogs that are drained. */
export const workloads = {
  drain: {},
  groups: { groups: 1000 },
  blocked: { groups: 1000, blocked: true },
  snapshot: { snapshot: true },
} satisfies Record<string, Workload>;

/** How many jobs each system may run at once. */
export const slots = 24;

/** A job's whole input: its number, from 0, or `blockedNumber`. */
export interface Payload {
  n: number;
}

/** Marks the jobs that must not run. */
export const blockedNumber = -1;

/** The group of the job with this number, if it has one. */
export function groupOf(workload: Workload, n: number): string | undefined {
  if (n === blockedNumber) return 'blocked';
  return workload.groups ? `group:${n % workload.groups}` : undefined;
}
