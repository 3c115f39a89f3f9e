import { figure, isOrAre } from '../operations/wording.ts';
import { type Hold, type LimitName, limitOf, type Measure } from './types.ts';

/** The limit with the least room, among a run's and its ancestors'. */
export interface Room {
  ownerId: string;
  max: number;
  used: number;
  failsOverBudget: boolean;
}

/** Work that is about to be created. */
export type Spending = Pick<Hold, 'runId' | 'step' | 'cause' | 'items'> & Partial<Record<Measure, number>>;

/** A limit that the work would pass, and whether its owner would rather fail than wait. */
export interface Shortfall {
  hold: Hold;
  fails: boolean;
}

const measures = Object.keys(limitOf) as Measure[];

/** The first limit that the work would pass. Each measure has the room of every run that limits it. */
export function shortfallOf(
  spending: Spending,
  roomsOf: (measure: Measure) => (Room | null | undefined)[],
): Shortfall | undefined {
  for (const measure of measures) {
    const needed = spending[measure];
    if (!needed) continue;
    const room = roomsOf(measure).find((room) => room && room.used + needed > room.max);
    if (!room) continue;
    const { runId, step, cause, items } = spending;
    const { ownerId, max, used } = room;
    return {
      hold: { limit: limitOf[measure], ownerId, runId, step, cause, items, max, used, needed },
      fails: room.failsOverBudget,
    };
  }
}

/** The least value of the limit that lets a held run go on. */
export function leastLimit({ used, needed }: Hold): number {
  return used + needed;
}

const units: Record<LimitName, [one: string, many: string]> = {
  maxTransitions: ['transition', 'transitions'],
  maxForEachItems: ['item', 'items'],
  maxStateBytes: ['byte of state', 'bytes of state'],
  maxCostUnits: ['cost unit', 'cost units'],
  maxStartedWorkflows: ['started workflow', 'started workflows'],
};

/** Says what would pass which limit, to someone who is looking at the run `viewedId`. */
export function describeHold(hold: Hold, viewedId: string = hold.runId): string {
  const { limit, max, used, needed, ownerId, runId, cause } = hold;
  const step = hold.step === null ? 'its start' : `"${hold.step}"`;
  const work = {
    step,
    result: hold.step === null ? 'its input' : `the result of ${step}`,
    retry: `a retry in ${step}`,
    handler: `work that a handler starts in ${step}`,
  }[cause];
  const subject = runId === viewedId ? work : `in run ${runId}, ${work}`;
  const owner = ownerId === viewedId ? limit : `${limit} of run ${ownerId}`;
  const left = Math.max(0, max - used);
  const room =
    used === 0 ? `the limit is ${figure(max)}` : `${figure(left)} of ${figure(max)} ${isOrAre(left)} left`;
  const sentence = `${subject} needs ${figure(needed)} ${units[limit][needed === 1 ? 0 : 1]}, and ${room} (${owner}).`;
  return sentence.charAt(0).toUpperCase() + sentence.slice(1);
}
