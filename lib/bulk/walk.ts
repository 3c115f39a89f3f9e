import type { Sql } from '../db/connect.ts';
import { readBacklog } from '../jobs/backlog.ts';
import type { JobFilter } from '../jobs/filter.ts';
import { type Position, scanJobs } from '../jobs/scan.ts';
import { rareTagIds } from '../jobs/tags.ts';
import type { JobState, JobVerb } from '../jobs/types.ts';
import { jobActions } from '../jobs/verbs.ts';

/** The jobs that an action is for. */
export interface Selection {
  verb: JobVerb;
  filter: JobFilter;
  /** Jobs numbered from here on came later. */
  cutoff: string;
}

/** How far a walk through a selection has got. */
export interface Place {
  state: JobState;
  after?: Position;
}

/** The states that a selection covers. */
export function statesOf({ verb, filter }: Omit<Selection, 'cutoff'>): JobState[] {
  const { states, defaultStates = states } = jobActions[verb];
  if (filter.state) return [filter.state];
  return filter.cause === undefined ? defaultStates : ['failed'];
}

/** Order does not matter here, and lane by lane is the cheapest way through waiting jobs. */
const firstLane: Position = {
  state: 'waiting',
  lane: '00000000-0000-0000-0000-000000000000',
  rank: '0',
  id: '0',
};

const batchSize = 2000;

/** The next batch of a selection, of at most `most` jobs, and the place after it; null is the end. */
export type Walk = (
  place: Place | undefined,
  most?: number,
) => Promise<{ ids: string[]; next: Place | null }>;

/** Walks a selection's states one after another. */
export async function createWalk(sql: Sql, selection: Selection): Promise<Walk> {
  const { filter } = selection;
  const states = statesOf(selection);
  const cutoff = BigInt(selection.cutoff);
  const taggedIds =
    filter.tag === undefined ? undefined : await readBacklog(sql, (tx) => rareTagIds(tx, filter.tag));

  return async (place, most = batchSize) => {
    const state = place?.state ?? (states[0] as JobState);
    const after = place?.after ?? (state === 'waiting' ? firstLane : undefined);
    const { candidates, more } = await readBacklog(sql, (tx) =>
      scanJobs(tx, { state, filter, taggedIds, after, size: batchSize }),
    );
    const found = candidates.filter(({ matches, id }) => matches && BigInt(id) < cutoff);
    const taken = found.slice(0, most);
    const ids = taken.map(({ id }) => id);
    if (taken.length < found.length) return { ids, next: { state, after: taken.at(-1) } };
    if (more) return { ids, next: { state, after: candidates.at(-1) } };
    const following = states[states.indexOf(state) + 1];
    return { ids, next: following ? { state: following } : null };
  };
}
