import type { Rig } from './rig.ts';

/** One feature through one interface, which is run at its usual size and at ten times that. */
export interface Case {
  /** The usual size, and what it counts. */
  size: [usual: number, of: string];
  /** The database is 2 ms away. */
  distant?: boolean;
  /** What it times runs in processes that it starts, so a warm-up of its own process would be wasted. */
  cold?: boolean;
  /** Sets up in an empty, migrated database, and calls `rig.time` for each operation. It throws if a result is wrong. */
  run(rig: Rig, size: number): Promise<void>;
}

/** A run of a case. */
export interface Stage {
  name: 'warm-up' | 'usual' | 'tenfold';
  size: number;
  url: string;
}

/** What a case's process says: once without `ms` as an operation begins, and again as it ends. */
export interface Timing {
  stage: Stage['name'];
  operation: string;
  items: number;
  ms?: number;
}
