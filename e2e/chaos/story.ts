// What a chaos run did to the system and was told by it. Times are milliseconds on the host's monotonic clock.
import { createHash } from 'node:crypto';

export const now = () => Number(process.hrtime.bigint() / 1000n) / 1000;

/** A change to a limit. One whose reply was lost has no `doneAt`, and may have been made. */
export interface Edit {
  gate: string;
  limit: 'costBudget' | 'concurrencyLimit';
  value: number;
  sentAt: number;
  doneAt?: number;
}

export interface Story {
  /** The jobs whose enqueues were acknowledged, and the numbers of those that were rolled back. */
  jobs: { id: string; name: string; n: number }[];
  rolledBack: number[];
  /** Acknowledged workflow runs, with each cost limit that they were given and from when. */
  runs: { id: string; n: number; limits: { value: number; sentAt: number }[] }[];
  batches: { id: string; n: number }[];
  /** The events that the machine acknowledged, in order. */
  events: number[];
  edits: Edit[];
  freezes: { pids: number[]; from: number; to: number }[];
  faults: Record<string, number>;
  /** What the dashboard's own queries said at the end. */
  shown?: {
    jobs: Record<string, number>;
    inUse: number;
    batches: { id: string; completed: number; pending: number }[];
  };
}

export const emptyStory = (): Story => ({
  jobs: [],
  rolledBack: [],
  runs: [],
  batches: [],
  events: [],
  edits: [],
  freezes: [],
  faults: {},
});

/** A seeded source of choices. */
export function diceOf(seed: number, stream: number) {
  let throws = 0;
  const below = (bound: number) =>
    createHash('sha256').update(`${seed} ${stream} ${throws++}`).digest().readUInt32BE() % bound;
  return {
    between: (least: number, most: number) => least + below(most - least + 1),
    pick: <Item>(items: readonly Item[]) => items[below(items.length)]!,
  };
}

export type Dice = ReturnType<typeof diceOf>;
