import { inPausedGroup } from '../../backlog/lanes.ts';
import type { Queryable } from '../../db/connect.ts';
import type { HandlerCount } from '../../jobs/counts.ts';
import type { WaitReason } from '../../jobs/types.ts';
import { gatherWaitFacts } from '../../jobs/wait-facts.ts';
import { explainWait } from '../../jobs/wait-reason.ts';
import { isPattern, readBacklogs } from '../../limits/status.ts';
import type { Sighting } from '../sighting.ts';
import type { Finding } from '../types.ts';

/** Waits that someone chose, or that have an alert of their own. */
const notNews: WaitReason[] = ['queue_paused', 'group_paused', 'exceeds_budget', 'no_worker', 'no_handler'];

/** Each queue's longest wait. Jobs that are paused or `stuck` are passed over, so that they hide no other. */
export async function findLongWaits(
  sql: Queryable,
  counts: HandlerCount[],
  stuck: Finding[],
): Promise<Sighting[]> {
  const unserved = new Set(stuck.flatMap((finding) => (finding.kind === 'no_worker' ? finding.queue : [])));
  const unrunnable = stuck.flatMap((finding) =>
    finding.kind === 'no_handler' || finding.kind === 'never_fits' ? finding.name : [],
  );
  const waiting = counts.filter(({ state, queue }) => state === 'waiting' && !unserved.has(queue));
  const queues = [...new Set(waiting.map(({ queue }) => queue))].filter((queue) => !isPattern(queue));
  if (queues.length === 0) return [];

  const unstopped = sql`not aside and name <> all (${unrunnable}::text[]) and not ${inPausedGroup(sql)}`;
  const backlogs = await readBacklogs(sql, 'queue', queues, unstopped);
  const oldest = await gatherWaitFacts(
    sql,
    backlogs.flatMap(({ oldestId }) => oldestId ?? []),
  );
  return oldest.flatMap((job) => {
    const { reason, message } = explainWait(job);
    if (notNews.includes(reason) || job.dueInMs > 0) return [];
    const oldestWaitMs = Math.round(-job.dueInMs);
    const jobs = waiting.reduce((sum, { queue, jobs }) => sum + (queue === job.queue ? jobs : 0), 0);
    return {
      finding: { kind: 'long_wait', queue: job.queue, waiting: jobs, oldestWaitMs, why: message },
      measure: oldestWaitMs,
    };
  });
}
