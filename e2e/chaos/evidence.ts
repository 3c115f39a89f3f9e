// Reads what the handlers wrote down. Like the rest of the checker, it imports nothing of Weir's.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Story } from './story.ts';

/** One call of a handler. */
export interface Run {
  job: string;
  attempt: number;
  name: string;
  n?: number;
  /** The number of the workflow run that pays for it. */
  tree?: number;
  queue: string;
  group?: string;
  cost: number;
  at: number;
  /** When it ended, or when its process was last heard of. */
  until: number;
  ok?: boolean;
  /** It was on its way to starting when its process was frozen. */
  thawed?: boolean;
}

/** How long a thawed process has to notice that its lease is gone. */
const noticeMs = 250;

/** Every run in the order of their starts, and every at-most-once send. */
export function readEvidence(folder: string, freezes: Story['freezes']) {
  const runs: Run[] = [];
  const sends: number[] = [];
  for (const name of readdirSync(folder).filter((file) => file.endsWith('.jsonl'))) {
    const own = new Map<number, Run>();
    let heardAt = 0;
    for (const line of readFileSync(join(folder, name), 'utf8').split('\n').slice(0, -1)) {
      const entry = JSON.parse(line);
      heardAt = entry.at;
      if (entry.run) own.set(entry.run, entry);
      if (entry.ended) Object.assign(own.get(entry.ended)!, { until: entry.at, ok: entry.ok });
      if (entry.sent) sends.push(entry.sent);
    }
    const frozen = freezes.filter(({ pids }) => pids.includes(Number.parseInt(name, 10)));
    for (const run of own.values()) {
      run.until ??= heardAt;
      // A frozen process may overlap with its successor, so its runs count only until it was frozen.
      for (const { from, to } of frozen) {
        if (run.at < from) run.until = Math.min(run.until, from);
        else if (run.at < to + noticeMs) run.thawed = true;
      }
      runs.push(run);
    }
  }
  return { runs: runs.sort((a, b) => a.at - b.at), sends };
}
