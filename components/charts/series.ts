import type { MetricPoint } from '@/lib/metrics/types.ts';
import type { Wire } from '../data/api.ts';
import type { Tone } from '../ui/status.tsx';

/** Anything that a chart can place in time. */
export interface Timed {
  at: string;
}

/** What a chart is drawn from. Without `bucketMs`, each point holds until the next. */
export interface Timeline<Point> {
  points: Point[];
  changes: { at: string; label: string }[];
  bucketMs?: number;
}

/** One line of a chart. */
export interface Series<Point = Wire<MetricPoint>> {
  label: string;
  tone: Tone;
  filled?: boolean;
  /** A bound, not a measurement. */
  dashed?: boolean;
  value: (point: Point) => number | null;
}

/** What a chart draws. */
export interface ChartSpec<Point = Wire<MetricPoint>> {
  title: string;
  /** `duration`, or the words that follow a number. */
  unit: 'duration' | '/min' | 'jobs' | 'units' | 'workers';
  series: Series<Point>[];
  /** Shown when the range has nothing to draw. */
  empty: string;
}

const percentiles = (measure: 'wait' | 'runtime'): Series[] =>
  (
    [
      ['p50', 'muted'],
      ['p95', 'accent'],
      ['p99', 'warn'],
    ] as const
  ).map(([label, tone]) => ({
    label,
    tone,
    value: (point) => point[measure]?.[label] ?? null,
  }));

/** Every chart of the jobs' metrics. */
export const charts = {
  throughput: {
    title: 'Jobs per minute',
    unit: '/min',
    empty: 'No job ran in this range',
    series: [
      { label: 'Completed', tone: 'accent', filled: true, value: (point) => point.completedPerMinute },
      { label: 'Failed attempts', tone: 'bad', value: (point) => point.failedPerMinute },
    ],
  },
  wait: {
    title: 'Wait before start',
    unit: 'duration',
    empty: 'No job ran in this range',
    series: percentiles('wait'),
  },
  runtime: {
    title: 'Runtime',
    unit: 'duration',
    empty: 'No job ran in this range',
    series: percentiles('runtime'),
  },
  backlog: {
    title: 'Jobs waiting',
    unit: 'jobs',
    empty: 'No backlog in this range',
    series: [{ label: 'Waiting', tone: 'accent', filled: true, value: (point) => point.waiting }],
  },
  cost: {
    title: 'Cost units in use',
    unit: 'units',
    empty: 'No cost in use in this range',
    series: [{ label: 'In use', tone: 'accent', filled: true, value: (point) => point.costInUse }],
  },
} satisfies Record<string, ChartSpec>;
