export const strategies = ['log', 'time', 'size', 'even', 'priority'] as const;
export type Strategy = (typeof strategies)[number];

/** A queue that has a claim on a pool's slots. */
export interface Sharer {
  name: string;
  /** Its jobs that are waiting or running. */
  backlog: number;
  /** The most slots it could use now. Only `priority` looks at this. */
  demand: number;
  /** Null if none of its jobs has been timed. */
  meanRuntimeMs: number | null;
  floor: number;
}

/** Slots by queue name. */
export type Shares = Record<string, number>;

/** The queues in an order that settles ties: as given for `priority`, and otherwise by name. */
export const inTieOrder = <Queue extends { name: string }>(strategy: Strategy, queues: Queue[]): Queue[] =>
  strategy === 'priority' ? queues : queues.toSorted((a, b) => (a.name < b.name ? -1 : 1));

/**
 * Shares slots among queues, which for `priority` must be in order. The result adds up to `slots`, depends on
 * nothing but the arguments, and respects the floors as far as the slots go.
 */
export function shareSlots(strategy: Strategy, slots: number, queues: Sharer[]): Shares {
  const ordered = inTieOrder(strategy, queues);
  const weights = weigh(strategy, ordered);
  const wanted = strategy === 'priority' ? inOrder(slots, ordered) : roundedUp(slots, weights);
  const floorsFit = sum(ordered.map(({ floor }) => floor)) <= slots;
  const claims = ordered
    .map(({ name, floor, backlog }, index) => ({
      name,
      backlog,
      weight: weights[index] as number,
      least: floorsFit ? floor : 0,
      most: floorsFit ? Math.max(floor, wanted[index] as number) : floor,
    }))
    .sort((a, b) => b.weight - a.weight || b.backlog - a.backlog);

  // Taking the excess a slot at a time from whoever holds the most comes to this: cut every claim down to one
  // level, and leave one slot more with the heaviest of those that were cut.
  const cut = ({ least, most }: (typeof claims)[number], level: number) =>
    Math.max(least, Math.min(most, level));
  const totalAt = (level: number) => sum(claims.map((claim) => cut(claim, level)));
  let level = 0;
  for (let tooHigh = slots + 1; tooHigh - level > 1;) {
    const middle = Math.floor((level + tooHigh) / 2);
    if (totalAt(middle) <= slots) level = middle;
    else tooHigh = middle;
  }
  let spare = slots - totalAt(level);
  const shares = new Map(queues.map(({ name }) => [name, 0]));
  for (const claim of claims) {
    const extra = Math.min(spare, cut(claim, level + 1) - cut(claim, level));
    spare -= extra;
    shares.set(claim.name, cut(claim, level) + extra);
  }
  return Object.fromEntries(shares);
}

/** Adds up slots or weights. */
export const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

function roundedUp(slots: number, weights: number[]): number[] {
  const total = sum(weights);
  if (total === 0) return weights.map(() => Math.ceil(slots / weights.length));
  // The margin keeps an exact share that division left a hair too high from rounding up.
  return weights.map((weight) => Math.ceil(((slots * weight) / total) * (1 - 1e-12)));
}

function weigh(strategy: Strategy, queues: Sharer[]): number[] {
  switch (strategy) {
    case 'log':
      return queues.map(({ backlog }) => Math.log1p(backlog));
    case 'time': {
      const timed = queues.flatMap(({ meanRuntimeMs }) => meanRuntimeMs ?? []);
      const poolMeanMs = sum(timed) / Math.max(1, timed.length);
      // Jobs that are timed at 0 ms still need slots.
      return queues.map(({ backlog, meanRuntimeMs }) => backlog * Math.max(1, meanRuntimeMs ?? poolMeanMs));
    }
    case 'size':
      return queues.map(({ backlog }) => backlog);
    case 'even':
      return queues.map(() => 1);
    case 'priority':
      return queues.map((_, index) => queues.length - index);
  }
}

/** Above the floors, each queue takes all it can use before the next gets any. The first keeps what is left. */
function inOrder(slots: number, queues: Sharer[]): number[] {
  let spare = Math.max(0, slots - sum(queues.map(({ floor }) => floor)));
  const wanted = queues.map(({ floor, demand }) => {
    const extra = Math.min(spare, Math.max(0, demand - floor));
    spare -= extra;
    return floor + extra;
  });
  return wanted.map((share, index) => (index === 0 ? share + spare : share));
}
