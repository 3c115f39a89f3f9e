export const ranges = ['15m', '1h', '6h', '24h', '7d', '30d'] as const;
export type Range = (typeof ranges)[number];

/** Milliseconds. */
export interface Percentiles {
  p50: number;
  p95: number;
  p99: number;
}

/** One bucket of a chart. Rates are scaled to the time the bucket covers, so the last one is no dip. */
export interface MetricPoint {
  at: Date;
  /** The runs that the rates are worked out from. */
  completed: number;
  failed: number;
  completedPerMinute: number;
  /** Attempts that failed or timed out, whether or not they were tried again. */
  failedPerMinute: number;
  wait: Percentiles | null;
  runtime: Percentiles | null;
  /** Null where nothing was sampled. */
  waiting: number | null;
  costInUse: number | null;
}

/** The peak of a handler's runs in the last hour. */
export interface HandlerMemory {
  bytes: number;
  /** No run had a process to itself, so this is a share of what the process grew by. */
  estimated: boolean;
}

export interface HandlerMetrics {
  name: string;
  memory: HandlerMemory | null;
  completed: number;
  failed: number;
  wait: Percentiles | null;
  runtime: Percentiles | null;
}

/** The history of everything, or of one queue, group or handler. */
export interface Metrics {
  bucketMs: number;
  points: MetricPoint[];
  /** The last minute, for headline figures. */
  recent: { perMinute: number; failureRate: number | null; wait: Percentiles | null };
  /** The whole range by handler; empty for a group. */
  handlers: HandlerMetrics[];
  /** Operators' changes in the range, such as `openai budget 20 → 12`. */
  changes: { at: Date; label: string }[];
}
