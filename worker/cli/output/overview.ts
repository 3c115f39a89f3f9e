import { describeFinding } from '../../../lib/alerts/describe.ts';
import { jobStates } from '../../../lib/jobs/types.ts';
import { counted, figure, roughly } from '../../../lib/operations/wording.ts';
import type { Attention, Overview } from '../../../lib/overview/types.ts';
import { limitTable, waitingFigure } from './limits.ts';
import { poolTable } from './pools.ts';
import { fields, sections } from './table.ts';
import { printable } from './text.ts';

/** One thing that needs attention, and what to do about it. */
export function attentionSentence(item: Attention): string {
  switch (item.kind) {
    case 'failing':
      return `${counted(item.jobs, `"${item.name}" job`)} failed: ${item.error} (see \`weir failures list\`)`;
    case 'at_budget':
    case 'at_rate':
      return `The ${item.scope} "${item.name}" is at its ${item.kind === 'at_rate' ? 'rate limit' : 'budget'}, with ${figure(item.waiting)} waiting for up to ${roughly(item.oldestWaitMs)}. Raise it with \`weir ${item.scope}s update\`.`;
    case 'start_failed':
      return `The pool "${item.pool}" cannot start a worker on ${item.host}: ${item.error}`;
    case 'undelivered':
      return `Alerts are not reaching the channel "${item.channel}". ${item.error} Fix it, then run \`weir alerts test\`.`;
    default: {
      const { title, text } = describeFinding(item);
      return `${title}. ${text}`;
    }
  }
}

/** The dashboard's overview, for a terminal. */
export function overviewReport(overview: Overview): string {
  const { attention, jobs, slots, pools, queues, busiestGroups } = overview;
  const workers = `${figure(slots.workers)} on ${counted(slots.hosts, 'host')}, ${figure(slots.inUse)} of ${counted(slots.total, 'slot')} in use`;
  return sections(
    attention.map((item) => `! ${printable(attentionSentence(item))}`).join('\n') ||
      'Nothing needs attention.',
    fields({
      Workers: slots.workers > 0 ? workers : 'none',
      Jobs: jobStates
        .map((state) => `${waitingFigure(jobs[state], state === 'waiting' ? overview : {})} ${state}`)
        .join(', '),
    }),
    pools.length > 0 && poolTable(pools),
    queues.length > 0 && limitTable('queue', queues),
    busiestGroups.length > 0 && limitTable('group', busiestGroups),
  );
}
