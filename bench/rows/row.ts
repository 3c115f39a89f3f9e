import type { Stop } from '../harness/launch.ts';
import type { Overrides, SystemName } from '../systems/index.ts';

/** One system on one row, once. */
export interface Trial {
  system: SystemName;
  /** An empty database or, for BullMQ on Redis, an empty Redis. */
  url: string;
  /** Multiplies every count and length of time. */
  scale: number;
  capSeconds: number;
  overrides: Overrides;
}

/** What a trial measured. */
export interface Outcome {
  /** By the names of the row's figures. */
  values: Record<string, number>;
  /** It was stopped at the time cap, and rated on what it had done by then. */
  capped?: boolean;
  /** The rules that it broke. */
  faults: string[];
}

/** A bound on Weir's figure: on its ratio to the best of `peers` or to its own on another `row`, or else on itself. */
export type Target = ({ atLeast: number } | { atMost: number }) & {
  peers?: SystemName[];
  row?: string;
  /** What the ratio is to, in words. */
  of?: string;
};

/** A line of the table. */
export interface Figure {
  title: string;
  unit: string;
  lowerIsBetter?: boolean;
  targets?: Target[];
}

/** One workload. */
export interface Row {
  systems: SystemName[];
  figures: Record<string, Figure>;
  /** Unless `--runs` says otherwise. Default 3. */
  runs?: number;
  /** How long it may take, if the time cap does not apply to it. */
  longestSeconds?: number;
  /** Runs first, in the main process. What it defers is stopped after the trial. */
  prepare?(trial: Trial, defer: (stop: Stop) => void): Promise<void>;
  /** Runs in a process of its own, which is ended afterwards. */
  measure(trial: Trial): Promise<Outcome>;
}

/** A count at the trial's scale. */
export const scaled = (count: number, { scale }: Trial) => Math.ceil(count * scale);

/** The job queues that Weir is compared with, on Postgres. */
export const postgresPeers: SystemName[] = ['graphile', 'pg-boss', 'bullmq-postgres'];

/** Those, and the one on Redis. */
export const allPeers: SystemName[] = [...postgresPeers, 'bullmq-redis'];
